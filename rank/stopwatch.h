/* A stopwatch in one word of shared memory. It runs while it has any holder, and one load reads it,
 * so a reader never blocks a writer and sees a call that is still going on.
 *
 * The low bits count the holders. The others are the total in nanoseconds, less the time of the
 * start while it runs. They wrap around after 208 days. */
#ifndef JBIND_STOPWATCH_H
#define JBIND_STOPWATCH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { HOLDER_BITS = 10, MOST_HOLDERS = (1 << HOLDER_BITS) - 1 };

struct stopwatch {
    _Atomic uint64_t word;
};

static inline uint64_t stopwatch_load(const struct stopwatch *watch) {
    return atomic_load_explicit(&watch->word, memory_order_relaxed);
}

static inline int stopwatch_holders(uint64_t word) {
    return (int)(word & MOST_HOLDERS);
}

/* The word with one more holder. The time matters only for the first. */
static inline uint64_t stopwatch_held(uint64_t word, int64_t now_ns) {
    return word + 1 - (stopwatch_holders(word) == 0 ? (uint64_t)now_ns << HOLDER_BITS : 0);
}

/* The word with one holder fewer. The time matters only for the last. */
static inline uint64_t stopwatch_released(uint64_t word, int64_t now_ns) {
    return word - 1 + (stopwatch_holders(word) == 1 ? (uint64_t)now_ns << HOLDER_BITS : 0);
}

/* Fails if another writer came first, and then updates `*seen`. A writer that is `alone` is spared
 * the locked instruction. */
static inline bool stopwatch_try_set(struct stopwatch *watch, uint64_t *seen, uint64_t word,
                                     bool alone) {
    if (alone) {
        atomic_store_explicit(&watch->word, word, memory_order_relaxed);
        return true;
    }
    return atomic_compare_exchange_weak(&watch->word, seen, word);
}

/* Adds a holder, or takes one away if there is one. */
static inline void stopwatch_change(struct stopwatch *watch, bool holds, int64_t now_ns) {
    uint64_t seen = stopwatch_load(watch);
    while (stopwatch_holders(seen) != (holds ? MOST_HOLDERS : 0) &&
           !stopwatch_try_set(
               watch, &seen,
               holds ? stopwatch_held(seen, now_ns) : stopwatch_released(seen, now_ns), false)) {
    }
}

static inline int64_t stopwatch_ns(uint64_t word, int64_t now_ns) {
    uint64_t stop = stopwatch_holders(word) > 0 ? (uint64_t)now_ns << HOLDER_BITS : 0;
    uint64_t total = (word + stop) >> HOLDER_BITS;
    /* Two clocks can differ by a moment, and a total just below zero has wrapped around. */
    return total > (UINT64_MAX >> HOLDER_BITS) - 1000000000 ? 0 : (int64_t)total;
}

#endif
