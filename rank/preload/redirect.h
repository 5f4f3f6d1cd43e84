/* Sends calls between libraries through handlers, and defines none of the functions.
 *
 * The dynamic linker binds each caller as it always would. Then the address in that caller's table
 * is replaced with a stub that knows that very target. An entry that is null stays null. */
#ifndef JBIND_REDIRECT_H
#define JBIND_REDIRECT_H

#include "rank/preload/call.h"

/* Set if a call that has a handler could not be redirected. */
extern atomic_bool redirect_has_failed;

/* Set if the dynamic linker may have written over a stub. redirect_again puts it back. */
extern atomic_bool redirect_is_due;
void redirect_again(void);

/* The stub that stands for a function of this name, or the function if it gets none. */
void *redirect_function(const char *name, void *function);

/* A stub for any function. It serves until this is called again. */
void *redirect_for_now(void *function, call_handler *handler);

/* A lasting stub for a function that the program hands to a library, or NULL if none is left. Any
 * thread may ask at any time. */
void *redirect_callback(void *function, int words, call_handler *handler);

/* The function that a stub stands for. Any other address is returned as it is. */
void *redirect_undo(void *address);

void redirect_bound(struct redirection *to);

/* Calls the target with this many arguments, or more, and keeps its result for the caller. */
static inline enum call_end call_through(struct call *call, int words) {
    bool was_unbound = atomic_load_explicit(&call->to->unbound, memory_order_acquire);
    call->result = call_target(call, words > REGISTER_WORDS ? words - REGISTER_WORDS : 0);
    if (was_unbound) {
        redirect_bound(call->to);
    }
    return CALL_RETURNS;
}

/* For a target that does not return, or that looks at who called it. */
static inline enum call_end call_jump(const struct call *call) {
    if (call->to->unbound) {
        redirect_is_due = true;
    }
    return CALL_JUMPS;
}

#endif
