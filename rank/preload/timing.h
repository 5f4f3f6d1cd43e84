/* Counts the time for which any thread of this process is in MPI. */
#ifndef JBIND_TIMING_H
#define JBIND_TIMING_H

#include "rank/preload/mpi_names.h"
#include "rank/quick_clock.h"
#include "rank/record.h"

struct timing {
    /* NULL outside MPI_Init and MPI_Finalize, in a pause, and where the rank has no record. */
    struct rank_record *_Atomic record;
    /* Whether MPI lets only one thread call it at a time. */
    atomic_bool serialized;
};

extern struct timing timing;

/* A thread's CPU time costs a system call, so it is read at most this often. */
enum { READ_CPU_EVERY_NS = 1000000 };

/* A call that follows a poll so closely goes on with the same wait. */
enum { SAME_LOOP_NS = 5000 };

extern _Thread_local struct cpu_reading {
    int64_t at_ns;
    int64_t cpu_ns;
} last_cpu_reading;

/* Returns for how long this thread has had no CPU since the last reading. */
int64_t timing_read_cpu(int64_t now_ns);

/* Call these after MPI_Init and before MPI_Finalize, or around a pause. The second adds its doubt
 * to the record if a call is still going on. */
void timing_begin(bool serialized);
void timing_end(unsigned doubt);

void timing_pause(bool begins);

void timing_doubt(unsigned doubt);

/* From when a poll counts. That is earlier than now if the program was only waiting for it. */
int64_t timing_poll_start(const struct rank_record *record, int64_t now_ns);

static inline void note_entry(struct rank_record *record, int64_t start_ns, int64_t now_ns) {
    if (now_ns - atomic_load_explicit(&record->poll_ended_ns, memory_order_relaxed) >
        SAME_LOOP_NS) {
        atomic_store_explicit(&record->mpi_entered_ns, now_ns, memory_order_relaxed);
    }
    if (now_ns - last_cpu_reading.at_ns > READ_CPU_EVERY_NS) {
        int64_t off_cpu = timing_read_cpu(now_ns);
        record->mpi_off_cpu_ns += off_cpu < now_ns - start_ns ? off_cpu : now_ns - start_ns;
    }
}

static inline void note_leaving(struct rank_record *record, enum call_kind kind, int64_t now_ns) {
    atomic_store_explicit(&record->poll_ended_ns, kind == POLLS ? now_ns : 0, memory_order_relaxed);
    if (now_ns - last_cpu_reading.at_ns > READ_CPU_EVERY_NS) {
        int64_t off_cpu = timing_read_cpu(now_ns);
        int64_t in_call = now_ns - record->mpi_entered_ns;
        record->mpi_off_cpu_ns += off_cpu < in_call ? off_cpu : in_call;
    }
}

/* Returns what leave_mpi needs, or NULL if the call is not counted. A call within another, or
 * beside another thread's, finds the stopwatch running and reads no clock. */
static inline struct rank_record *enter_mpi(enum call_kind kind) {
    struct rank_record *record = atomic_load_explicit(&timing.record, memory_order_acquire);
    if (!record) {
        return NULL;
    }
    uint64_t seen = stopwatch_load(&record->mpi);
    while (stopwatch_holders(seen) < MOST_HOLDERS) {
        int64_t now = stopwatch_holders(seen) == 0 ? quick_ns() : 0;
        int64_t start = kind == POLLS && now ? timing_poll_start(record, now) : now;
        if (stopwatch_try_set(&record->mpi, &seen, stopwatch_held(seen, start),
                              timing.serialized)) {
            if (now) {
                note_entry(record, start, now);
            }
            if (kind == USES_FILE) {
                stopwatch_change(&record->mpi_files, true, quick_ns());
            }
            return record;
        }
    }
    return NULL;
}

static inline void leave_mpi(struct rank_record *record, enum call_kind kind) {
    if (!record) {
        return;
    }
    if (kind == USES_FILE) {
        stopwatch_change(&record->mpi_files, false, quick_ns());
    }
    uint64_t seen = stopwatch_load(&record->mpi);
    /* MPI_Finalize takes the stopwatch from calls that are still going on. */
    while (stopwatch_holders(seen) > 0) {
        int64_t now = stopwatch_holders(seen) == 1 ? quick_ns() : 0;
        if (stopwatch_try_set(&record->mpi, &seen, stopwatch_released(seen, now),
                              timing.serialized)) {
            note_leaving(record, kind, now);
            return;
        }
    }
}

#endif
