/* jbind's SPANK plugin. This file only dispatches on Slurm's context. */
#include "spank-shim/hwperf.h"
#include "spank-shim/option.h"
#include "spank-shim/step.h"
#include "spank-shim/summary.h"
#include "spank-shim/whole_job.h"

#pragma GCC visibility push(default)

SPANK_PLUGIN(jbind, 1)

int slurm_spank_init(spank_t spank, int argc, char **argv) {
    if (spank_context() == S_CTX_LOCAL || spank_context() == S_CTX_ALLOCATOR ||
        spank_context() == S_CTX_REMOTE) {
        option_init(spank, argc, argv);
        hwperf_init(spank);
    }
    return 0;
}

/* On a compute node this must not fail, because a failure in a batch step drains the node. */
int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    if (spank_context() != S_CTX_LOCAL && spank_context() != S_CTX_ALLOCATOR) {
        return 0;
    }
    option_check();
    whole_job_expect_allocation();
    return hwperf_post_opt(spank);
}

int slurm_spank_user_init(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    step_prepare(spank);
    return 0;
}

int slurm_spank_task_init(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    hwperf_task_init(spank);
    step_bind_task(spank);
    whole_job_start_script(spank);
    return 0;
}

int slurm_spank_local_user_init(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    summary_expect(spank);
    return 0;
}

int slurm_spank_task_exit(spank_t spank, int argc, char **argv) {
    (void)argc;
    (void)argv;
    summary_await(spank);
    return 0;
}

int slurm_spank_exit(spank_t spank, int argc, char **argv) {
    (void)spank;
    (void)argc;
    (void)argv;
    summary_recover();
    whole_job_end_allocation();
    return 0;
}
