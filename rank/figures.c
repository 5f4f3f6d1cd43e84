#include "rank/figures.h"

#include "client/cgroup.h"
#include "rank/sampler/counting.h"
#include "rank/sampler/history.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define AS_NAME(name) #name " "

enum { VERSION = 1, NS_PER_US = 1000 };

static void add_text(struct records *lines, const char *text) {
    records_append(lines, text, strlen(text));
}

/* A node has some hundred thousand numbers, for which printf would be slow. */
static void add_number(struct records *lines, int64_t number, char after) {
    char digits[24];
    char *first = digits + sizeof digits;
    *--first = after;
    uint64_t rest = number > 0 ? (uint64_t)number : 0;
    do {
        *--first = (char)('0' + rest % 10);
    } while ((rest /= 10) > 0);
    records_append(lines, first, (size_t)(digits + sizeof digits - first));
}

static void add_key(struct records *lines, const char *key) {
    add_text(lines, "\"");
    add_text(lines, key);
    add_text(lines, "\":");
}

static void add_count(struct records *lines, const char *key, int64_t number) {
    add_key(lines, key);
    add_number(lines, number, ',');
}

static void add_flag(struct records *lines, const char *key, bool flag) {
    add_key(lines, key);
    add_text(lines, flag ? "true," : "false,");
}

/* Bytes that JSON would escape, and all beyond ASCII, are written as in a URL. */
static void add_word(struct records *lines, const char *key, const char *word) {
    add_key(lines, key);
    add_text(lines, "\"");
    for (; *word; word++) {
        char escape[4];
        bool is_plain = *word >= ' ' && *word <= '~' && !strchr("\"\\%+", *word);
        snprintf(escape, sizeof escape, is_plain ? "%c" : "%%%02x", (unsigned char)*word);
        add_text(lines, escape);
    }
    add_text(lines, "\",");
}

/* Each amount that is not 0, after its place. */
static void add_pairs(struct records *lines, const char *key, const int64_t *amounts, int count) {
    add_key(lines, key);
    add_text(lines, "\"");
    for (int place = 0; place < count; place++) {
        if (amounts[place] > 0) {
            add_number(lines, place, ' ');
            add_number(lines, amounts[place], ' ');
        }
    }
    add_text(lines, "\",");
}

static void end_line(struct records *lines) {
    lines->size -= !lines->broken;
    add_text(lines, "}\n");
}

/* The rows hold totals, and the file holds what each added. The last row is the present. */
static void add_rows(struct records *lines, const int64_t *rows, int count, const int64_t *present,
                     int columns, int times) {
    add_text(lines, "\"samples\":\"");
    for (int row = 0; row <= count; row++) {
        const int64_t *now = row < count ? rows + (ptrdiff_t)row * columns : present;
        for (int i = 0; i < columns; i++) {
            int64_t unit = i < times ? NS_PER_US : 1;
            int64_t before = row > 0 ? rows[(ptrdiff_t)(row - 1) * columns + i] : 0;
            add_number(lines, now[i] / unit - before / unit, ' ');
        }
    }
    add_text(lines, "\",");
}

static void add_ending(struct records *lines, const struct node_rank *rank) {
    const struct outcome *outcome = &rank->outcome;
    bool left_mpi_open = stopwatch_holders(stopwatch_load(&rank->record->span)) > 0;
    bool is_unknown = rank->has_outcome && !outcome->has_status;
    bool got_sigkill = WIFSIGNALED(outcome->status) && WTERMSIG(outcome->status) == SIGKILL;
    add_flag(lines, "failed", outcome->status != 0 || (is_unknown && left_mpi_open));
    add_flag(lines, "killed", !rank->has_outcome || (got_sigkill && !outcome->usage.memory_bytes));
    add_flag(lines, "status_unknown", is_unknown);
}

static void add_totals(const struct node *node, const struct node_rank *rank,
                       struct records *lines) {
    const struct rank_record *record = rank->record;
    const int64_t *counter = rank->counters.of;
    const struct findings *findings = &rank->findings;
    add_text(lines, "{");
    add_count(lines, "rank", rank->entry.rank);
    add_count(lines, "size", rank->entry.size);
    add_word(lines, "host", node->host);
    add_word(lines, "cores", rank->cores.size > 0 ? rank->cores.bytes + 1 : "");
    add_ending(lines, rank);
    add_count(lines, "doubts", record->doubts);
    add_count(lines, "elapsed_ns", counter[PRESENT]);
    add_count(lines, "span_ns", counter[SPAN]);
    add_count(lines, "mpi_ns", counter[MPI]);
    add_count(lines, "cpu_ns", larger(rank->outcome.usage.cpu_ns, counter[RUN]));
    add_count(lines, "memory_bytes",
              larger(rank->outcome.usage.memory_bytes, findings->largest_bytes));
    add_flag(lines, "lends", record->lending.thread);
    add_count(lines, "lent_ns", record->lending.lent_ns);
    add_count(lines, "borrowed_ns", record->lending.borrowed_ns);
}

void figures_add_rank(const struct node *node, const struct node_rank *rank, struct records *line) {
    add_totals(node, rank, line);
    end_line(line);
}

static void add_sampled_rank(const struct node *node, const struct node_rank *rank,
                             struct records *lines) {
    const struct findings *findings = &rank->findings;
    add_totals(node, rank, lines);
    add_word(lines, "cpus", rank->record->cpus);
    add_word(lines, "busiest", node->first.folder ? "" : findings->busiest.command);
    add_count(lines, "status", rank->outcome.status);
    add_flag(lines, "has_ended", rank->outcome.ended_ns);
    add_flag(lines, "was_told_to_end", rank->outcome.was_told_to_end);
    add_count(lines, "mpi_off_cpu_ns", rank->record->mpi_off_cpu_ns);
    add_count(lines, "threads", findings->working_threads);
    add_count(lines, "processes", findings->working_processes);
    add_flag(lines, "has_teams", rank->record->slots_used > 0);
    add_flag(lines, "lacks_library", findings->lacks_library);
    add_flag(lines, "uses_gpu", findings->uses_gpu);
    add_word(lines, "gpus", rank->entry.gpus);
    add_count(lines, "probed_ns", rank->probes.of[COUNTED]);
    add_count(lines, "probed_instructions", rank->probes.of[INSTRUCTIONS]);
    add_count(lines, "probed_cycles", rank->probes.of[CYCLES]);
    add_count(lines, "probed_cache_misses", rank->probes.of[CACHE_MISSES]);
    add_word(lines, "domains", rank->domains.size > 0 ? rank->domains.bytes + 1 : "");
    add_pairs(lines, "domain_bytes", findings->domains.in, MOST_DOMAINS);
    add_rows(lines, rank->rows->of, node->history.count, rank->counters.of, RANK_COUNTERS,
             FIRST_RANK_COUNT);
    end_line(lines);
}

static void add_glances(struct records *lines, const struct glances *glances) {
    add_count(lines, "glance_step_ns", glances->step_ns);
    add_count(lines, "first_glance", glances->first);
    add_text(lines, "\"glances\":\"");
    for (const struct glance *glance = glances->list; glance < glances->list + glances->count;
         glance++) {
        add_number(lines, glance->working, ' ');
        add_number(lines, glance->waiting, ' ');
        add_number(lines, glance->waiting_long, ' ');
    }
    add_text(lines, "\",");
}

static void add_gpu(const struct node *node, int place, struct records *lines) {
    const struct gpu *gpu = &node->gpus.list[place];
    add_text(lines, "{");
    add_count(lines, "gpu", gpu->identity.index);
    add_word(lines, "vendor", gpu->identity.vendor);
    add_word(lines, "address", gpu->identity.address);
    add_count(lines, "memory_bytes", gpu->most_bytes);
    add_count(lines, "microjoules", gpu->microjoules);
    add_count(lines, "energy_ns", gpu->energy_ns);
    add_word(lines, "columns", GPU_TIMES(AS_NAME));
    add_rows(lines, history_of_gpu(&node->history, place)->of, node->history.count,
             gpu_counters_of(gpu).of, GPU_COUNTERS, GPU_COUNTERS);
    end_line(lines);
}

static void add_sockets(const struct node *node, struct records *lines) {
    struct socket_totals totals = sockets_read(&node->socket_events);
    add_word(lines, "counters", counting_state(node));
    add_count(lines, "sockets_ns", totals.ns);
    add_count(lines, "microjoules", totals.microjoules);
    add_pairs(lines, "socket_bytes", totals.bytes, MOST_SOCKETS);
}

/* The holder has only the variables that client/profile.c lists. */
static void add_job(const struct node *node, struct records *lines) {
    static const char *const STORED[] = {"SLURM_", "FLUX_", JOB_VARIABLE, GIVEN_VARIABLE};
    long long limit = cgroup_memory_limit();
    add_text(lines, "{");
    add_word(lines, "job_of", node->first.launch);
    add_word(lines, "command", node->first.command ? *node->first.command : "");
    add_flag(lines, "is_quiet", node->first.duties & QUIETLY);
    add_count(lines, "memory_limit_bytes", limit < LLONG_MAX ? limit : 0);
    add_count(lines, "oom_kills", cgroup_oom_kills() - node->earlier_oom_kills);
    for (char **variable = environ; *variable; variable++) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*variable, "="), *variable);
        for (size_t i = 0; i < sizeof STORED / sizeof *STORED; i++) {
            if (strstr(name, STORED[i]) == name && strcmp(name, "SLURM_CONF") != 0) {
                add_word(lines, name, strchr(*variable, '=') + 1);
            }
        }
    }
    end_line(lines);
}

void figures_add_node(const struct node *node, struct records *lines) {
    const struct history *history = &node->history;
    if (!node->first.folder) {
        add_job(node, lines);
    }
    add_text(lines, "{");
    add_word(lines, "node", node->host);
    add_count(lines, "version", VERSION);
    add_word(lines, "launch", node->first.launch);
    add_count(lines, "ranks", node->count);
    add_count(lines, "cpus", idset_count(&node->cpus));
    add_count(lines, "held_cores", node->first.held_cores);
    add_sockets(node, lines);
    add_count(lines, "quota", node->quota < INT_MAX ? node->quota : 0);
    add_word(lines, "missing", node->missing.size > 0 ? node->missing.bytes : "");
    add_count(lines, "memory_bytes", node->memory_bytes);
    add_count(lines, "pace_ns", node->pace_ns);
    add_count(lines, "started_ns", history->started_ns);
    add_count(lines, "width_ns", history->width_ns);
    add_word(lines, "columns", NODE_TIMES(AS_NAME) NODE_COUNTS(AS_NAME));
    add_word(lines, "rank_columns", RANK_TIMES(AS_NAME) RANK_COUNTS(AS_NAME));
    add_rows(lines, (const int64_t *)history->rows, history->count, node->counters.of,
             NODE_COUNTERS, FIRST_NODE_COUNT);
    add_glances(lines, &history->glances);
    end_line(lines);
    for (int i = 0; i < node->count; i++) {
        add_sampled_rank(node, node->ranks[i], lines);
    }
    for (int i = 0; i < node->gpus.count; i++) {
        add_gpu(node, i, lines);
    }
}
