/* jbind's plugin for Flux's job shell. Flux's own affinity plugins stay on and run first, so a job
 * that jbind leaves alone is still held to its own cores and GPUs. */
#include "client/client.h"
#include "client/plan.h"
#include "client/profile.h"
#include "shell-plugin/profiling.h"
#include "shell-plugin/shell.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    int default_off;
    int mpibind;
    int tasks;
    bool runs_brokers;
    struct records plan;
    const char *refused;
    int refusal;
} state;

static void *try_binding(void *unused) {
    state.refused = plan_bind(&state.plan, 0);
    state.refusal = errno;
    return unused;
}

/* A task's variables are fixed before it can be bound, so a thread finds out first whether the
 * kernel allows the binding. Its CPUs and memory policy end with it. */
static bool kernel_refuses(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, try_binding, NULL) == 0) {
        pthread_join(thread, NULL);
    }
    return state.refused;
}

/* A mistake that all nodes share is for the first to report. The others wait at Flux's barrier. */
static void report(const char *node, bool first_node) {
    int status = plan_exit_status(&state.plan);
    struct records lines = {0};
    plan_lines(&state.plan, node, first_node, &lines);
    if (status > 0 && lines.size > 0) {
        flux_shell_raise("exec", 0, "jbind: %s", lines.bytes);
        exit(status);
    }
    EACH_RECORD (line, &lines) {
        shell_log("%s", line);
    }
    records_free(&lines);
}

static void plan_job(flux_shell_t *shell) {
    /* It may have been inherited from the bound rank that submitted this job. */
    flux_shell_unsetenv(shell, "JBIND_ACTIVE");
    struct job job = shell_job(shell, state.mpibind);
    const char *failure = job_plan(&job, state.default_off, &state.plan);
    records_free(&job.options);
    state.tasks = job.tasks;
    state.runs_brokers = job.runs_brokers;
    if (failure) {
        shell_log("warning: keeping Flux's binding on %s: %s", job.node, failure);
    } else if (state.plan.size > 0 && kernel_refuses()) {
        shell_log("warning: keeping Flux's binding on %s: cannot set a task's %s: %s", job.node,
                  state.refused, strerror(state.refusal));
        records_free(&state.plan);
    } else if (state.plan.size > 0) {
        report(job.node, job.node_number == 0);
        if (profile_duties(&state.plan)) {
            job_export_given(&job);
        }
    }
}

static void export_to_task(flux_shell_t *shell) {
    struct environment task = task_environment(shell);
    if (!plan_export(&state.plan, task_number(shell), &task)) {
        shell_log("warning: task %d lacks some of its variables", task_number(shell));
    }
    if (profile_duties(&state.plan)) {
        unsigned extent = state.runs_brokers ? FOR_WHOLE_JOB : 0;
        profiling_wrap_task(shell, profile_duties(&state.plan) | extent, state.tasks);
    }
}

/* After the fork, where Flux's log is out of reach and a returned error is ignored. */
static void bind_task(flux_shell_t *shell) {
    if (plan_exit_status(&state.plan) != PLAN_GOES_ON) {
        _exit(plan_exit_status(&state.plan));
    }
    int task = task_number(shell);
    const char *refused = plan_bind(&state.plan, task);
    if (refused) {
        fprintf(stderr, "jbind: warning: task %d is not bound: cannot set its %s: %s\n", task,
                refused, strerror(errno));
    }
}

static int dispatch(flux_plugin_t *plugin, const char *topic, flux_plugin_arg_t *args, void *data) {
    (void)args;
    (void)data;
    flux_shell_t *shell = flux_plugin_get_shell(plugin);
    if (strcmp(topic, "shell.init") == 0) {
        plan_job(shell);
    } else if (state.plan.size > 0 && strcmp(topic, "task.init") == 0) {
        export_to_task(shell);
    } else if (state.plan.size > 0 && strcmp(topic, "task.exec") == 0) {
        bind_task(shell);
    } else if (strcmp(topic, "task.exit") == 0) {
        profiling_task_ended(shell);
    } else if (strcmp(topic, "shell.exit") == 0) {
        profiling_shell_exits();
    }
    return 0;
}

__attribute__((visibility("default"))) int flux_plugin_init(flux_plugin_t *plugin) {
    static const struct flux_plugin_handler handlers[] = {
        {"shell.init", dispatch, NULL}, {"task.init", dispatch, NULL},
        {"task.exec", dispatch, NULL},  {"task.exit", dispatch, NULL},
        {"shell.exit", dispatch, NULL}, {NULL, NULL, NULL}};
    const char *conf = flux_plugin_get_conf(plugin);
    state.default_off = state.mpibind = false;
    /* Lua's empty table can arrive as an array. */
    if (conf && strcmp(conf, "[]") != 0 &&
        flux_plugin_conf_unpack(plugin, "{s?b s?b !}", "default_off", &state.default_off, "mpibind",
                                &state.mpibind) != 0) {
        shell_log("warning: the plugin's conf is %s; it takes default_off and mpibind", conf);
    }
    shell_allow_pretending(flux_plugin_get_shell(plugin));
    return flux_plugin_register(plugin, FLUX_SHELL_PLUGIN_NAME, handlers);
}
