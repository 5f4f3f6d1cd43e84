/* The GPUs that a launch holds on this node. A process of its own reads them, because a driver can
 * hang, and NVML keeps it open. Nothing waits for that process, and it dies with the collector. */
#ifndef JBIND_GPUS_H
#define JBIND_GPUS_H

#include "rank/sampler/counters.h"
#include "rank/sampler/gpu_driver.h"

#include <sys/types.h>

/* It lies in memory that both processes share. Amounts are 0 where they are not known. */
struct gpu {
    struct gpu_identity identity;
    _Atomic int64_t seen_ns;
    _Atomic int64_t busy_ns;
    _Atomic int64_t most_bytes;
    _Atomic int64_t microjoules;
    _Atomic int64_t energy_ns;
};

static inline struct gpu_counters gpu_counters_of(const struct gpu *gpu) {
    return (struct gpu_counters){.of = {[GPU_SEEN] = gpu->seen_ns, [GPU_BUSY] = gpu->busy_ns}};
}

struct gpus {
    struct gpu *list;
    int count;
    pid_t reader;
};

/* `held` has each GPU's number, tile, vendor and PCI address, with spaces between. */
struct gpus gpus_parse(const char *held);

/* Call this before there are threads. */
void gpus_start(struct gpus *gpus);
void gpus_stop(const struct gpus *gpus);

/* Adds what happened in the `ns` between two readings. */
void gpu_add(struct gpu *gpu, const struct gpu_reading *before, const struct gpu_reading *now,
             int64_t ns);

#endif
