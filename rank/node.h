/* What a collector knows of one launch's ranks on its node. */
#ifndef JBIND_NODE_H
#define JBIND_NODE_H

#include "client/idset.h"
#include "client/profile.h"
#include "rank/sampler/events.h"
#include "rank/sampler/glances.h"
#include "rank/sampler/gpus.h"
#include "rank/sampler/machine.h"
#include "rank/sampler/memory.h"
#include "rank/sampler/sockets.h"

#include <limits.h>
#include <pthread.h>

/* What a rank's holder tells the collector when the command starts. */
struct entry {
    int rank;
    int size;
    pid_t command;
    /* The values of JBIND_MEMS and JBIND_GPUS, and the rank's folder under `jbind measure`. Each
     * may be empty. */
    char mems[128];
    char gpus[128];
    char folder[PATH_MAX];
};

/* What it tells when the command ends. */
struct outcome {
    bool has_status;
    int status;
    bool was_told_to_end;
    /* Whether the holder stays for the summary, although its rank may not be the last. */
    bool stays;
    int64_t ended_ns;
    /* All 0 if it is not known. */
    struct usage usage;
};

/* The fields are those of a tree and of a rank's memory. */
struct findings {
    int working_threads;
    int working_processes;
    int64_t largest_bytes;
    bool lacks_library;
    bool uses_gpu;
    struct domain_bytes domains;
    struct busiest busiest;
};

struct node_rank {
    /* These do not change. Each core is named by its first CPU. */
    struct rank_record *record;
    struct rank_counters at_start;
    struct records cores;
    struct records domains;
    struct entry entry;
    int connection;

    /* The node's lock guards these. The outcome's `ended_ns` is 0 while the rank runs, and that is
     * all of it that is known if the holder was killed. */
    struct outcome outcome;
    struct rank_counters counters;
    struct rank_counters *rows;
    struct findings findings;
    struct rank_counters probes;
    struct core_events events;
    bool has_outcome;
    bool is_due_files;

    /* These are the sampler's alone. */
    bool counts;
    struct tree tree;
    struct rank_memory memory;
};

/* rank/sampler/history.h explains it. Each rank has as many rows. */
struct history {
    int64_t started_ns;
    int64_t width_ns;
    int capacity;
    int count;
    struct node_counters *rows;
    /* Those of the first GPU come first. */
    struct gpu_counters *gpu_rows;
    struct glances glances;
};

struct node {
    /* The one whose holder started the collector, and when that was. */
    struct profiled_rank first;
    int64_t started_ns;
    char host[HOST_NAME_MAX + 1];
    /* The whole CPUs that a quota allows, and the sources that the kernel lacks. */
    long long quota;
    struct records missing;
    long long earlier_oom_kills;
    struct gpus gpus;

    /* It guards all that follows. */
    pthread_mutex_t lock;
    struct idset cpus;
    struct node_rank **ranks;
    int count;
    struct node_counters counters;
    struct history history;
    int64_t memory_bytes;
    int64_t pace_ns;
    struct records socket_events;
    atomic_bool events_take_turns;
    bool leaves_counters;
};

#endif
