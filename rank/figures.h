/* Raw figures as the lines of JSON that docs/formats.md describes. Call with the node's lock. */
#ifndef JBIND_FIGURES_H
#define JBIND_FIGURES_H

#include "rank/node.h"

/* Appends the node's line and those of its ranks, with no NUL. */
void figures_add_node(const struct node *node, struct records *lines);

/* Appends one rank's line without its samples. */
void figures_add_rank(const struct node *node, const struct node_rank *rank, struct records *line);

#endif
