/* --hwperf, and telling a job why it got no counters. */
#ifndef JBIND_SPANK_HWPERF_H
#define JBIND_SPANK_HWPERF_H

#include <slurm/spank.h>

void hwperf_init(spank_t spank);

/* In srun, sbatch and salloc. */
int hwperf_post_opt(spank_t spank);

/* In every task, as the user. */
void hwperf_task_init(spank_t spank);

#endif
