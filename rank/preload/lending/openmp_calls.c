/* What happens around the calls of GCC's, LLVM's and Intel's OpenMP. */
#include "rank/preload/lending/lending.h"
#include "rank/preload/lending/region.h"
#include "rank/preload/lending/upper_bound.h"
#include "rank/preload/redirect.h"

#include <string.h>

/* GCC's calls begin with the body, its data and the num_threads clause, and have at most five other
 * arguments. LLVM's has a place, a count, the body, and that many arguments for it. */
enum { GCC_BODY = 0, GCC_THREADS = 2, GCC_WORDS = 8, LLVM_COUNT = 1, LLVM_BODY = 2 };

/* Only one region at a time borrows. */
static struct team {
    struct runtime runtime;
    int body_words;
    /* The size that lending chose, or 0 if the runtime chooses as it always does. */
    int threads;
} team;

/* The num_threads clause of this thread's next region in LLVM's runtime, or 0. */
static _Thread_local int next_clause;

static enum call_end on_body(struct call *call) {
    int number = team.runtime.thread_number();
    int threads = team.runtime.team_size();
    if (team.threads > 0) {
        team.runtime.set_dynamic(true);
    }
    region_place_thread(number, threads);
    call_through(call, team.body_words);
    region_finish_thread(number, threads);
    return CALL_RETURNS;
}

/* False if lending has no part in the region. Otherwise end_team is due after it. */
static bool begin_team(struct call *call, int body, int body_words, int clause) {
    struct borrower *borrower = lending_pause();
    const struct runtime *runtime = borrower ? runtime_of(call) : NULL;
    if (!runtime) {
        lending_resume(borrower);
        return false;
    }
    bool size_is_open = clause == 0 && upper_bound_raise(runtime);
    int own = borrower->plan->own_threads;
    int most = clause > 0 ? clause : runtime->max_threads();
    most = size_is_open && !teams_may_grow() && most > own ? own : most;
    int wanted = runtime->pins_threads() ? 0 : most - own;
    int reach = own + region_begin(borrower, wanted, call_pointer(call, body));
    team = (struct team){*runtime, body_words, !size_is_open ? 0 : reach < most ? reach : most};
    *call_word(call, body) = (long)redirect_for_now(call_pointer(call, body), on_body);
    /* The runtime's own rule would allow no more threads than the rank has CPUs. */
    if (team.threads > 0) {
        runtime->set_dynamic(false);
    }
    return true;
}

static void end_team(void) {
    if (team.threads > 0) {
        team.runtime.set_dynamic(true);
        upper_bound_take_back(&team.runtime);
    }
    lending_resume(region_end());
}

enum call_end lending_gcc_region(struct call *call) {
    if (!begin_team(call, GCC_BODY, 1, (int)*call_word(call, GCC_THREADS))) {
        return call_through(call, GCC_WORDS);
    }
    if (team.threads > 0) {
        *call_word(call, GCC_THREADS) = team.threads;
    }
    call_through(call, GCC_WORDS);
    end_team();
    return CALL_RETURNS;
}

enum call_end lending_llvm_region(struct call *call) {
    int count = (int)*call_word(call, LLVM_COUNT);
    int clause = next_clause;
    next_clause = 0;
    if (!begin_team(call, LLVM_BODY, 2 + count, clause)) {
        return call_through(call, 3 + count);
    }
    if (team.threads > 0 && team.runtime.global_thread && team.runtime.ask_for_threads) {
        void *place = call_pointer(call, 0);
        team.runtime.ask_for_threads(place, team.runtime.global_thread(place), team.threads);
    }
    call_through(call, 3 + count);
    end_team();
    return CALL_RETURNS;
}

static enum call_end on_llvm_clause(struct call *call) {
    next_clause = (int)*call_word(call, 2);
    return call_through(call, 3);
}

/* A region with a newer form of the clause, such as a list, borrows nothing. */
static enum call_end on_other_llvm_clause(struct call *call) {
    next_clause = 1;
    return call_through(call, GCC_WORDS);
}

/* The first call only shows which runtime is meant. */
static enum call_end on_get_max_threads(struct call *call) {
    call_through(call, 0);
    struct borrower *borrower = lending_pause();
    const struct runtime *runtime = borrower ? runtime_of(call) : NULL;
    if (runtime && upper_bound_raise(runtime)) {
        call_through(call, 0);
    }
    lending_resume(borrower);
    upper_bound_was_told((int)call->result);
    return CALL_RETURNS;
}

static enum call_end on_set_num_threads(struct call *call) {
    upper_bound_was_set();
    return call_through(call, 1);
}

/* GCC's runtime counts the CPUs that the calling thread may run on now. */
static enum call_end on_get_num_procs(struct call *call) {
    call_through(call, 0);
    int at_home = region_cpus_at_home();
    call->result = at_home > (int)call->result ? at_home : call->result;
    return CALL_RETURNS;
}

call_handler *lending_handler(const char *name) {
    /* Names that begin so include Fortran's. */
    static const struct {
        const char *start;
        call_handler *handler;
    } HANDLERS[] = {
        {"__kmpc_push_num_threads_", on_other_llvm_clause},
        {"__kmpc_push_num_threads", on_llvm_clause},
        {"omp_get_max_threads", on_get_max_threads},
        {"OMP_GET_MAX_THREADS", on_get_max_threads},
        {"omp_set_num_threads", on_set_num_threads},
        {"ompc_set_num_threads", on_set_num_threads},
        {"OMP_SET_NUM_THREADS", on_set_num_threads},
        {"omp_get_num_procs", on_get_num_procs},
    };
    for (size_t i = 0; i < sizeof HANDLERS / sizeof *HANDLERS; i++) {
        const char *start = HANDLERS[i].start;
        if (name[0] == start[0] && strncmp(name, start, strlen(start)) == 0) {
            return HANDLERS[i].handler;
        }
    }
    return NULL;
}
