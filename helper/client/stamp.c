#include "stamp.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_contents(struct records *key, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        records_read(key, fd);
        close(fd);
    }
    records_append(key, "", 1);
}

void stamp_add_file(struct records *key, const char *path) {
    struct stat file = {0};
    stat(path, &file);
    records_addf(key, "file=%llu %lld %lld.%ld", (unsigned long long)file.st_ino,
                 (long long)file.st_size, (long long)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

void stamp_add(struct records *key, const char *prefix) {
    add_contents(key, "/proc/sys/kernel/random/boot_id");
    add_contents(key, "/sys/devices/system/cpu/online");
    add_contents(key, "/sys/devices/system/node/has_memory");
    /* Counts AMD repartitionings. NVIDIA's MIG changes the names in the request instead. */
    add_contents(key, "/sys/class/kfd/kfd/topology/generation_id");
    records_addf(key, "nvidia=%d", access("/proc/driver/nvidia/gpus", F_OK));
    stamp_add_file(key, "/etc/jbind");
    stamp_add_file(key, "/etc/jbind/jbind.yaml");
    char jar[PATH_MAX + 32];
    snprintf(jar, sizeof jar, "%s/lib/jbind/jbind.jar", prefix);
    stamp_add_file(key, jar);
}
