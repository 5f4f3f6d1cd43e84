/* A call that was redirected, as its handler sees it. call.S has the code and the same layouts.
 *
 * Only functions whose arguments and result are integers or pointers may be redirected. */
#ifndef JBIND_CALL_H
#define JBIND_CALL_H

#define STUB_COUNT 8192
#define STUB_BYTES 16

#ifndef __ASSEMBLER__
#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>

#ifdef __x86_64__
enum { REGISTER_WORDS = 6 };
#else
enum { REGISTER_WORDS = 8 };
#endif

struct call;

enum call_end {
    /* The caller gets `result`. */
    CALL_RETURNS,
    /* The target runs now, with the caller's own return address. Return it through call_jump. */
    CALL_JUMPS,
};

typedef enum call_end call_handler(struct call *call);

/* Stub number n passes redirections[n] to its handler. */
struct redirection {
    void *_Atomic target;
    /* The caller's entry, if the dynamic linker may bind it lazily. */
    void *_Atomic *entry;
    call_handler *_Atomic handler;
    /* Until its first call has returned, such an entry's target is the dynamic linker's code. */
    atomic_bool unbound;
    /* The arguments of a callback. */
    atomic_int words;
};

struct call {
    long registers[8];
    long *stack;
    struct redirection *to;
    long result;
};

static_assert(sizeof(struct redirection) == 32 && sizeof(struct call) == 88, "As in call.S");

extern const char call_stubs[STUB_COUNT][STUB_BYTES];
extern struct redirection redirections[STUB_COUNT];

long call_target(const struct call *call, long stack_words);

/* Argument number n, from 0. A handler may change it. */
static inline long *call_word(struct call *call, int n) {
    return n < REGISTER_WORDS ? &call->registers[n] : &call->stack[n - REGISTER_WORDS];
}

static inline void *call_pointer(struct call *call, int n) {
    return (void *)*call_word(call, n); // NOLINT(performance-no-int-to-ptr)
}

#endif
#endif
