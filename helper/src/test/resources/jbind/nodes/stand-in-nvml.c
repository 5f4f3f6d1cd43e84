/* Stands in for libnvidia-ml.so.1 on a node of four GPUs, where NVLink joins 0 to 2 and 1 to 3.
 * The structure and the refusals are those of NVIDIA's NVML reference. A GPU is as busy as
 * the number in /tmp/stand-in-gpu-N says, then holds 2 GiB more, and always takes 100 W. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SOUND, NO_DRIVER, HANGS, LAST_GPU_LOST, LAST_GPU_HIDDEN, NO_NVLINK, MIG, BEFORE_VOLTA };
#ifndef FAULT
#define FAULT SOUND
#endif

enum {
    SUCCESS = 0,
    UNINITIALIZED = 1,
    INVALID_ARGUMENT = 2,
    NOT_SUPPORTED = 3,
    NO_PERMISSION = 4,
    NOT_FOUND = 6,
    DRIVER_NOT_LOADED = 9,
    GPU_IS_LOST = 15
};
enum { GPUS = 4, MAX_LINKS = 18, BUILT_LINKS = 12, ACTIVE_LINKS = 8 };

struct pci_info {
    char legacy_bus_id[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char bus_id[32];
};

static const unsigned BUSES[GPUS] = {0x21, 0x41, 0x61, 0x81};
static const int fault = FAULT;
static int users;

int nvmlInit_v2(void) {
    if (fault == HANGS) {
        pause();
    }
    if (fault == NO_DRIVER) {
        return DRIVER_NOT_LOADED;
    }
    users++;
    return SUCCESS;
}

int nvmlShutdown(void) {
    if (users == 0) {
        return UNINITIALIZED;
    }
    users--;
    return SUCCESS;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *bus_id, const unsigned **handle) {
    if (users == 0 || !bus_id || !handle) {
        return users == 0 ? UNINITIALIZED : INVALID_ARGUMENT;
    }
    for (int gpu = 0; gpu < GPUS; gpu++) {
        char own[16];
        snprintf(own, sizeof own, "0000:%02x:00.0", BUSES[gpu]);
        if (strcmp(own, bus_id) != 0) {
            continue;
        }
        if (gpu == GPUS - 1 && (fault == LAST_GPU_LOST || fault == LAST_GPU_HIDDEN)) {
            return fault == LAST_GPU_LOST ? GPU_IS_LOST : NO_PERMISSION;
        }
        *handle = &BUSES[gpu];
        return SUCCESS;
    }
    return NOT_FOUND;
}

static int refusal(const unsigned *handle, unsigned link, const void *result) {
    if (users == 0) {
        return UNINITIALIZED;
    }
    if (!handle || !result || link >= MAX_LINKS) {
        return INVALID_ARGUMENT;
    }
    return fault == NO_NVLINK || link >= BUILT_LINKS ? NOT_SUPPORTED : SUCCESS;
}

int nvmlDeviceGetNvLinkState(const unsigned *handle, unsigned link, int *active) {
    int status = refusal(handle, link, active);
    if (status == SUCCESS) {
        *active = link < ACTIVE_LINKS;
    }
    return status;
}

int nvmlDeviceGetNvLinkRemotePciInfo_v2(const unsigned *handle, unsigned link,
                                        struct pci_info *pci) {
    int status = refusal(handle, link, pci);
    if (status == SUCCESS) {
        *pci = (struct pci_info){.bus = BUSES[(handle - BUSES) ^ 2]};
        snprintf(pci->bus_id, sizeof pci->bus_id, "00000000:%02X:00.0", pci->bus);
    }
    return status;
}

static int refusal_of(const unsigned *handle, const void *result) {
    return users == 0 ? UNINITIALIZED : !handle || !result ? INVALID_ARGUMENT : SUCCESS;
}

static unsigned percent_of(const unsigned *handle) {
    char text[32];
    snprintf(text, sizeof text, "/tmp/stand-in-gpu-%d", (int)(handle - BUSES));
    FILE *file = fopen(text, "r");
    unsigned percent =
        file && fgets(text, sizeof text, file) ? (unsigned)strtoul(text, NULL, 10) : 0;
    if (file) {
        fclose(file);
    }
    return percent;
}

int nvmlDeviceGetUtilizationRates(const unsigned *handle, unsigned percents[2]) {
    int status = fault == MIG ? NOT_SUPPORTED : refusal_of(handle, percents);
    if (status == SUCCESS) {
        percents[0] = percent_of(handle);
        percents[1] = 0;
    }
    return status;
}

/* What is used includes what the driver has reserved. */
int nvmlDeviceGetMemoryInfo(const unsigned *handle, unsigned long long bytes[3]) {
    int status = refusal_of(handle, bytes);
    if (status == SUCCESS) {
        bytes[0] = 80ULL << 30;
        bytes[2] = (512ULL << 20) + (percent_of(handle) ? 2ULL << 30 : 0);
        bytes[1] = bytes[0] - bytes[2];
    }
    return status;
}

int nvmlDeviceGetTotalEnergyConsumption(const unsigned *handle, unsigned long long *millijoules) {
    int status = fault == BEFORE_VOLTA ? NOT_SUPPORTED : refusal_of(handle, millijoules);
    struct timespec now;
    if (status == SUCCESS && clock_gettime(CLOCK_BOOTTIME, &now) == 0) {
        *millijoules = 100 * (now.tv_sec * 1000ULL + now.tv_nsec / 1000000);
    }
    return status;
}

int nvmlDeviceGetPowerUsage(const unsigned *handle, unsigned *milliwatts) {
    int status = refusal_of(handle, milliwatts);
    if (status == SUCCESS) {
        *milliwatts = 100000;
    }
    return status;
}
