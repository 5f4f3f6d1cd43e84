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
    struct exit_note exit;
    uint64_t spare_counters[12];

    /* Text, ended by a NUL. The CPUs are those that the rank started on, as in 0-3,8. */
    char launch[256];
    char cpus[3584];
};

static_assert(offsetof(struct rank_record, span) == 64, "Readers know where the fields are");
static_assert(offsetof(struct rank_record, lending.thread) == 108, "Readers know where it is");
static_assert(sizeof(struct rank_record) == 4096, "Readers know where the fields are");

/* Maps the record of this holder for writing. NULL if the process keeps none. */
struct rank_record *record_of(pid_t holder);

/* The holder of the innermost rank that this process belongs to, or 0. */
pid_t record_holder_of(pid_t member);

/* The holder that OBSERVER_VARIABLE names, if it is this command's. Otherwise 0. */
pid_t record_observer_of(pid_t command);

#endif
