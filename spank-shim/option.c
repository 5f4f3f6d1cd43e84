#include "option.h"

#include "client.h"
#include "plan.h"
#include "request.h"

#include <stdlib.h>
#include <string.h>

static bool default_off;
static char *given;

/* srun first sees the option of its sbatch or salloc and then its own, which replaces it. */
static int remember(int unused, const char *argument, int remote) {
    (void)unused;
    (void)remote;
    free(given);
    given = strdup(argument && strcmp(argument, "(null)") != 0 ? argument : "");
    return 0;
}

void option_init(spank_t spank, int argc, char **argv) {
    static struct spank_option option = {
        .name = "jbind",
        .arginfo = "options",
        .usage = "Give each rank the CPUs, GPUs and memory that belong together; see --jbind=help.",
        .has_arg = 2,
        .cb = remember};
    spank_option_register(spank, &option);
    for (int i = 0; i < argc; i++) {
        if (strcasecmp(argv[i], "default_off") == 0) {
            default_off = true;
        } else {
            slurm_error("jbind: ignoring '%s' in plugstack.conf; only default_off is known",
                        argv[i]);
        }
    }
}

static bool is_asked_for(const struct environment *job) {
    const char *variable = job->get(job->owner, "JBIND");
    return given || (variable && *variable);
}

bool option_wants_binding(const struct environment *job) {
    return (!default_off || is_asked_for(job)) && !request_is_off(given, job);
}

void option_add_to(struct records *request) {
    if (given) {
        records_add(request, "options", given);
    }
}

void option_check(void) {
    if (!is_asked_for(&PROCESS_ENVIRONMENT) || request_is_off(given, &PROCESS_ENVIRONMENT)) {
        return;
    }
    struct records request = {0};
    struct records reply = {0};
    struct client client;
    records_add(&request, "launcher", "check");
    option_add_to(&request);
    request_add_variable(&request, &PROCESS_ENVIRONMENT, "JBIND");
    client_open(&client);
    /* Where this host has no working helper, the nodes still check. */
    if (!client_plan(&client, &request, 0, &reply) && plan_exit_status(&reply) != PLAN_GOES_ON) {
        plan_print(&reply, "", true);
        exit(plan_exit_status(&reply));
    }
    client_close(&client);
    records_free(&request);
    records_free(&reply);
}
