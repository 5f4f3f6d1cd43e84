#include "rank/preload/timing.h"

#include "rank/preload/own_record.h"

#include <sys/resource.h>

/* A loop that comes back to poll within SPIN_NS did nothing useful in between. */
enum { SPIN_NS = 250, SHORTEST_PREEMPTION_NS = 20000, SAMPLE_EVERY_NS = 100000 };

struct thread_usage {
    int64_t at_ns;
    int64_t cpu_ns;
    long sleeps;
};

static _Thread_local bool spinning;
static _Thread_local struct thread_usage last_usage;

struct timing timing;
_Thread_local struct cpu_reading last_cpu_reading;

void timing_begin(bool serialized) {
    timing.serialized = serialized;
    struct rank_record *record = own_record();
    if (!record || timing.record) {
        return;
    }
    uint64_t seen = stopwatch_load(&record->span);
    while (stopwatch_holders(seen) == 0) {
        if (stopwatch_try_set(&record->span, &seen, stopwatch_held(seen, kernel_ns()), false)) {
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

void timing_doubt(unsigned doubt) {
    struct rank_record *record = timing.record;
    if (record) {
        record->doubts |= doubt;
    }
}

void timing_end(unsigned doubt) {
    struct rank_record *record = atomic_exchange(&timing.record, NULL);
    if (record) {
        record->doubts |= stop(&record->mpi) > 0 ? doubt : 0;
        stop(&record->mpi_files);
        stop(&record->span);
    }
}

void timing_pause(bool begins) {
    struct rank_record *record = own_record();
    if (record) {
        stopwatch_change(&record->paused, begins, kernel_ns());
    }
}

static int64_t thread_cpu_ns(void) {
    struct timespec cpu = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return cpu.tv_sec * 1000000000LL + cpu.tv_nsec;
}

int64_t timing_read_cpu(int64_t now_ns) {
    struct cpu_reading before = last_cpu_reading;
    last_cpu_reading = (struct cpu_reading){now_ns, thread_cpu_ns()};
    int64_t off_cpu = (now_ns - before.at_ns) - (last_cpu_reading.cpu_ns - before.cpu_ns);
    return before.at_ns && off_cpu > 0 ? off_cpu : 0;
}

/* For how long this thread has wanted a CPU and had none, since it last asked. */
static int64_t preempted_ns(int64_t now_ns) {
    struct rusage counts = {0};
    getrusage(RUSAGE_THREAD, &counts);
    struct thread_usage before = last_usage;
    last_usage = (struct thread_usage){now_ns, thread_cpu_ns(), counts.ru_nvcsw};
    int64_t off_cpu = (now_ns - before.at_ns) - (last_usage.cpu_ns - before.cpu_ns);
    return last_usage.sleeps == before.sleeps && off_cpu > 0 ? off_cpu : 0;
}

int64_t timing_poll_start(const struct rank_record *record, int64_t now_ns) {
    int64_t polled = atomic_load_explicit(&record->poll_ended_ns, memory_order_relaxed);
    int64_t gap = now_ns - polled;
    bool was_spinning = spinning;
    spinning = gap < SPIN_NS;
    if (spinning) {
        if (now_ns - last_usage.at_ns > SAMPLE_EVERY_NS) {
            preempted_ns(now_ns);
        }
        return polled;
    }
    /* A spinning thread that loses its CPU between two polls is still only waiting. */
    int64_t lost =
        was_spinning && polled && gap > SHORTEST_PREEMPTION_NS ? preempted_ns(now_ns) : 0;
    return lost < gap ? now_ns - lost : polled;
}
