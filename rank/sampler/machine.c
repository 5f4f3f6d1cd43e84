#include "rank/sampler/machine.h"

#include "client/cgroup.h"
#include "rank/quick_clock.h"

#include <unistd.h>

bool machine_has_new_tasks(struct machine *machine, struct records *text) {
    const char *last = strrchr(records_load(text, "/proc/loadavg"), ' ');
    long before = machine->last_process;
    machine->last_process = last ? strtol(last, NULL, 10) : 0;
    return !last || machine->last_process != before;
}

static void add_cpu_times(const char *stat, const struct idset *cpus, int64_t *total) {
    /* These are the places of the numbers on a CPU's line. */
    enum { SYSTEM_TIME = 3, IDLE = 4, IOWAIT = 5, STEAL = 8 };
    for (char *line = (char *)stat; (line = strstr(line, "\ncpu"));) {
        long cpu = strtol(line + strlen("\ncpu"), &line, 10);
        bool is_own = cpu < IDSET_IDS && idset_has(cpus, (int)cpu);
        for (int field = 1; field <= STEAL; field++) {
            int64_t ns = strtoll(line, &line, 10) * NS_PER_TICK;
            total[CPUS_IDLE] += is_own && (field == IDLE || field == IOWAIT) ? ns : 0;
            total[STOLEN] += is_own && field == STEAL ? ns : 0;
            total[OTHER_CPUS_BUSY] += !is_own && field <= SYSTEM_TIME ? ns : 0;
        }
    }
}

/* Each step needs the one before, so the time follows the clock rate. The best of a few tries has
 * met no interrupt. */
static int64_t time_fixed_loop(void) {
    enum { TRIES = 3, STEPS = 2000 };
    int64_t best = INT64_MAX;
    for (int try = 0; try < TRIES; try++) {
        int64_t start = kernel_ns();
        uint64_t number = (uint64_t)start;
        for (int step = 0; step < STEPS; step++) {
            number *= number;
            __asm__ volatile("" : "+r"(number));
        }
        best = smaller(best, kernel_ns() - start);
    }
    return best;
}

void machine_read(struct machine *machine, const struct idset *cpus, struct records *text) {
    struct node_counters totals = {.of[THROTTLED] = cgroup_throttled_ns()};
    add_cpu_times(records_load(text, "/proc/stat"), cpus, totals.of);
    /* Pages that were read back after they had been thrown out. Linux 5.9 split that counter. */
    const char *pages = records_load(text, "/proc/vmstat");
    totals.of[REFAULTS] = number_after(pages, "\nworkingset_refault ") +
                          number_after(pages, "\nworkingset_refault_file ") +
                          number_after(pages, "\npswpin ");
    for (int i = 0; machine->cpu_count == idset_count(cpus) && i < NODE_COUNTERS; i++) {
        machine->counters.of[i] += larger(0, totals.of[i] - machine->totals.of[i]);
    }
    machine->totals = totals;
    machine->cpu_count = idset_count(cpus);
    machine->pace_ns += time_fixed_loop();
    machine->paces++;
}

void machine_add_missing(struct records *names) {
    /* Each is there if its file has the text. A kernel can also show a schedstat of zeros. */
    static const char *const SOURCES[][3] = {{"schedstat ", "/proc/thread-self/schedstat", " "},
                                             {"io ", "/proc/self/io", "rchar"},
                                             {"stat ", "/proc/stat", "\ncpu"},
                                             {"vmstat ", "/proc/vmstat", "workingset_refault"},
                                             {"smaps_rollup ", "/proc/self/smaps_rollup", "Pss"}};
    struct records text = {0};
    for (size_t i = 0; i < sizeof SOURCES / sizeof *SOURCES; i++) {
        const char *found = records_load(&text, "%s", SOURCES[i][1]);
        if (!strstr(found, SOURCES[i][2]) || strcmp(found, "0 0 0\n") == 0) {
            records_append(names, SOURCES[i][0], strlen(SOURCES[i][0]));
        }
    }
    if (access("/proc/thread-self/children", F_OK) != 0) {
        records_append(names, "children ", strlen("children "));
    }
    records_append(names, "", 1);
    records_free(&text);
}
