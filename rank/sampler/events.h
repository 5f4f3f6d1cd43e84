/* Hardware events of a rank's cores, by the names that the kernel has for every processor. */
#ifndef JBIND_EVENTS_H
#define JBIND_EVENTS_H

#include "client/records.h"
#include "rank/record.h"
#include "rank/sampler/counters.h"

enum { CORE_EVENTS = CACHE_MISSES - INSTRUCTIONS + 1 };

/* A count, and for how long the event was wanted and was really counted. */
struct event_reading {
    int64_t count;
    int64_t enabled_ns;
    int64_t running_ns;
};

struct core_events {
    /* -1 for one that is not open. */
    int descriptors[CORE_EVENTS];
    /* The errno of the first, or 0 if it could be opened. */
    int refusal;
};

/* Opens an event that counts once it is enabled: in user mode for a process and all that it will
 * start, or else with a `process` of -1 all on the CPU. */
int event_open(uint32_t type, uint64_t config, pid_t process, int cpu);
void event_enable(int descriptor);

/* All 0 if it is not open. */
struct event_reading event_read(int descriptor);

struct core_events core_events_open(pid_t command);
void core_events_enable(const struct core_events *events);
void core_events_close(struct core_events *events);

/* Sets COUNTED and the counts. Returns false if the events had to take turns with others. */
bool core_events_read(const struct core_events *events, struct rank_counters *counters);

/* Counts for a moment, and adds that to `sum` if none of the rank's threads waited meanwhile. Where
 * a rank goes in and out of MPI all the time, this shows what its own work is like. */
void core_events_probe(const struct core_events *events, const struct rank_record *record,
                       struct rank_counters *sum);

/* Whether the process is a tool that counts events, or holds a counter. */
bool process_counts_events(pid_t process);

#endif
