/* Reading one GPU without privilege: NVIDIA's through NVML, and AMD's and Intel's through sysfs. */
#ifndef JBIND_GPU_DRIVER_H
#define JBIND_GPU_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

struct gpu_identity {
    int index;
    /* Its number on its card, or -1. */
    int tile;
    char vendor[8];
    char address[24];
};

/* Each is -1 where the driver does not tell. */
struct gpu_reading {
    int64_t busy_percent;
    int64_t memory_bytes;
    int64_t microwatts;
    /* These two are totals. */
    int64_t idle_ms;
    int64_t microjoules;
};

/* This can take seconds, or hang. Returns NULL if the library or its driver is missing. */
void *gpu_open_nvml(const char *library);

/* `sys` is where sysfs lies. */
struct gpu_reading gpu_read(const struct gpu_identity *gpu, void *nvml, const char *sys);

#endif
