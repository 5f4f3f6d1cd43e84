/* The part of a rank's record in which a command tells its observer how it ends. Only a parent
 * learns that from the kernel. */
#ifndef JBIND_EXIT_NOTE_H
#define JBIND_EXIT_NOTE_H

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/resource.h>

/* It tells an observer that asked for it that the note is written. */
enum { EXIT_SIGNAL = SIGUSR1 };

enum exit_stage { EXIT_AHEAD, EXIT_AWAITED, EXIT_NOTED, EXIT_HEARD };

struct usage {
    int64_t cpu_ns;
    /* The most that one process held. */
    int64_t memory_bytes;
};

struct exit_note {
    /* At EXIT_AWAITED the command must send the signal, and wait a moment for EXIT_HEARD. */
    atomic_uint stage;
    int32_t status;
    struct usage usage;
};

static inline struct usage usage_in(const struct rusage *counts) {
    int64_t us = (counts->ru_utime.tv_sec + counts->ru_stime.tv_sec) * 1000000LL +
                 counts->ru_utime.tv_usec + counts->ru_stime.tv_usec;
    return (struct usage){us * 1000, counts->ru_maxrss * 1024LL};
}

#endif
