/* Profiling a job as a whole: the script of sbatch, or the allocation of salloc. */
#ifndef JBIND_WHOLE_JOB_H
#define JBIND_WHOLE_JOB_H

#include <slurm/spank.h>

/* In a task, as the user. It tells the holder of any step what the job has on this node. */
void whole_job_note_cores(spank_t spank);

/* In a task, as the user. It does nothing but in a batch step that is to be profiled. */
void whole_job_start_script(spank_t spank);

/* These do nothing but in an salloc that may be profiled. */
void whole_job_expect_allocation(void);
void whole_job_end_allocation(void);

#endif
