/* A rank's command and its descendants, as the kernel counts them. */
#ifndef JBIND_TREE_H
#define JBIND_TREE_H

#include "process/stat.h"
#include "rank/sampler/counters.h"
#include "rank/sampler/threads.h"

/* What rank/sampler/memory.c keeps of a process. */
struct process_memory {
    long long resident_pages;
    long long pages_in_round;
    int64_t anonymous_bytes;
    /* Its fair share of what it held at the last round, less what was anonymous. */
    int64_t beyond_anonymous;
    int64_t beyond_anonymous_next;
    int round;
    bool was_seen;
};

struct process {
    pid_t id;
    struct process_stat stat;
    /* Those of its counters that include the children that it has waited for. */
    struct rank_counters totals;
    struct threads threads;
    struct process_memory memory;
};

/* The process whose own threads have run longest, and the start of its command line. */
struct busiest {
    int64_t run_ns;
    char command[200];
};

/* It starts zeroed. */
struct tree {
    struct process *processes;
    int count;
    int64_t read_at_ns;
    /* What must be added to the totals of the living processes. */
    struct rank_counters of_the_gone;
    struct rank_counters counters;
    /* The most threads and processes that lived at once and had done a fair part of the work. */
    int working_threads;
    int working_processes;
    struct busiest busiest;
};

/* What the command has counted so far is left out. */
void tree_start(struct tree *tree, pid_t command, struct rank_record *record, struct records *text);

/* Looking for new threads and processes is needed only if the node has started any. */
void tree_read(struct tree *tree, bool looks_for_new, struct rank_record *record,
               struct records *text);

#endif
