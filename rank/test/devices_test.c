/* Sockets and GPUs, over the files that rank/test/devices lays out. */
#include "rank/sampler/events.h"
#include "rank/sampler/gpus.h"
#include "rank/sampler/sockets.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const int64_t SECOND = 1000000000;
static const int64_t COUNT = 1LL << 32;
static char opened[1024];

/* These stand in for the kernel. A socket's event needs a CPU, and source 99 is gone. */
int event_open(uint32_t type, uint64_t config, pid_t process, int cpu) {
    size_t length = strlen(opened);
    snprintf(opened + length, sizeof opened - length, "%u/%llx@%d ", type,
             (unsigned long long)config, cpu);
    return process >= 0 || cpu < 0 || type == 99 ? -1 : open("/dev/null", O_RDONLY);
}

void event_enable(int descriptor) {
    (void)descriptor;
}

/* Each event has had its counter for half of the time. */
struct event_reading event_read(int descriptor) {
    return descriptor < 0 ? (struct event_reading){0}
                          : (struct event_reading){COUNT / 2, 2 * SECOND, SECOND};
}

static struct socket_totals totals_on(const char *machine) {
    struct records events = {0};
    *opened = '\0';
    sockets_open(&events, machine);
    struct socket_totals totals = sockets_read(&events);
    sockets_close(&events);
    return totals;
}

static void check_sockets(void) {
    struct socket_totals intel = totals_on("intel");
    assert(intel.bytes[0] == COUNT * 4 * 64 && intel.bytes[1] == intel.bytes[0]);
    assert(intel.microjoules == 4000000 && intel.ns == 2 * SECOND);
    assert(strstr(opened, "20/c00000f05@0 20/c00000f05@56 ") && !strstr(opened, "22/"));

    struct socket_totals amd = totals_on("amd");
    assert(amd.bytes[1] == 64 * COUNT && amd.microjoules == 2000000 && strstr(opened, "40/a@0"));

    struct socket_totals refusing = totals_on("refusing");
    assert(refusing.bytes[0] == 0 && refusing.microjoules == 4000000);
    assert(totals_on("gpus").ns == 0);
}

static void check_sysfs_gpus(void) {
    struct gpus gpus = gpus_parse("0 -1 AMD amd 3 1 INTEL xe 4 -1 INTEL i915 5 -1 AMD gone");
    assert(gpus.count == 4);
    struct gpu *amd = &gpus.list[0];
    struct gpu_reading reading = gpu_read(&amd->identity, NULL, "gpus");
    gpu_add(amd, &reading, &reading, 2 * SECOND);
    assert(amd->busy_ns == 800000000 && amd->most_bytes == 5000 && amd->microjoules == 180000000);

    struct gpu *xe = &gpus.list[1];
    reading = gpu_read(&xe->identity, NULL, "gpus");
    gpu_add(xe, &(struct gpu_reading){.idle_ms = 450, .microjoules = 23456}, &reading, SECOND);
    assert(xe->busy_ns == 750000000 && xe->most_bytes == 0 && xe->microjoules == 100000);
    assert(gpu_read(&gpus.list[2].identity, NULL, "gpus").idle_ms == 800);

    struct gpu *gone = &gpus.list[3];
    reading = gpu_read(&gone->identity, NULL, "gpus");
    gpu_add(gone, &reading, &reading, SECOND);
    assert(gone->seen_ns == 0 && gone->energy_ns == 0);
}

static struct gpu_reading last_gpu_of(const char *library) {
    struct gpu_identity gpu = {.vendor = "NVIDIA", .address = "0000:81:00.0"};
    return gpu_read(&gpu, gpu_open_nvml(library), "");
}

static void check_nvml(void) {
    struct gpu_reading sound = last_gpu_of("./SOUND.so");
    assert(sound.busy_percent >= 0 && sound.memory_bytes >= 512 << 20 && sound.microjoules > 0);
    struct gpu_reading old = last_gpu_of("./BEFORE_VOLTA.so");
    assert(old.microjoules == -1 && old.microwatts == 100000000);
    assert(last_gpu_of("./MIG.so").busy_percent == -1);
    assert(last_gpu_of("./LAST_GPU_LOST.so").memory_bytes == -1);
    assert(!gpu_open_nvml("./NO_DRIVER.so") && !gpu_open_nvml("./absent.so"));
}

int main(void) {
    check_sockets();
    check_sysfs_gpus();
    check_nvml();
    puts("devices: passed");
    return 0;
}
