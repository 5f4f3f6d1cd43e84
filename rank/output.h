/* Where a summary goes, for launchers under which a rank's own standard error does not serve. */
#ifndef JBIND_OUTPUT_H
#define JBIND_OUTPUT_H

#include "client/profile.h"

/* The pipe of Flux's plugin, or the standard error of Hydra's proxy, which mpirun reads to its end.
 * If a rank's own outlived the rank, Hydra would report the ranks that it killed as the job's
 * failure. Returns -1 under any other launcher. */
int output_for_summary(const struct profiled_rank *rank, pid_t command);

/* Once mpirun ends a job, it forwards no more output. On its own node, the summary can still go to
 * its standard error. Returns -1 on any other node. */
int output_of_mpirun(pid_t starter);

#endif
