#include "rank/sampler/tree.h"

#include "rank/quick_clock.h"

static bool has_process(const struct tree *tree, pid_t id) {
    int i = 0;
    while (i < tree->count && tree->processes[i].id != id) {
        i++;
    }
    return i < tree->count;
}

static void add_process(struct tree *tree, pid_t id) {
    struct process *more = reallocarray(tree->processes, (size_t)tree->count + 1, sizeof *more);
    if (more) {
        tree->processes = more;
        more[tree->count++] = (struct process){.id = id};
    }
}

static void add_children(struct tree *tree, int parent, struct records *text) {
    pid_t id = tree->processes[parent].id;
    struct threads threads = tree->processes[parent].threads;
    for (int i = 0; i < threads.count; i++) {
        char *ids = (char *)records_load(text, "/proc/%d/task/%d/children", id, threads.list[i].id);
        for (pid_t child; (child = (pid_t)strtol(ids, &ids, 10)) > 0;) {
            if (!has_process(tree, child)) {
                add_process(tree, child);
            }
        }
    }
}

/* False if it is gone. */
static bool read_process(struct process *process, struct records *text) {
    struct process_stat stat = process_stat_of(process->id);
    if (!stat.state || (process->stat.state && stat.started_ticks != process->stat.started_ticks)) {
        return false;
    }
    process->stat = stat;
    int64_t *total = process->totals.of;
    total[RUN] = stat.cpu_ticks * NS_PER_TICK;
    total[SYSTEM] = stat.system_ticks * NS_PER_TICK;
    total[MAJOR_FAULTS] = stat.major_faults;
    const char *io = records_load(text, "/proc/%d/io", process->id);
    if (*io) {
        total[READ_BYTES] = number_after(io, "rchar:");
        total[WRITTEN_BYTES] = number_after(io, "wchar:");
        total[READS] = number_after(io, "syscr:");
        total[WRITES] = number_after(io, "syscw:");
        total[STORED_BYTES] =
            number_after(io, "\nread_bytes:") + number_after(io, "\nwrite_bytes:");
    }
    return true;
}

static void add_counters(struct rank_counters *sum, const struct rank_counters *more, int sign) {
    for (int i = 0; i < RANK_COUNTERS; i++) {
        sum->of[i] += sign * more->of[i];
    }
}

/* A process that its parent has waited for lives on in that parent's totals. */
static void remove_gone(struct tree *tree) {
    for (struct process *process = tree->processes; process < tree->processes + tree->count;
         process++) {
        if (!process->stat.state && !has_process(tree, process->stat.parent)) {
            add_counters(&tree->of_the_gone, &process->totals, 1);
        }
    }
    int kept = 0;
    for (int i = 0; i < tree->count; i++) {
        if (tree->processes[i].stat.state) {
            tree->processes[kept++] = tree->processes[i];
        } else {
            free(tree->processes[i].threads.list);
        }
    }
    tree->count = kept;
}

/* Runtimes and libraries keep threads that hardly ever run. */
static void count_workers(struct tree *tree) {
    enum { FAIR_PART = 50 };
    int64_t most_ns = 0;
    int threads = 0;
    int processes = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < tree->count; i++) {
            const struct threads *own = &tree->processes[i].threads;
            int before = threads;
            for (const struct thread *thread = own->list; thread < own->list + own->count;
                 thread++) {
                most_ns = larger(most_ns, thread->run_ns);
                threads += pass == 1 && thread->run_ns > larger(most_ns / FAIR_PART, NS_PER_TICK);
            }
            processes += threads > before;
        }
    }
    tree->working_threads = (int)larger(tree->working_threads, threads);
    tree->working_processes = (int)larger(tree->working_processes, processes);
}

/* A process can exec, so its command is read again each time that its run has doubled. */
static void find_busiest(struct tree *tree, struct records *text) {
    for (const struct process *each = tree->processes; each < tree->processes + tree->count;
         each++) {
        int64_t run_ns = 0;
        for (int i = 0; i < each->threads.count; i++) {
            run_ns += each->threads.list[i].run_ns;
        }
        struct busiest *busiest = &tree->busiest;
        if (run_ns > 2 * busiest->run_ns && *records_load(text, "/proc/%d/cmdline", each->id)) {
            *busiest = (struct busiest){.run_ns = run_ns};
            for (size_t i = 0; i + 2 < text->size && i + 1 < sizeof busiest->command; i++) {
                busiest->command[i] = (char)(text->bytes[i] ? text->bytes[i] : ' ');
            }
        }
    }
}

static struct activity read_all(struct tree *tree, bool looks_for_new, struct rank_record *record,
                                struct records *text) {
    struct activity activity = {.record = record, .now_ns = kernel_ns()};
    activity.since_ns = activity.now_ns - tree->read_at_ns;
    tree->read_at_ns = activity.now_ns;
    for (int i = 0; i < tree->count; i++) {
        struct process *process = &tree->processes[i];
        if (!read_process(process, text)) {
            process->stat.state = 0;
            continue;
        }
        bool has_changed = looks_for_new || process->stat.threads != process->threads.count;
        if (has_changed) {
            threads_find(&process->threads, process->id);
        }
        threads_read(&process->threads, process->id, process->stat.state, &activity, text);
        if (has_changed) {
            add_children(tree, i, text);
        }
    }
    remove_gone(tree);
    return activity;
}

void tree_start(struct tree *tree, pid_t command, struct rank_record *record,
                struct records *text) {
    add_process(tree, command);
    read_all(tree, true, record, text);
    for (int i = 0; i < tree->count; i++) {
        add_counters(&tree->of_the_gone, &tree->processes[i].totals, -1);
    }
}

void tree_read(struct tree *tree, bool looks_for_new, struct rank_record *record,
               struct records *text) {
    if (tree->count == 0) {
        return;
    }
    pid_t command = tree->processes[0].id;
    struct activity activity = read_all(tree, looks_for_new, record, text);
    if (!has_process(tree, command) || process_stat_has_ended(&tree->processes[0].stat)) {
        /* What the command has left behind is no longer the rank's. */
        while (tree->count > 0) {
            /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): remove_gone has dropped what it freed. */
            free(tree->processes[--tree->count].threads.list);
        }
        return;
    }
    int64_t *counter = tree->counters.of;
    counter[SEEN] += activity.since_ns;
    counter[RUN] += activity.run_ns;
    counter[DELAY] += activity.delay_ns;
    counter[SPIN] += activity.spin_ns;
    counter[BUSIEST] += activity.busiest_ns;
    if (activity.any_works) {
        counter[ONE_RUNNING] += activity.running <= 1 ? activity.since_ns : 0;
        counter[SOME_ON_DISK] += activity.on_disk * activity.since_ns;
    } else {
        counter[activity.on_disk > 0 ? ALL_ON_DISK : ALL_ASLEEP] += activity.since_ns;
    }
    /* These totals are coarse, but they include threads and processes that came and went. */
    struct rank_counters totals = tree->of_the_gone;
    for (int i = 0; i < tree->count; i++) {
        add_counters(&totals, &tree->processes[i].totals, 1);
    }
    for (int i = 0; i < RANK_COUNTERS; i++) {
        counter[i] = larger(counter[i], totals.of[i]);
    }
    count_workers(tree);
    find_busiest(tree, text);
    if (looks_for_new) {
        threads_free_slots(record);
    }
}
