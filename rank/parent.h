/* The holder that the launcher takes for the rank. It is the parent of the command, passes signals
 * on, and ends as the command did. */
#ifndef JBIND_PARENT_H
#define JBIND_PARENT_H

#include "client/profile.h"

#include <sys/types.h>

/* Call with all signals blocked. Closing `gate` lets the command start. Returns its exit status. */
int parent_run(const char *prefix, const struct profiled_rank *rank, pid_t command, int gate);

#endif
