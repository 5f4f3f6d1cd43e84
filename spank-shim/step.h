/* Binding a step's tasks on a node. All the work is done in the tasks, which by then are wholly the
 * user's and inside the step's cgroup. As root, jbind copies two variables and maps some memory. */
#ifndef JBIND_SPANK_STEP_H
#define JBIND_SPANK_STEP_H

#include <slurm/spank.h>

/* In slurmstepd, before it forks the tasks. */
void step_prepare(spank_t spank);

/* In each task. Exits if the user asked for something impossible. */
void step_bind_task(spank_t spank);

#endif
