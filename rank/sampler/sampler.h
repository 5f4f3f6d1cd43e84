/* The collector's thread that reads the ranks as they run. A read of /proc can hang on a process
 * that is stuck, so it never holds the node's lock meanwhile, and nothing waits for it. */
#ifndef JBIND_SAMPLER_H
#define JBIND_SAMPLER_H

#include "rank/node.h"

/* Call this before the rank is among the node's. False if there is no memory. */
bool sampler_prepare(const struct node *node, struct node_rank *rank);

void sampler_start(struct node *node);

/* Brings the clock, the times of the ranks' records and their events up to now. Call with the
 * node's lock. */
void sampler_read_records(struct node *node);

#endif
