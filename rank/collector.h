/* The one process that takes the figures of a launch's ranks on a node. The first of their holders
 * starts it, in a session of its own, so that it outlives ranks whose groups are killed.
 *
 * Each holder connects, and hands over its record and an output for the summary. Open MPI takes a
 * rank for ended only when that is closed, so the collector closes it as soon as the rank ends. It
 * keeps the descriptor and the connection of the last rank only, for the summary. */
#ifndef JBIND_COLLECTOR_H
#define JBIND_COLLECTOR_H

#include "client/profile.h"
#include "rank/node.h"

/* Returns the connection, which takes the `struct outcome`, or else warns and returns -1. The
 * collector closes it when the holder has nothing more to wait for. */
int collector_join(const char *prefix, const struct profiled_rank *rank, pid_t command);

#endif
