#include "rank/preload/openmp_waits.h"

#include "rank/preload/lending/lending.h"
#include "rank/preload/name_list.h"
#include "rank/preload/object.h"
#include "rank/preload/own_record.h"
#include "rank/preload/redirect.h"
#include "rank/quick_clock.h"

#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No function in the table below has more arguments, but for those that say how many they have. */
enum { MOST_WORDS = 11 };

/* Which argument is the program's function, the threads that it asks for, or the number of the
 * arguments that it shares. */
enum { GCC_BODY = 0, GCC_THREADS = 2, LLVM_COUNT = 1, LLVM_BODY = 2, LLVM_TASK = 5 };

static _Thread_local struct {
    bool waits;
    bool has_run_body;
    bool has_searched;
    struct thread_slot *slot;
} self;

static void forget_slot(void) {
    memset(&self, 0, sizeof self);
}

static struct thread_slot *take_slot(void) {
    static atomic_flag has_fork_handler = ATOMIC_FLAG_INIT;
    struct rank_record *record = own_record();
    if (record && !atomic_flag_test_and_set(&has_fork_handler)) {
        pthread_atfork(NULL, NULL, forget_slot);
    }
    int thread = (int)syscall(SYS_gettid);
    for (int i = 0; record && i < THREAD_SLOTS; i++) {
        int owner = 0;
        /* A thread keeps its number through an exec. */
        if (atomic_compare_exchange_strong(&record->slots[i].thread, &owner, thread) ||
            owner == thread) {
            for (int used = record->slots_used;
                 used <= i && !atomic_compare_exchange_weak(&record->slots_used, &used, i + 1);) {
            }
            return &record->slots[i];
        }
    }
    return NULL;
}

/* Returns whether the thread was waiting. */
static bool set_waiting(bool waits) {
    bool waited = self.waits;
    self.waits = waits;
    if (waits != waited && !self.has_searched) {
        self.has_searched = true;
        self.slot = take_slot();
    }
    if (waits != waited && self.slot) {
        uint64_t word = stopwatch_load(&self.slot->waiting);
        word = waited ? stopwatch_released(word, quick_ns()) : stopwatch_held(word, quick_ns());
        atomic_store_explicit(&self.slot->waiting.word, word, memory_order_relaxed);
    }
    return waited;
}

/* A worker waits from the end of one region's body to the start of the next. */
static enum call_end on_body(struct call *call) {
    self.has_run_body = true;
    set_waiting(false);
    call_through(call, call->to->words);
    set_waiting(true);
    return CALL_RETURNS;
}

/* A task may run within a barrier, or within the code that made it. */
static enum call_end on_task(struct call *call) {
    bool waited = set_waiting(false);
    call_through(call, call->to->words);
    set_waiting(waited);
    return CALL_RETURNS;
}

static void watch_argument(struct call *call, int argument, int words, call_handler *handler) {
    void *stub = redirect_callback(call_pointer(call, argument), words, handler);
    if (stub) {
        *call_word(call, argument) = (long)stub;
    } else if (own_record()) {
        own_record()->slots_miss_work = true;
    }
}

static enum call_end pass_on(struct call *call) {
    return call_through(call, MOST_WORDS);
}

static enum call_end pass_on_counted(struct call *call) {
    return call_through(call, LLVM_BODY + 1 + (int)*call_word(call, LLVM_COUNT));
}

static enum call_end on_barrier(struct call *call) {
    /* A thread that has been in no timed team has nobody to wait for. */
    if (!self.has_run_body && !self.slot) {
        return pass_on(call);
    }
    bool waited = set_waiting(true);
    pass_on(call);
    set_waiting(waited);
    return CALL_RETURNS;
}

static enum call_end lead_team(struct call *call, call_handler *go_on) {
    bool waited = set_waiting(true);
    /* A worker can start a team only from within another's body. */
    if (self.slot && !self.has_run_body) {
        atomic_store_explicit(&self.slot->leads, true, memory_order_relaxed);
    }
    go_on(call);
    set_waiting(waited);
    return CALL_RETURNS;
}

static enum call_end gcc_team(struct call *call, call_handler *go_on) {
    /* A team of one never waits, and some programs start many. */
    if ((unsigned)*call_word(call, GCC_THREADS) == 1) {
        return go_on(call);
    }
    watch_argument(call, GCC_BODY, 1, on_body);
    return lead_team(call, go_on);
}

/* A body has two arguments before those that it shares. */
static enum call_end llvm_team(struct call *call, call_handler *go_on) {
    watch_argument(call, LLVM_BODY, 2 + (int)*call_word(call, LLVM_COUNT), on_body);
    return lead_team(call, go_on);
}

static enum call_end on_gcc_region(struct call *call) {
    return gcc_team(call, LENDS ? lending_gcc_region : pass_on);
}

/* Looking up a function is slow, so only the first runtime that a thread calls is asked. */
static bool default_team_is_of_one(const struct redirection *to) {
    static _Thread_local const void *first_target;
    static _Thread_local int (*max_threads)(void);
    if (!first_target && !to->unbound) {
        first_target = to->target;
        max_threads = function_beside(first_target, "omp_get_max_threads");
    }
    return max_threads && first_target == to->target && max_threads() == 1;
}

/* Lending may grow a team beyond the default. */
static enum call_end on_gcc_plain_region(struct call *call) {
    bool takes_default = (unsigned)*call_word(call, GCC_THREADS) == 0;
    return !LENDS && takes_default && default_team_is_of_one(call->to) ? pass_on(call)
                                                                       : on_gcc_region(call);
}

static enum call_end on_other_gcc_team(struct call *call) {
    return gcc_team(call, pass_on);
}

static enum call_end on_llvm_region(struct call *call) {
    return llvm_team(call, LENDS ? lending_llvm_region : pass_on_counted);
}

static enum call_end on_llvm_teams(struct call *call) {
    return llvm_team(call, pass_on_counted);
}

static enum call_end on_llvm_region_if(struct call *call) {
    return llvm_team(call, pass_on);
}

static enum call_end on_gcc_task(struct call *call) {
    watch_argument(call, GCC_BODY, 1, on_task);
    return pass_on(call);
}

static enum call_end on_llvm_task(struct call *call) {
    watch_argument(call, LLVM_TASK, 2, on_task);
    return pass_on(call);
}

call_handler *openmp_handler(const char *name) {
    /* The first row that has the name counts. Locks are too quick to be timed. */
    static const struct {
        call_handler *handler;
        const char *names;
    } HANDLERS[] = {
        {on_barrier, "GOMP_barrier* GOMP_parallel_end GOMP_loop_end GOMP_loop_end_cancel "
                     "GOMP_sections_end GOMP_sections_end_cancel GOMP_single_copy_start "
                     "__kmpc_barrier __kmpc_cancel_barrier __kmpc_copyprivate __kmpc_reduce "
                     "__kmpc_end_reduce __kmpc_reduce_nowait"},
        {on_other_gcc_team, "GOMP_teams_reg GOMP_parallel_start GOMP_parallel_sections_start "
                            "GOMP_parallel_loop_static_start GOMP_parallel_loop_dynamic_start "
                            "GOMP_parallel_loop_guided_start GOMP_parallel_loop_runtime_start"},
        {on_gcc_plain_region, "GOMP_parallel"},
        {on_gcc_region, "GOMP_parallel_loop_* GOMP_parallel_sections GOMP_parallel_reductions"},
        {on_gcc_task, "GOMP_task GOMP_taskloop GOMP_taskloop_ull"},
        {on_llvm_region, "__kmpc_fork_call"},
        {on_llvm_region_if, "__kmpc_fork_call_if"},
        {on_llvm_teams, "__kmpc_fork_teams"},
        {on_llvm_task, "__kmpc_omp_task_alloc __kmpc_omp_target_task_alloc"},
    };
    bool is_openmps = strncmp(name, "GOMP_", 5) == 0 || strncmp(name, "__kmpc_", 7) == 0;
    for (size_t i = 0; is_openmps && i < sizeof HANDLERS / sizeof *HANDLERS; i++) {
        if (name_is_listed(name, strlen(name), HANDLERS[i].names)) {
            return HANDLERS[i].handler;
        }
    }
    return NULL;
}
