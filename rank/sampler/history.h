/* A node's samples over the whole job, in a room that does not grow. Time is cut into cells of one
 * width, and the first sample of each is kept. When the room is full, the width doubles. Cells lie
 * on CLOCK_REALTIME, so that those of all nodes line up. */
#ifndef JBIND_HISTORY_H
#define JBIND_HISTORY_H

#include "rank/node.h"

void history_start(struct node *node, int64_t real_ns);

static inline struct gpu_counters *history_of_gpu(const struct history *history, int gpu) {
    return history->gpu_rows + (ptrdiff_t)gpu * history->capacity;
}

/* Whether a sample at this time would be kept. */
bool history_wants(const struct history *history, int64_t real_ns);

/* Keeps the present counters of the node and its ranks. Call with the node's lock. */
void history_add(struct node *node);

#endif
