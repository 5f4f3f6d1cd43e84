#include "rank/sampler/gpus.h"

#include "client/descriptors.h"
#include "process/stat.h"
#include "rank/quick_clock.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { MOST_GPUS = 64 };

/* A launch that is over sooner never loads a driver's library. */
enum { FIRST_PAUSE_NS = 500000000 };

/* The drivers' own figures change about this often. A slow driver is asked less often. */
enum { LEAST_PAUSE_NS = 150000000, PAUSE_PER_COST = 500 };

struct gpus gpus_parse(const char *held) {
    struct gpus gpus = {.list = mmap(NULL, MOST_GPUS * sizeof *gpus.list, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    for (char *rest = (char *)held; gpus.list != MAP_FAILED && gpus.count < MOST_GPUS;) {
        struct gpu_identity *gpu = &gpus.list[gpus.count].identity;
        gpu->index = (int)strtol(rest, &rest, 10);
        gpu->tile = (int)strtol(rest, &rest, 10);
        int length = 0;
        if (sscanf(rest, "%7s %23s%n", gpu->vendor, gpu->address, &length) != 2) {
            break;
        }
        rest += length;
        gpus.count++;
    }
    return gpus;
}

void gpu_add(struct gpu *gpu, const struct gpu_reading *before, const struct gpu_reading *now,
             int64_t ns) {
    if (now->busy_percent >= 0) {
        gpu->busy_ns += ns / 100 * smaller(100, now->busy_percent);
        gpu->seen_ns += ns;
    } else if (before->idle_ms >= 0 && now->idle_ms >= before->idle_ms) {
        gpu->busy_ns += larger(0, ns - 1000000 * (now->idle_ms - before->idle_ms));
        gpu->seen_ns += ns;
    }
    gpu->most_bytes = larger(gpu->most_bytes, now->memory_bytes);
    if (before->microjoules >= 0 && now->microjoules >= before->microjoules) {
        gpu->microjoules += now->microjoules - before->microjoules;
        gpu->energy_ns += ns;
    } else if (now->microwatts >= 0) {
        gpu->microjoules += (int64_t)((double)now->microwatts * (double)ns / 1e9);
        gpu->energy_ns += ns;
    }
}

static void pause_for(int64_t ns) {
    nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
}

static _Noreturn void read_for_ever(const struct gpus *gpus) {
    static struct gpu_reading last[MOST_GPUS];
    static int64_t last_ns[MOST_GPUS];
    pause_for(FIRST_PAUSE_NS);
    bool has_nvidia = strcmp(gpus->list->identity.vendor, "NVIDIA") == 0;
    void *nvml = has_nvidia ? gpu_open_nvml("libnvidia-ml.so.1") : NULL;
    while (nvml || !has_nvidia) {
        clock_t cpu_before = clock();
        for (int i = 0; i < gpus->count; i++) {
            struct gpu_reading reading = gpu_read(&gpus->list[i].identity, nvml, "/sys");
            int64_t now_ns = kernel_ns();
            if (last_ns[i]) {
                gpu_add(&gpus->list[i], &last[i], &reading, now_ns - last_ns[i]);
            }
            last[i] = reading;
            last_ns[i] = now_ns;
        }
        int64_t cost_ns = (clock() - cpu_before) * (1000000000 / CLOCKS_PER_SEC);
        pause_for(larger(LEAST_PAUSE_NS, cost_ns * PAUSE_PER_COST));
    }
    _exit(0);
}

void gpus_start(struct gpus *gpus) {
    pid_t collector = getpid();
    gpus->reader = gpus->count > 0 ? fork() : -1;
    if (gpus->reader == 0) {
        descriptors_close_from(STDERR_FILENO + 1, sysconf(_SC_OPEN_MAX));
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != collector) {
            _exit(0);
        }
        read_for_ever(gpus);
    }
}

void gpus_stop(const struct gpus *gpus) {
    /* Children are not waited for here, so the number may be another's once this one has ended. */
    if (gpus->reader > 0 && process_stat_of(gpus->reader).parent == getpid()) {
        kill(gpus->reader, SIGKILL);
    }
}
