/* Tells the rank's observer, if it has one, with which status the command exits. */
#include "rank/record.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NS = 200000, MOST_PAUSES = 500 };

static struct usage usage_of(int whom) {
    struct rusage counts = {0};
    getrusage(whom, &counts);
    return usage_in(&counts);
}

/* A child that the command has forked comes here too, and finds no observer of its own. */
static void note_exit(int code, void *unused) {
    (void)unused;
    pid_t observer = record_observer_of(getpid());
    struct rank_record *record = record_of(observer);
    if (!record || record->pid != getpid()) {
        return;
    }
    struct usage own = usage_of(RUSAGE_SELF);
    struct usage children = usage_of(RUSAGE_CHILDREN);
    record->exit.status = W_EXITCODE(code & 0xff, 0);
    /* The largest child may have been jbind's own, from before the command. */
    record->exit.usage = (struct usage){own.cpu_ns + children.cpu_ns, own.memory_bytes};
    /* With MPI still open, the launcher kills the other ranks, and nothing may delay that. */
    if (atomic_exchange(&record->exit.stage, EXIT_NOTED) == EXIT_AWAITED &&
        stopwatch_holders(stopwatch_load(&record->span)) == 0 && kill(observer, EXIT_SIGNAL) == 0) {
        for (int i = 0; i < MOST_PAUSES && record->exit.stage != EXIT_HEARD; i++) {
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
        }
    }
}

__attribute__((constructor)) static void expect_exit(void) {
    if (record_observer_of(getpid())) {
        on_exit(note_exit, NULL);
    }
}
