#include "rank/place.h"

#include <stdlib.h>

void place_add_cores(const struct idset *cpus, struct records *list) {
    struct records text = {0};
    struct idset cores = {0};
    for (int cpu = 0; cpu < IDSET_IDS; cpu++) {
        if (idset_has(cpus, cpu)) {
            const char *siblings = records_load(
                &text, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
            long first = *siblings ? strtol(siblings, NULL, 10) : cpu;
            idset_add(&cores, first >= 0 && first < cpu ? (int)first : cpu);
        }
    }
    idset_record(&cores, "", list);
    records_free(&text);
}

void place_add_domains(const struct idset *cpus, const char *mems, struct records *list) {
    struct records text = {0};
    struct idset domains = {0};
    idset_parse(mems, &domains);
    struct idset candidates = {0};
    idset_load(&candidates, records_load(&text, "/sys/devices/system/node/has_cpu"));
    for (int domain = 0; domain < IDSET_IDS; domain++) {
        if (idset_has(&candidates, domain)) {
            struct idset its = {0};
            idset_load(&its,
                       records_load(&text, "/sys/devices/system/node/node%d/cpulist", domain));
            if (idset_count_common(&its, cpus) > 0) {
                idset_add(&domains, domain);
            }
        }
    }
    idset_record(&domains, "", list);
    records_free(&text);
}
