#include "rank/sampler/events.h"

#include "process/process.h"

#include <dirent.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>

enum { PROBE_NS = 200000, NOTABLE_TURNS_NS = 10000000 };

int event_open(uint32_t type, uint64_t config, pid_t process, int cpu) {
    struct perf_event_attr event = {.type = type,
                                    .size = PERF_ATTR_SIZE_VER0,
                                    .config = config,
                                    .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                   PERF_FORMAT_TOTAL_TIME_RUNNING,
                                    .disabled = true,
                                    .inherit = process >= 0,
                                    .exclude_kernel = process >= 0,
                                    .exclude_hv = process >= 0};
    return (int)syscall(SYS_perf_event_open, &event, process, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

void event_enable(int descriptor) {
    ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0);
}

struct event_reading event_read(int descriptor) {
    struct event_reading reading;
    bool is_whole = descriptor >= 0 && read(descriptor, &reading, sizeof reading) == sizeof reading;
    return is_whole ? reading : (struct event_reading){0};
}

struct core_events core_events_open(pid_t command) {
    static const uint64_t EVENTS[CORE_EVENTS] = {
        PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_CACHE_MISSES};
    struct core_events events = {0};
    for (int i = 0; i < CORE_EVENTS; i++) {
        events.descriptors[i] =
            events.refusal ? -1 : event_open(PERF_TYPE_HARDWARE, EVENTS[i], command, -1);
        events.refusal = i == 0 && events.descriptors[0] < 0 ? errno : events.refusal;
    }
    return events;
}

void core_events_enable(const struct core_events *events) {
    for (int i = 0; i < CORE_EVENTS; i++) {
        event_enable(events->descriptors[i]);
    }
}

void core_events_close(struct core_events *events) {
    for (int i = 0; i < CORE_EVENTS; i++) {
        close(events->descriptors[i]);
        events->descriptors[i] = -1;
    }
}

bool core_events_read(const struct core_events *events, struct rank_counters *counters) {
    bool had_them_alone = true;
    for (int i = 0; i < CORE_EVENTS; i++) {
        struct event_reading reading = event_read(events->descriptors[i]);
        counters->of[INSTRUCTIONS + i] = larger(counters->of[INSTRUCTIONS + i], reading.count);
        counters->of[COUNTED] = larger(counters->of[COUNTED], reading.running_ns);
        had_them_alone &= reading.enabled_ns - reading.running_ns < NOTABLE_TURNS_NS;
    }
    return had_them_alone;
}

/* It changes whenever a thread begins or ends a wait. It is 0 while one waits. */
static uint64_t working_state(const struct rank_record *record) {
    uint64_t span = stopwatch_load(&record->span);
    uint64_t state = stopwatch_load(&record->mpi);
    bool waits = stopwatch_holders(state) > 0 || (span && stopwatch_holders(span) == 0);
    for (int i = 0; i < record->slots_used && i < THREAD_SLOTS; i++) {
        uint64_t word = stopwatch_load(&record->slots[i].waiting);
        waits |= stopwatch_holders(word) > 0;
        state += word;
    }
    return waits || (!span && !record->slots_used) ? 0 : state + 1;
}

void core_events_probe(const struct core_events *events, const struct rank_record *record,
                       struct rank_counters *sum) {
    uint64_t state = events->descriptors[0] < 0 ? 0 : working_state(record);
    if (!state) {
        return;
    }
    struct rank_counters before = {0};
    struct rank_counters after = {0};
    core_events_read(events, &before);
    nanosleep(&(struct timespec){.tv_nsec = PROBE_NS}, NULL);
    core_events_read(events, &after);
    for (int i = 0; i < RANK_COUNTERS; i++) {
        after.of[i] += sum->of[i] - before.of[i];
    }
    *sum = working_state(record) == state ? after : *sum;
}

bool process_counts_events(pid_t process) {
    bool counts = process_is_named(process, "likwid-") || process_is_named(process, "perf\n");
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/fd", process);
    DIR *descriptors = counts ? NULL : opendir(path);
    for (const struct dirent *entry; descriptors && !counts && (entry = readdir(descriptors));) {
        char target[32] = "";
        counts = readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0 &&
                 (strstr(target, "[perf_event]") || strstr(target, "/dev/cpu/") == target);
    }
    if (descriptors) {
        closedir(descriptors);
    }
    return counts;
}
