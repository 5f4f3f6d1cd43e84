/* The threads of one process, and what they did since they were last read. */
#ifndef JBIND_THREADS_H
#define JBIND_THREADS_H

#include "client/records.h"
#include "rank/record.h"

struct thread {
    pid_t id;
    char state;
    int64_t run_ns;
    int64_t delay_ns;
    int64_t waited_ns;
    struct thread_slot *slot;
};

struct threads {
    struct thread *list;
    int count;
};

/* Over all threads of a rank, for one sample. */
struct activity {
    struct rank_record *record;
    int64_t now_ns;
    int64_t since_ns;

    int64_t run_ns;
    int64_t delay_ns;
    /* The part of the run time that OpenMP's threads spent with nothing to do. */
    int64_t spin_ns;
    /* The longest that one thread worked, wanted to, or waited for its team. */
    int64_t busiest_ns;
    bool any_works;
    int running;
    int on_disk;
};

/* Brings the list up to date. */
void threads_find(struct threads *threads, pid_t process);

/* `first_state` is that of the process's first thread, which the caller has read already. */
void threads_read(struct threads *threads, pid_t process, char first_state,
                  struct activity *activity, struct records *text);

/* Frees the slots of threads that have ended. */
void threads_free_slots(struct rank_record *record);

#endif
