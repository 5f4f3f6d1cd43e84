#include "rank/preload/mpi_calls.h"

#include "rank/preload/lending/lending.h"
#include "rank/preload/mpi_libraries.h"
#include "rank/preload/redirect.h"
#include "rank/preload/timing.h"

#include <errno.h>

/* No function of MPI has more arguments, with Fortran's hidden ones. */
enum { MPI_WORDS = 14 };

/* This thread's outermost call. Nothing points into the stack, so any way of leaving it is safe. */
static _Thread_local struct {
    struct redirection *through;
    struct rank_record *record;
    bool lends;
    enum call_kind kind;
} current;

static atomic_int sessions;
static atomic_bool paused;

static inline void leave(enum call_kind kind) {
    if (current.through) {
        current.through = NULL;
        if (LENDS && current.lends) {
            lending_leave_mpi();
        }
        leave_mpi(current.record, kind);
    }
}

void mpi_call_abandoned(void) {
    if (current.through && current.through->unbound) {
        redirect_bound(current.through);
    }
    leave(current.kind == USES_FILE ? USES_FILE : BLOCKS);
}

static inline enum call_end timed(struct call *call, enum call_kind kind) {
    if (current.through) {
        return call_through(call, MPI_WORDS);
    }
    if (atomic_load_explicit(&redirect_is_due, memory_order_relaxed)) {
        redirect_again();
    }
    current.record = enter_mpi(kind);
    current.lends = LENDS && lending_enter_mpi(kind == BLOCKS || kind == USES_FILE);
    current.kind = kind;
    current.through = call->to;
    call_through(call, MPI_WORDS);
    leave(kind);
    return CALL_RETURNS;
}

static enum call_end on_blocking(struct call *call) {
    return timed(call, BLOCKS);
}

static enum call_end on_file(struct call *call) {
    return timed(call, USES_FILE);
}

static enum call_end on_poll(struct call *call) {
    return timed(call, POLLS);
}

static enum call_end on_returning(struct call *call) {
    return timed(call, RETURNS);
}

/* The call may have gone to a serial stand-in, or have failed, so MPI itself is asked. */
static void follow_mpi(void) {
    int before = errno;
    struct mpi_state state = mpi_state();
    if (LENDS && (state.running || sessions > 0)) {
        lending_find_neighbours();
    }
    if ((state.running || sessions > 0) && !paused) {
        timing_begin(!state.threaded && sessions == 0);
        timing_doubt(redirect_has_failed ? CALLS_NOT_SEEN : 0);
    }
    errno = before;
}

static enum call_end start(struct call *call, int new_sessions) {
    if (current.through) {
        return call_through(call, MPI_WORDS);
    }
    if (LENDS) {
        lending_open();
    }
    timed(call, RETURNS);
    sessions += new_sessions;
    follow_mpi();
    return CALL_RETURNS;
}

/* A rank that has finished waits here for the others, which is no part of its time in MPI. */
static enum call_end end(struct call *call, int ended_sessions) {
    if (current.through) {
        return call_through(call, MPI_WORDS);
    }
    timing_doubt(redirect_has_failed ? CALLS_NOT_SEEN : 0);
    timing_end(CALL_DID_NOT_RETURN);
    timed(call, BLOCKS);
    sessions -= ended_sessions;
    follow_mpi();
    return CALL_RETURNS;
}

static enum call_end on_init(struct call *call) {
    return start(call, 0);
}

static enum call_end on_finalize(struct call *call) {
    return end(call, 0);
}

static enum call_end on_session_init(struct call *call) {
    return start(call, 1);
}

static enum call_end on_session_finalize(struct call *call) {
    return end(call, 1);
}

/* Other levels are for other tools. */
static enum call_end control(struct call *call, int level) {
    if (level == 0 && !atomic_exchange(&paused, true)) {
        timing_end(0);
        timing_pause(true);
    } else if (level == 1 && atomic_exchange(&paused, false)) {
        timing_pause(false);
        follow_mpi();
    }
    return call_through(call, MPI_WORDS);
}

static enum call_end on_control(struct call *call) {
    return control(call, (int)*call_word(call, 0));
}

static enum call_end on_control_by_reference(struct call *call) {
    return control(call, *(const int *)call_pointer(call, 0));
}

call_handler *mpi_handler(const char *name) {
    static call_handler *const HANDLERS[] = {
        [BLOCKS] = on_blocking,
        [USES_FILE] = on_file,
        [POLLS] = on_poll,
        [RETURNS] = on_returning,
        [STARTS_WORLD] = on_init,
        [ENDS_WORLD] = on_finalize,
        [STARTS_SESSION] = on_session_init,
        [ENDS_SESSION] = on_session_finalize,
        [CONTROLS] = on_control,
        [CONTROLS_BY_REFERENCE] = on_control_by_reference,
    };
    call_handler *handler = HANDLERS[call_kind_of(name)];
    return handler && mpi_defines(name) ? handler : NULL;
}
