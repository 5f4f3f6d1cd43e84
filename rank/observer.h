/* The holder for a launcher that must have the command itself as its task. It follows the command
 * from another session, and keeps none of its descriptors open. */
#ifndef JBIND_OBSERVER_H
#define JBIND_OBSERVER_H

#include "client/profile.h"

#include <sys/types.h>

/* Call with all signals blocked. Closing `gate` lets the command start. */
int observer_run(const char *prefix, const struct profiled_rank *rank, pid_t command, int gate);

#endif
