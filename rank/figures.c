#include "rank/figures.h"

#include "rank/quick_clock.h"

#include <stdio.h>
#include <stdlib.h>

void figures_add_cores(const struct idset *cpus, struct records *text) {
    struct idset cores = {0};
    for (int cpu = 0; cpu < IDSET_IDS; cpu++) {
        if (idset_has(cpus, cpu)) {
            char line[96];
            snprintf(line, sizeof line,
                     "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
            FILE *file = fopen(line, "re");
            long first = file && fgets(line, sizeof line, file) ? strtol(line, NULL, 10) : cpu;
            idset_add(&cores, first >= 0 && first < cpu ? (int)first : cpu);
            if (file) {
                fclose(file);
            }
        }
    }
    idset_record(&cores, "", text);
}

void figures_add_line(const struct figures *rank, const char *host, struct records *lines) {
    const struct rank_record *record = rank->record;
    const struct usage *usage = &rank->outcome.usage;
    uint64_t span = stopwatch_load(&record->span);
    uint64_t mpi = stopwatch_load(&record->mpi);
    int64_t end_ns = rank->outcome.ended_ns ? rank->outcome.ended_ns : kernel_ns();
    records_addf(lines,
                 "{\"rank\":%d,\"size\":%d,\"host\":\"%s\",\"cores\":\"%s\",\"failed\":%s,"
                 "\"killed\":%s,\"doubts\":%u,\"elapsed_ns\":%lld,\"span_ns\":%lld,"
                 "\"mpi_ns\":%lld,\"cpu_ns\":%lld,\"memory_bytes\":%lld,\"lends\":%s,"
                 "\"lent_ns\":%lld,\"borrowed_ns\":%lld}\n",
                 record->rank, record->size, host, rank->cores.broken ? "" : rank->cores.bytes + 1,
                 rank->outcome.status ? "true" : "false", rank->has_outcome ? "false" : "true",
                 record->doubts, (long long)(end_ns - record->started_ns),
                 (long long)stopwatch_ns(span, end_ns), (long long)stopwatch_ns(mpi, end_ns),
                 (long long)usage->cpu_ns, (long long)usage->memory_bytes,
                 record->lending.thread ? "true" : "false", (long long)record->lending.lent_ns,
                 (long long)record->lending.borrowed_ns);
    lines->size -= !lines->broken;
}
