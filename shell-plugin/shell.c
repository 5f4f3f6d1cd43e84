#include "shell-plugin/shell.h"

#include "client/brokers.h"

#include <stdlib.h>
#include <string.h>

/* Flux has this from the release that gave it templates for each task. */
extern char *flux_shell_task_mustache_render(flux_shell_t *shell, flux_shell_task_t *task,
                                             const char *template) __attribute__((weak));

static struct {
    flux_shell_t *shell;
    flux_shell_task_t *task;
    char *rendered;
} looking_at;

static void look_at_task(int number) {
    looking_at.task = flux_shell_task_first(looking_at.shell);
    for (int skipped = 0; skipped < number; skipped++) {
        looking_at.task = flux_shell_task_next(looking_at.shell);
    }
}

/* By now Flux has filled in, and removed, the templates that are the same for all tasks. */
static const char *template_of(const char *name) {
    const char *template = NULL;
    flux_shell_getopt_unpack(looking_at.shell, "env-expand", "{s?s}", name, &template);
    return flux_shell_task_mustache_render ? template : NULL;
}

static bool differs_by_task(const char *name) {
    return template_of(name);
}

static const char *job_get(void *shell, const char *name) {
    const char *template = looking_at.task ? template_of(name) : NULL;
    if (!template) {
        return flux_shell_getenv(shell, name);
    }
    free(looking_at.rendered);
    looking_at.rendered = flux_shell_task_mustache_render(shell, looking_at.task, template);
    return looking_at.rendered;
}

static bool job_set(void *shell, const char *name, const char *value) {
    if (!value) {
        flux_shell_unsetenv(shell, name);
    }
    return !value || flux_shell_setenvf(shell, 1, name, "%s", value) == 0;
}

static const char *task_get(void *command, const char *name) {
    return flux_cmd_getenv(command, name);
}

static bool task_set(void *command, const char *name, const char *value) {
    if (!value) {
        flux_cmd_unsetenv(command, name);
    }
    return !value || flux_cmd_setenvf(command, 1, name, "%s", value) == 0;
}

struct environment task_environment(flux_shell_t *shell) {
    flux_cmd_t *command = flux_shell_task_cmd(flux_shell_current_task(shell));
    return (struct environment){task_get, task_set, command};
}

bool task_wrap(flux_shell_t *shell, const char *program, const char *argument) {
    flux_cmd_t *command = flux_shell_task_cmd(flux_shell_current_task(shell));
    if (flux_cmd_argv_insert(command, 0, program) != 0) {
        return false;
    }
    if (flux_cmd_argv_insert(command, 1, argument) != 0) {
        flux_cmd_argv_delete(command, 0);
        return false;
    }
    return true;
}

int task_number(flux_shell_t *shell) {
    int number = -1;
    flux_shell_task_info_unpack(flux_shell_current_task(shell), "{s:i}", "localid", &number);
    return number;
}

static void add_option(flux_shell_t *shell, const char *name, const char *key,
                       struct records *options) {
    char *json = NULL;
    if (flux_shell_getopt(shell, name, &json) == 1) {
        const char *text = json;
        if (json[0] == '"') {
            flux_shell_getopt_unpack(shell, name, "s", &text);
        }
        records_add(options, key, text);
    }
    free(json);
}

static bool runs_brokers(flux_shell_t *shell) {
    enum { WORDS = 8 };
    const char *words[WORDS + 1] = {0};
    flux_cmd_t *command = flux_shell_task_cmd(flux_shell_task_first(shell));
    for (int i = 0; command && i < WORDS && i < flux_cmd_argc(command); i++) {
        words[i] = flux_cmd_arg(command, i);
    }
    return starts_brokers(words);
}

/* A jobspec has the cores in a slot, which may be in a node. */
static int cores_per_task(flux_shell_t *shell) {
    const char *type = "";
    int count = 0;
    if (flux_shell_info_unpack(shell, "{s:{s:[{s:[{s:[{s:s s:i}]}]}]}}", "jobspec", "resources",
                               "with", "with", "type", &type, "count", &count) != 0) {
        flux_shell_info_unpack(shell, "{s:{s:[{s:[{s:s s:i}]}]}}", "jobspec", "resources", "with",
                               "type", &type, "count", &count);
    }
    return strcmp(type, "core") == 0 ? count : 0;
}

struct job shell_job(flux_shell_t *shell, bool takes_mpibind) {
    struct job job = {.environment = {job_get, job_set, shell},
                      .takes_mpibind = takes_mpibind,
                      .runs_brokers = runs_brokers(shell),
                      .cores_per_task = cores_per_task(shell),
                      .look_at_task = look_at_task,
                      .differs_by_task = differs_by_task,
                      .node = "this node"};
    looking_at.shell = shell;
    look_at_task(0);
    flux_shell_info_unpack(shell, "{s:i s:i}", "ntasks", &job.all_tasks, "size", &job.nodes);
    add_option(shell, "jbind", "options", &job.options);
    /* mpibind's option, unlike ours, says nothing about the jobs inside an allocation. */
    if (takes_mpibind && job.options.size == 0 && !job.runs_brokers) {
        add_option(shell, "mpibind", "options", &job.options);
        records_add(&job.options, "dialect", "mpibind");
    }
    add_option(shell, "cpu-affinity", "cpu-affinity", &job.options);
    add_option(shell, "gpu-affinity", "gpu-affinity", &job.options);
    flux_shell_rank_info_unpack(shell, -1, "{s?s s?i s:i s:{s:s s?s}}", "name", &job.node, "id",
                                &job.node_number, "ntasks", &job.tasks, "resources", "cores",
                                &job.cores, "gpus", &job.gpus);
    flux_shell_info_unpack(shell, "{s:{s:{s:{s?s s?F}}}}", "jobspec", "attributes", "system",
                           "queue", &job.queue, "duration", &job.seconds);
    flux_shell_get_hwloc_xml(shell, &job.topology);
    return job;
}

void shell_allow_pretending(flux_shell_t *shell) {
    if (!getenv("FLUX_HWLOC_XMLFILE_NOT_THISSYSTEM") ||
        flux_shell_getopt(shell, "cpu-affinity", NULL) != 0) {
        return;
    }
    struct job job = {.environment = {job_get, job_set, shell}};
    add_option(shell, "jbind", "options", &job.options);
    if (job_is_dry_run(&job)) {
        flux_shell_setopt(shell, "cpu-affinity", "\"off\"");
    }
    records_free(&job.options);
}
