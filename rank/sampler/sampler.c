#include "rank/sampler/sampler.h"

#include "rank/quick_clock.h"
#include "rank/sampler/counting.h"
#include "rank/sampler/history.h"

/* Samples come more often than they are kept, to see states, memory and short processes. */
enum { SAMPLES_IN_A_CELL = 4 };
static const int64_t LONGEST_PERIOD_NS = 1LL << 32;

/* The CPU time that the collector may use: so much at first, and then this part of the job's age.
 * Rounds of memory have a budget of their own, so that a slow one holds up no samples. */
enum { FIRST_BUDGET_NS = 15000000, SAMPLES_PART = 600, MEMORY_PART = 1000 };

static struct {
    struct machine machine;
    struct records text;
    int round;
    bool is_in_round;
    int64_t last_round_ns;
    /* The greatest since that round. */
    enum memory_change change;
    int64_t memory_cost_ns;
} sampler;

static int64_t clock_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static struct rank_counters times_in(const struct rank_record *record, int64_t now_ns) {
    return (struct rank_counters){
        .of = {[PRESENT] = now_ns,
               [SPAN] = stopwatch_ns(stopwatch_load(&record->span), now_ns),
               [MPI] = stopwatch_ns(stopwatch_load(&record->mpi), now_ns),
               [MPI_FILES] = stopwatch_ns(stopwatch_load(&record->mpi_files), now_ns),
               [PAUSED] = stopwatch_ns(stopwatch_load(&record->paused), now_ns)}};
}

bool sampler_prepare(const struct node *node, struct node_rank *rank) {
    struct records text = {0};
    tree_start(&rank->tree, rank->entry.command, rank->record, &text);
    records_free(&text);
    /* A measured rank may share a record that has run before. */
    rank->at_start = times_in(rank->record, kernel_ns());
    rank->events = core_events_open(rank->entry.command);
    rank->rows = calloc((size_t)node->history.capacity + 1, sizeof *rank->rows);
    return rank->rows;
}

void sampler_read_records(struct node *node) {
    counting_read(node);
    int64_t now_ns = kernel_ns();
    int64_t last_ns = 0;
    for (int i = 0; i < node->count; i++) {
        struct node_rank *rank = node->ranks[i];
        int64_t until_ns = rank->outcome.ended_ns ? rank->outcome.ended_ns : now_ns;
        struct rank_counters times = times_in(rank->record, until_ns);
        for (int time = PRESENT; time <= PAUSED; time++) {
            rank->counters.of[time] =
                larger(rank->counters.of[time], times.of[time] - rank->at_start.of[time]);
        }
        last_ns = larger(last_ns, until_ns);
    }
    node->counters.of[CLOCK] = larger(node->counters.of[CLOCK], last_ns - node->started_ns);
}

/* Ranks are only ever added, and each is whole by then. */
static int ranks_of(struct node *node, struct idset *cpus) {
    pthread_mutex_lock(&node->lock);
    int count = node->count;
    *cpus = node->cpus;
    pthread_mutex_unlock(&node->lock);
    return count;
}

static void go_on_with_round(struct node *node, int count, int64_t age_ns) {
    int64_t budget_ns = FIRST_BUDGET_NS + age_ns / MEMORY_PART;
    if (!sampler.is_in_round &&
        memory_round_is_due(sampler.change, sampler.last_round_ns, age_ns)) {
        sampler.is_in_round = true;
        sampler.round++;
    }
    int next = 0;
    while (sampler.is_in_round && next < count && sampler.memory_cost_ns < budget_ns) {
        int64_t before_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        struct node_rank *rank = node->ranks[next];
        next += !memory_read_next(&rank->tree, &rank->memory, sampler.round, &sampler.text);
        sampler.memory_cost_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
    }
    if (next == count) {
        for (int i = 0; i < count; i++) {
            memory_end_round(&node->ranks[i]->tree, &node->ranks[i]->memory, sampler.round);
        }
        sampler.is_in_round = false;
        sampler.last_round_ns = age_ns;
        sampler.change = MEMORY_STEADY;
    }
}

/* Returns the bytes that all the ranks hold. */
static int64_t read_memory(struct node *node, int count, int64_t age_ns) {
    go_on_with_round(node, count, age_ns);
    int64_t bytes = 0;
    for (int i = 0; i < count; i++) {
        struct node_rank *rank = node->ranks[i];
        bytes += memory_estimate(&rank->tree, &rank->memory, &sampler.change, &sampler.text);
    }
    return bytes;
}

static void share_findings(struct node_rank *rank) {
    for (int counter = SEEN; counter < RANK_COUNTERS; counter++) {
        rank->counters.of[counter] =
            larger(rank->counters.of[counter], rank->tree.counters.of[counter]);
    }
    rank->findings = (struct findings){rank->tree.working_threads, rank->tree.working_processes,
                                       rank->memory.largest_bytes, rank->memory.lacks_library,
                                       rank->memory.uses_gpu,      rank->memory.domains,
                                       rank->tree.busiest};
}

static void sample(struct node *node, int64_t age_ns) {
    static struct idset cpus;
    int count = ranks_of(node, &cpus);
    /* On a full node this thread takes a rank's core, so it should not always be the same. */
    affinity_set(&cpus);
    bool has_new_tasks = machine_has_new_tasks(&sampler.machine, &sampler.text);
    for (int i = 0; i < count; i++) {
        tree_read(&node->ranks[i]->tree, has_new_tasks, node->ranks[i]->record, &sampler.text);
    }
    bool is_kept = history_wants(&node->history, node->history.started_ns + age_ns);
    counting_look(node, count);
    if (is_kept || sampler.machine.cpu_count != idset_count(&cpus)) {
        machine_read(&sampler.machine, &cpus, &sampler.text);
    }
    pthread_mutex_lock(&node->lock);
    for (int i = 0; i < count; i++) {
        share_findings(node->ranks[i]);
    }
    for (int counter = CLOCK + 1; counter < NODE_COUNTERS; counter++) {
        node->counters.of[counter] = sampler.machine.counters.of[counter];
    }
    node->pace_ns = sampler.machine.pace_ns / larger(1, sampler.machine.paces);
    sampler_read_records(node);
    if (is_kept) {
        history_add(node);
    }
    pthread_mutex_unlock(&node->lock);

    int64_t bytes = read_memory(node, count, age_ns);
    pthread_mutex_lock(&node->lock);
    node->memory_bytes = larger(node->memory_bytes, bytes);
    pthread_mutex_unlock(&node->lock);
}

/* The age of the job at the next sample that the budget allows. */
static int64_t next_sample_ns(const struct history *history, int64_t age_ns) {
    int64_t period_ns = smaller(history->width_ns / SAMPLES_IN_A_CELL, LONGEST_PERIOD_NS);
    int64_t cost_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - sampler.memory_cost_ns;
    int64_t earliest_ns = larger(age_ns, (cost_ns - FIRST_BUDGET_NS) * SAMPLES_PART);
    /* Whatever it costs, the last sample must never be too old to stand for the time since. */
    earliest_ns = smaller(earliest_ns, age_ns + age_ns / 4);
    /* A late sample then falls on the edge of a cell too. */
    while (period_ns < LONGEST_PERIOD_NS && 2 * period_ns <= earliest_ns - age_ns) {
        period_ns *= 2;
    }
    int64_t due_ns = ((history->started_ns + earliest_ns) / period_ns + 1) * period_ns;
    /* Those within a cell come at uneven times, so that they keep step with no program. */
    int64_t late_ns = due_ns % history->width_ns ? random() % (period_ns * 3 / 4) : 0;
    return due_ns + late_ns - history->started_ns;
}

/* Returns whether any rank has used MPI. */
static bool glance(struct node *node) {
    struct glance glance = {0};
    bool has_mpi = false;
    pthread_mutex_lock(&node->lock);
    int64_t now_ns = kernel_ns();
    for (int i = 0; i < node->count; i++) {
        if (!node->ranks[i]->outcome.ended_ns) {
            glance_add_rank(&glance, node->ranks[i]->record, now_ns);
        }
        has_mpi |= stopwatch_load(&node->ranks[i]->record->span) != 0;
    }
    struct history *history = &node->history;
    glances_add(&history->glances, glance, history->started_ns + now_ns - node->started_ns);
    pthread_mutex_unlock(&node->lock);
    return has_mpi;
}

static void *run(void *argument) {
    struct node *node = argument;
    const struct history *history = &node->history;
    for (int64_t sample_ns = next_sample_ns(history, 0);;) {
        bool glances = glance(node) && node->first.size > 1;
        int64_t age_ns = kernel_ns() - node->started_ns;
        if (age_ns >= sample_ns) {
            sample(node, age_ns);
            sample_ns = next_sample_ns(history, age_ns);
        }
        int64_t glance_ns = glances_next_ns(&history->glances) - history->started_ns;
        int64_t wake_ns = node->started_ns + (glances ? smaller(sample_ns, glance_ns) : sample_ns);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                        &(struct timespec){wake_ns / 1000000000, wake_ns % 1000000000}, NULL);
    }
    return NULL;
}

void sampler_start(struct node *node) {
    int64_t age_ns = kernel_ns() - node->started_ns;
    history_start(node, clock_ns(CLOCK_REALTIME) - age_ns);
    pthread_t thread;
    pthread_create(&thread, NULL, run, node);
}
