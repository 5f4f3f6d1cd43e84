#include "spank-shim/whole_job.h"

#include "client/client.h"
#include "client/plan.h"
#include "client/profile.h"
#include "client/request.h"
#include "spank-shim/job_environment.h"
#include "spank-shim/option.h"
#include "spank-shim/summary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool covers_allocation;

void whole_job_note_cores(spank_t spank) {
    char *list = NULL;
    struct idset cores = {0};
    if (spank_get_item(spank, S_JOB_ALLOC_CORES, &list) == ESPANK_SUCCESS && list &&
        idset_parse(list, &cores)) {
        char count[16];
        snprintf(count, sizeof count, "%d", idset_count(&cores));
        spank_setenv(spank, GIVEN_VARIABLE, count, 1);
    }
}

static struct records plan_of(const struct environment *job) {
    struct records request = {0};
    struct records plan = {0};
    struct idset cpus = {0};
    struct client client;
    records_add(&request, "launcher", "slurm-job");
    request.broken = !affinity_get(0, &cpus);
    request_add_surroundings(&request, &cpus, job);
    option_add_to(&request, job);
    client_open(&client, job);
    if (client_plan(&client, &request, 0, &plan)) {
        records_free(&plan);
    }
    client_close(&client);
    records_free(&request);
    return plan;
}

void whole_job_start_script(spank_t spank) {
    struct environment job = job_environment(spank);
    uint32_t step = 0;
    if (spank_get_item(spank, S_JOB_STEPID, &step) != ESPANK_SUCCESS || step != BATCH_STEP) {
        return;
    }
    /* It may have been inherited from the job that called sbatch. */
    job.set(job.owner, JOB_VARIABLE, NULL);
    struct records plan = option_names_profile(&job) ? plan_of(&job) : (struct records){0};
    if (plan.size > 0 && profile_duties(&plan)) {
        plan_export(&plan, 0, &job);
        whole_job_note_cores(spank);
        struct profiled_rank rank = profile_rank_of("slurm", &job);
        rank.rank = rank.local_rank = 0;
        rank.size = rank.local_size = 1;
        rank.duties = profile_duties(&plan);
        rank.starter = getppid();
        profile_cover_job(&rank, job.get(job.owner, "SLURM_JOB_ID"), &job);
        profile_start(NULL, &rank, &job);
    }
    records_free(&plan);
}

void whole_job_expect_allocation(void) {
    covers_allocation = spank_context() == S_CTX_ALLOCATOR &&
                        strcmp(program_invocation_short_name, "salloc") == 0 &&
                        option_names_profile(&PROCESS_ENVIRONMENT);
    if (covers_allocation) {
        /* Whoever types the steps wants the summary of each. */
        setenv(JOB_VARIABLE, isatty(STDIN_FILENO) ? "salloc terminal" : "salloc", 1);
    }
}

void whole_job_end_allocation(void) {
    if (covers_allocation && getenv("SLURM_JOB_ID")) {
        summary_run("allocation-ended", NULL);
    }
}
