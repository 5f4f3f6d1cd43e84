/* Whether a node's hardware events are counted. The user's own tools come first: once one is seen,
 * all events are closed for good. Call these with the node's lock, but for counting_look. */
#ifndef JBIND_COUNTING_H
#define JBIND_COUNTING_H

#include "rank/node.h"

/* Looks for such a tool, and starts the events of ranks that are new if there is none. */
void counting_look(struct node *node, int ranks);

/* Brings the counts of the ranks up to now. */
void counting_read(struct node *node);

/* As docs/formats.md has it. */
const char *counting_state(const struct node *node);

#endif
