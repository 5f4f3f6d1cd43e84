/* A profiled rank's record in shared memory. docs/formats.md describes it for its readers, which
 * are jbind.rank.RankRecord and the Python package.
 *
 * The rank's holder keeps the record as an unnamed file on RECORD_DESCRIPTOR. So the record ends
 * with the rank, however that ends. */
#ifndef JBIND_RANK_RECORD_H
#define JBIND_RANK_RECORD_H

#include "rank/exit_note.h"
#include "rank/lending_state.h"
#include "rank/stopwatch.h"

#include <assert.h>
#include <stddef.h>
#include <sys/types.h>

#define RECORD_NAME "jbind-rank"
#define RECORD_MAGIC "jbindrec"

/* The version rises only if a field changes its meaning. New fields take the spare room. */
enum { RECORD_VERSION = 1, RECORD_DESCRIPTOR = 3 };

/* Why the times in a record cannot be trusted. */
enum record_doubt {
    /* Two of the rank's processes were in MPI at once, or one left it without MPI_Finalize. */
    SEVERAL_MPI_PROCESSES = 1,
    /* A call was still going on at MPI_Finalize, so its end is not known. */
    CALL_DID_NOT_RETURN = 2,
    /* The rank only started other ranks, which have records of their own. */
    STARTED_RANKS = 4,
    /* Some of the program's calls of MPI could not be redirected. */
    CALLS_NOT_SEEN = 8,
};

/* A thread of an OpenMP team takes a free one of these, and the sampler frees it again. */
struct thread_slot {
    _Alignas(64) atomic_int thread;
    /* Whether it has started a team, and so waits only while another thread has work. */
    atomic_bool leads;
    /* It runs while the thread is in the runtime, and so has nothing to do. */
    struct stopwatch waiting;
};

enum { THREAD_SLOTS = 1024 };

struct rank_record {
    /* The holder writes these before the command starts, and the magic last. */
    char magic[8];
    uint32_t version;
    int32_t pid;
    int32_t rank;
    int32_t size;
    int32_t local_rank;
    atomic_uint doubts;
    int64_t started_ns;
    /* All ranks of a launch have the same. */
    uint64_t key;
    uint64_t spare_constants[2];

    /* The preloaded library writes these. The first runs from MPI_Init to MPI_Finalize, and the
     * second while any thread is in an MPI call. */
    struct stopwatch span;
    struct stopwatch mpi;
    struct lending_state lending;
    /* When the present or last call began. A loop of polls counts as one call. */
    _Atomic int64_t mpi_entered_ns;
    /* When the last call ended if it was a poll, and otherwise 0. */
    _Atomic int64_t poll_ended_ns;
    /* The parts of the time in MPI in which the caller had no CPU, and in calls on files. */
    _Atomic int64_t mpi_off_cpu_ns;
    struct stopwatch mpi_files;
    /* It runs from MPI_Pcontrol(0) to MPI_Pcontrol(1). */
    struct stopwatch paused;
    struct exit_note exit;
    /* No slot after so many was ever taken. */
    atomic_int slots_used;
    /* Set once some of a team's work runs unseen, where it would pass for waiting. */
    atomic_bool slots_miss_work;
    uint64_t spare_counters[6];

    /* Text, ended by a NUL. The CPUs are those that the rank started on, as in 0-3,8. */
    char launch[256];
    char cpus[3584];

    struct thread_slot slots[THREAD_SLOTS];
};

static_assert(offsetof(struct rank_record, span) == 64, "Readers know where the fields are");
static_assert(offsetof(struct rank_record, lending.thread) == 108, "Readers know where it is");
static_assert(offsetof(struct rank_record, launch) == 256, "Readers know where the fields are");

/* Opens the record of this holder for writing. -1 if the process keeps none. */
int record_open(pid_t holder);

/* NULL if the descriptor is no whole record's. */
struct rank_record *record_map(int descriptor);

/* Both of those. */
struct rank_record *record_of(pid_t holder);

/* The holder of the innermost rank that this process belongs to, or 0. */
pid_t record_holder_of(pid_t member);

/* The holder that OBSERVER_VARIABLE names, if it is this command's. Otherwise 0. */
pid_t record_observer_of(pid_t command);

#endif
