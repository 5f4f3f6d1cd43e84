/* Looks at all of a node's ranks in one instant. Sums over an interval cannot tell ranks that wait
 * for each other by turns from ranks that are all in MPI at once.
 *
 * The instants are the same on all nodes. When the list is full, every second one is dropped, and
 * glances come half as often. */
#ifndef JBIND_GLANCES_H
#define JBIND_GLANCES_H

#include "rank/record.h"

enum { MOST_GLANCES = 512, FIRST_GLANCE_STEP_NS = 1 << 24 };

/* How many ranks are outside MPI, have been in one call for 0.2 ms, and of those, for 5 ms. */
struct glance {
    int working;
    int waiting;
    int waiting_long;
};

struct glances {
    int capacity;
    int64_t step_ns;
    /* The first one's time on CLOCK_REALTIME, in steps. */
    int64_t first;
    int count;
    struct glance list[MOST_GLANCES];
};

void glance_add_rank(struct glance *glance, const struct rank_record *record, int64_t now_ns);

/* When the next one is due, on CLOCK_REALTIME. */
int64_t glances_next_ns(const struct glances *glances);

/* Those that were missed since the last one stay empty. */
void glances_add(struct glances *glances, struct glance glance, int64_t real_ns);

#endif
