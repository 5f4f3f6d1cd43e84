#include "spank-shim/option.h"

#include "client/asked.h"
#include "client/client.h"
#include "client/plan.h"
#include "client/request.h"
#include "client/site_file.h"

#include <stdlib.h>
#include <string.h>

enum dialect { JBIND, MPIBIND };

static bool default_off;
static bool takes_mpibind;
static char *given;
static enum dialect given_in;

/* srun first sees the option of its sbatch or salloc and then its own, which replaces it. A node
 * gets both --jbind and --mpibind in no set order, so the first always beats the second. */
static int remember(int dialect, const char *argument, int remote) {
    (void)remote;
    if (!given || dialect == JBIND || given_in == MPIBIND) {
        free(given);
        given = strdup(argument && strcmp(argument, "(null)") != 0 ? argument : "");
        given_in = dialect;
    }
    return 0;
}

void option_init(spank_t spank, int argc, char **argv) {
    static struct spank_option options[] = {
        {"jbind", "options",
         "Give each rank the CPUs, GPUs and memory that belong together; see --jbind=help.", 2,
         JBIND, remember},
        {"mpibind", "options", "The same, with mpibind's options.", 2, MPIBIND, remember}};
    for (int i = 0; i < argc; i++) {
        if (strcasecmp(argv[i], "default_off") == 0) {
            default_off = true;
        } else if (strcasecmp(argv[i], "mpibind") == 0) {
            takes_mpibind = true;
        } else {
            slurm_error("jbind: ignoring '%s' in plugstack.conf; write default_off or mpibind",
                        argv[i]);
        }
    }
    spank_option_register(spank, &options[JBIND]);
    if (takes_mpibind) {
        spank_option_register(spank, &options[MPIBIND]);
    }
}

static bool is_unasked(const struct environment *job) {
    return default_off && !asked_anything(given, job);
}

bool option_wants_binding(const struct environment *job) {
    return asked_or_default(given, default_off && !site_tells_jobs_apart(), job);
}

bool option_names_profile(const struct environment *job) {
    return asked_about_profile(given, job) || (!asked_off(given, job) && site_may_profile());
}

static void add_given(struct records *request) {
    if (given) {
        records_add(request, "options", given);
    }
    if (given_in == MPIBIND) {
        records_add(request, "dialect", "mpibind");
    }
}

void option_add_to(struct records *request, const struct environment *job) {
    add_given(request);
    bool unasked = is_unasked(job);
    site_add_queue(request, job->get(job->owner, "SLURM_JOB_PARTITION"), unasked);
    if (takes_mpibind) {
        request_add_mpibind(request, job, true);
    }
}

void option_check(void) {
    if (!asked_or_default(given, true, &PROCESS_ENVIRONMENT)) {
        return;
    }
    struct records request = {0};
    struct records reply = {0};
    struct client client;
    records_add(&request, "launcher", "check");
    add_given(&request);
    request_add_variable(&request, &PROCESS_ENVIRONMENT, "JBIND");
    client_open(&client, &PROCESS_ENVIRONMENT);
    /* Where this host has no working helper, the nodes still check. */
    if (!client_plan(&client, &request, 0, &reply) && plan_exit_status(&reply) != PLAN_GOES_ON) {
        plan_print(&reply, "", true);
        exit(plan_exit_status(&reply));
    }
    client_close(&client);
    records_free(&request);
    records_free(&reply);
}
