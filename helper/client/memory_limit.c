#include "memory_limit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool file_below(const char *path, unsigned long long bytes) {
    char text[32] = "";
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    char *end = fgets(text, sizeof text, file);
    fclose(file);
    return end && strtoull(text, &end, 10) < bytes && end != text;
}

static bool any_above(const char *mount, char *cgroup, const char *file, unsigned long long bytes) {
    for (char *end = cgroup + strcspn(cgroup, "\n"); end; end = strrchr(cgroup, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", mount, cgroup, file);
        if (file_below(path, bytes)) {
            return true;
        }
    }
    return false;
}

bool memory_limit_below(unsigned long long bytes) {
    FILE *cgroups = fopen("/proc/self/cgroup", "re");
    if (!cgroups) {
        return false;
    }
    bool below = false;
    for (char line[PATH_MAX]; !below && fgets(line, sizeof line, cgroups);) {
        char *version1 = strstr(line, ":memory:");
        if (version1) {
            below = any_above("/sys/fs/cgroup/memory", version1 + strlen(":memory:"),
                              "memory.limit_in_bytes", bytes);
        } else if (strncmp(line, "0::", 3) == 0) {
            below = any_above("/sys/fs/cgroup", line + 3, "memory.max", bytes);
        }
    }
    fclose(cgroups);
    return below;
}
