/* What a sample holds. All counters only grow. docs/formats.md says what each means, and
 * jbind.samples reads them by these names. Times are nanoseconds here, and microseconds in
 * files. */
#ifndef JBIND_COUNTERS_H
#define JBIND_COUNTERS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define RANK_TIMES(X) \
    X(PRESENT) X(SPAN) X(MPI) X(MPI_FILES) X(PAUSED) X(COUNTED) \
    X(SEEN) X(RUN) X(DELAY) X(SPIN) X(BUSIEST) X(SYSTEM) \
    X(ALL_ON_DISK) X(ALL_ASLEEP) X(ONE_RUNNING) X(SOME_ON_DISK)
#define RANK_COUNTS(X) \
    X(INSTRUCTIONS) X(CYCLES) X(CACHE_MISSES) \
    X(READ_BYTES) X(WRITTEN_BYTES) X(READS) X(WRITES) X(STORED_BYTES) X(MAJOR_FAULTS)
#define NODE_TIMES(X) X(CLOCK) X(CPUS_IDLE) X(OTHER_CPUS_BUSY) X(STOLEN) X(THROTTLED)
#define NODE_COUNTS(X) X(REFAULTS)
#define GPU_TIMES(X) X(GPU_SEEN) X(GPU_BUSY)
/* clang-format on */

#define AS_CONSTANT(name) name,
enum rank_counter { RANK_TIMES(AS_CONSTANT) RANK_COUNTS(AS_CONSTANT) RANK_COUNTERS };
enum node_counter { NODE_TIMES(AS_CONSTANT) NODE_COUNTS(AS_CONSTANT) NODE_COUNTERS };
enum gpu_counter { GPU_TIMES(AS_CONSTANT) GPU_COUNTERS };
enum { FIRST_RANK_COUNT = INSTRUCTIONS, FIRST_NODE_COUNT = REFAULTS };

struct rank_counters {
    int64_t of[RANK_COUNTERS];
};

struct node_counters {
    int64_t of[NODE_COUNTERS];
};

struct gpu_counters {
    int64_t of[GPU_COUNTERS];
};

/* Both x86-64 and arm64 count a process's times in procfs so. */
enum { NS_PER_TICK = 10000000 };

static inline int64_t larger(int64_t one, int64_t other) {
    return one > other ? one : other;
}

static inline int64_t smaller(int64_t one, int64_t other) {
    return one < other ? one : other;
}

/* 0 if the label is not in the text. */
static inline int64_t number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

#endif
