#include "rank/sampler/gpu_driver.h"

#include "client/records.h"

#include <ctype.h>
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct gpu_reading UNKNOWN = {-1, -1, -1, -1, -1};

void *gpu_open_nvml(const char *library) {
    void *nvml = dlopen(library, RTLD_NOW);
    int (*start)(void) = nvml ? dlsym(nvml, "nvmlInit_v2") : NULL;
    return start && start() == 0 ? nvml : NULL;
}

/* All the functions used take one thing and fill another. An old driver may lack one. */
static bool ask_nvml(void *nvml, const char *name, const void *about, void *answer) {
    int (*function)(const void *, void *) = nvml ? dlsym(nvml, name) : NULL;
    return function && function(about, answer) == 0;
}

/* A GPU with MIG refuses its utilisation, and one before Volta its energy. */
static struct gpu_reading read_nvidia(const char *address, void *nvml) {
    struct gpu_reading reading = UNKNOWN;
    void *device = NULL;
    if (!ask_nvml(nvml, "nvmlDeviceGetHandleByPciBusId_v2", address, &device)) {
        return reading;
    }
    struct {
        unsigned gpu, memory;
    } percent;
    if (ask_nvml(nvml, "nvmlDeviceGetUtilizationRates", device, &percent)) {
        reading.busy_percent = percent.gpu;
    }
    struct {
        int64_t total, free, used;
    } bytes;
    if (ask_nvml(nvml, "nvmlDeviceGetMemoryInfo", device, &bytes)) {
        reading.memory_bytes = bytes.used;
    }
    int64_t millijoules = 0;
    unsigned milliwatts = 0;
    if (ask_nvml(nvml, "nvmlDeviceGetTotalEnergyConsumption", device, &millijoules)) {
        reading.microjoules = 1000 * millijoules;
    } else if (ask_nvml(nvml, "nvmlDeviceGetPowerUsage", device, &milliwatts)) {
        reading.microwatts = 1000LL * milliwatts;
    }
    return reading;
}

/* The number in the first of the device's files that the pattern finds, or -1. */
static int64_t number_of(const struct gpu_identity *gpu, const char *sys, const char *files) {
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/bus/pci/devices/%s/%s", sys, gpu->address, files);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    struct records text = {0};
    const char *digits = found.gl_pathc > 0 ? records_load(&text, "%s", found.gl_pathv[0]) : "";
    int64_t number = isdigit((unsigned char)*digits) ? strtoll(digits, NULL, 10) : -1;
    records_free(&text);
    globfree(&found);
    return number;
}

struct gpu_reading gpu_read(const struct gpu_identity *gpu, void *nvml, const char *sys) {
    if (strcmp(gpu->vendor, "NVIDIA") == 0) {
        return read_nvidia(gpu->address, nvml);
    }
    struct gpu_reading reading = UNKNOWN;
    reading.microjoules = number_of(gpu, sys, "hwmon/hwmon*/energy1_input");
    if (strcmp(gpu->vendor, "AMD") == 0) {
        reading.busy_percent = number_of(gpu, sys, "gpu_busy_percent");
        reading.memory_bytes = number_of(gpu, sys, "mem_info_vram_used");
        reading.microwatts = number_of(gpu, sys, "hwmon/hwmon*/power1_{average,input}");
    } else {
        /* Intel's drivers, xe and i915, tell only for how long a tile has slept. */
        char files[128];
        int tile = gpu->tile < 0 ? 0 : gpu->tile;
        snprintf(files, sizeof files,
                 "{tile%d/gt*/gtidle/idle_residency_ms,drm/card*/gt/gt%d/rc6_residency_ms}", tile,
                 tile);
        reading.idle_ms = number_of(gpu, sys, files);
    }
    return reading;
}
