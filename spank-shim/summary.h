/* Lets a profiled step's summary be printed, although Slurm kills what its tasks leave behind. */
#ifndef JBIND_SPANK_SUMMARY_H
#define JBIND_SPANK_SUMMARY_H

#include <slurm/spank.h>
#include <stdint.h>

static const uint32_t BATCH_STEP = 0xfffffffb;

/* In slurmstepd, as root, when a task has ended. After the last one it waits for the step's
 * collector, and after a batch script that failed, for all of the job's summaries on this node.
 * It only reads the kernel's list of sockets for that. */
void summary_await(spank_t spank);

/* In srun, before the tasks start. */
void summary_expect(spank_t spank);

/* In srun, at its end. Prints the summary from the nodes' files, if the collectors were killed. */
void summary_recover(void);

/* Runs jbind-profiled with these one or two arguments, and waits for it. */
void summary_run(const char *role, const char *argument);

#endif
