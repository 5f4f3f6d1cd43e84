/* How much memory a rank's processes hold, and in which NUMA nodes.
 *
 * To count a shared page once, the kernel must walk each process's page tables, which is slow. So
 * that is done in rounds, which take as long as their budget demands. In between, a process is
 * taken to grow by its anonymous pages. */
#ifndef JBIND_MEMORY_H
#define JBIND_MEMORY_H

#include "rank/sampler/tree.h"

enum { MOST_DOMAINS = 64 };

struct domain_bytes {
    int64_t in[MOST_DOMAINS];
};

/* It starts zeroed. */
struct rank_memory {
    /* The most that one process held. */
    int64_t largest_bytes;
    /* From the last round in which the rank was not much smaller than it had been. */
    struct domain_bytes domains;
    struct domain_bytes next_domains;
    /* Whether a process did real work without the preloaded library. */
    bool lacks_library;
    /* Whether one has mapped a GPU. */
    bool uses_gpu;
};

enum memory_change { MEMORY_STEADY, MEMORY_UNSTEADY, MEMORY_NEW_PROCESS };

/* Both times are ages of the job. Memory that is steady is read once each time that those double.
 */
static inline bool memory_round_is_due(enum memory_change change, int64_t last_ns, int64_t age_ns) {
    return change == MEMORY_NEW_PROCESS ||
           age_ns - last_ns >= (change == MEMORY_UNSTEADY ? last_ns / 4 : last_ns);
}

/* The bytes that the rank holds now. Raises `change` to what has happened since the last round. */
int64_t memory_estimate(struct tree *tree, struct rank_memory *memory, enum memory_change *change,
                        struct records *text);

/* Reads one process that this round has not yet read. False if there is none. */
bool memory_read_next(struct tree *tree, struct rank_memory *memory, int round,
                      struct records *text);

/* Call this for all ranks at once, since a page that two share is half of each. */
void memory_end_round(struct tree *tree, struct rank_memory *memory, int round);

#endif
