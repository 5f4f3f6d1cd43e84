/* What the kernel counts for the whole node. */
#ifndef JBIND_MACHINE_H
#define JBIND_MACHINE_H

#include "client/idset.h"
#include "rank/sampler/counters.h"

/* It starts zeroed. */
struct machine {
    struct node_counters counters;
    /* The kernel's own totals at the last reading, and the CPUs that they were of. */
    struct node_counters totals;
    int cpu_count;
    long last_process;
    /* Of the timings of a fixed loop, which show a node that runs slower than others. */
    int64_t pace_ns;
    int paces;
};

/* Whether any process or thread has been started since the last call. */
bool machine_has_new_tasks(struct machine *machine, struct records *text);

/* Adds what happened since the last reading, to all counters but the clock. */
void machine_read(struct machine *machine, const struct idset *cpus, struct records *text);

/* Appends the names of the sources that this kernel lacks, with spaces between. */
void machine_add_missing(struct records *names);

#endif
