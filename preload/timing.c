#include "timing.h"

#include <errno.h>

struct timing timing;

void timing_begin(void) {
    int before = errno;
    struct rank_record *record = timing.record ? NULL : record_of_ancestor();
    errno = before;
    if (!record) {
        return;
    }
    uint64_t seen = stopwatch_load(&record->span);
    while (stopwatch_holders(seen) == 0) {
        if (stopwatch_try_hold(&record->span, &seen, kernel_ns())) {
            timing.record = record;
            return;
        }
    }
    record->doubts |= SEVERAL_MPI_PROCESSES;
}

/* Returns how many holders it had. */
static int stop(struct stopwatch *watch) {
    uint64_t seen = stopwatch_load(watch);
    atomic_store(&watch->word, (uint64_t)stopwatch_ns(seen, kernel_ns()) << HOLDER_BITS);
    return stopwatch_holders(seen);
}

void timing_end(void) {
    struct rank_record *record = atomic_exchange(&timing.record, NULL);
    if (record) {
        record->doubts |= stop(&record->mpi) > 0 ? CALL_DID_NOT_RETURN : 0;
        stop(&record->span);
    }
}
