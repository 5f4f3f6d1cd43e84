#include "client/cgroup.h"

#include "client/records.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The whole file, or "". It lasts until `text` is used again. */
static const char *read_text(const char *directory, const char *name, struct records *text) {
    return records_load(text, "%s/%s", directory, name);
}

/* -1 where the file is missing or says that there is no limit. */
static long long number(const char *text) {
    return *text >= '0' && *text <= '9' ? strtoll(text, NULL, 10) : -1;
}

static long long number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

/* Cached files count as used, but the kernel drops them before it kills. */
static long long room_in(const char *cgroup, bool v1, struct records *text) {
    long long limit = number(read_text(cgroup, v1 ? "memory.limit_in_bytes" : "memory.max", text));
    long long used =
        number(read_text(cgroup, v1 ? "memory.usage_in_bytes" : "memory.current", text));
    if (limit < 0 || used < 0) {
        return LLONG_MAX;
    }
    const char *stat = read_text(cgroup, "memory.stat", text);
    long long files = number_after(stat, v1 ? "\ntotal_inactive_file " : "\ninactive_file ") +
                      number_after(stat, v1 ? "\ntotal_active_file " : "\nactive_file ");
    return limit - (used > files ? used - files : 0);
}

static long long quota_in(const char *cgroup, bool v1, struct records *text) {
    const char *quota = read_text(cgroup, v1 ? "cpu.cfs_quota_us" : "cpu.max", text);
    long long time = number(quota);
    if (time < 0) {
        return LLONG_MAX;
    }
    long long period =
        v1 ? number(read_text(cgroup, "cpu.cfs_period_us", text)) : number_after(quota, " ");
    return period > 0 ? time / period : LLONG_MAX;
}

/* It is negative, so that the least is the most. */
static long long minus_throttled_ns(const char *cgroup, bool v1, struct records *text) {
    const char *stat = read_text(cgroup, "cpu.stat", text);
    return v1 ? -number_after(stat, "throttled_time ")
              : -1000 * number_after(stat, "throttled_usec ");
}

static long long limit_of(const char *cgroup, bool v1, struct records *text) {
    long long limit = number(read_text(cgroup, v1 ? "memory.limit_in_bytes" : "memory.max", text));
    /* Version 1 writes no limit as a number just below the largest. */
    return limit < 0 || limit > LLONG_MAX / 2 ? LLONG_MAX : limit;
}

/* Version 1 counts a kill in its victim's cgroup alone. Version 2 counts it in all above that too,
 * where other jobs' are, so there only a cgroup with a limit counts. */
static long long minus_oom_kills(const char *cgroup, bool v1, struct records *text) {
    bool counts = v1 || limit_of(cgroup, v1, text) < LLONG_MAX;
    const char *events = read_text(cgroup, v1 ? "memory.oom_control" : "memory.events", text);
    return counts ? -number_after(events, "\noom_kill ") : 0;
}

/* In lines such as "3:cpu,cpuacct:/job", the path of the version 1 controller, or NULL. */
static const char *v1_path(const char *lines, const char *controller) {
    size_t length = strlen(controller);
    for (const char *at = lines; (at = strstr(at, controller)); at += length) {
        const char *colon = at + strcspn(at, ":\n");
        if (at > lines && (at[-1] == ':' || at[-1] == ',') &&
            (at[length] == ':' || at[length] == ',') && *colon == ':') {
            return colon + 1;
        }
    }
    return NULL;
}

static long long least(const char *root, const char *controller,
                       long long (*limit_in)(const char *, bool, struct records *)) {
    struct records text = {0};
    struct records cgroup = {0};
    const char *lines = read_text(root, "proc/self/cgroup", &text);
    const char *path = v1_path(lines, controller);
    bool v1 = path;
    long long smallest = LLONG_MAX;
    if (v1 || (path = strstr(lines, "0::/"))) {
        path += v1 ? 0 : strlen("0::");
        int length = (int)strcspn(path, "\n");
        length = length > 1 ? length : 0;
        records_addf(&cgroup, "%s/sys/fs/cgroup%s%s%.*s", root, v1 ? "/" : "", v1 ? controller : "",
                     length, path);
        char *end = cgroup.broken ? NULL : strchr(cgroup.bytes, '\0');
        for (char *below_mount = end ? end - length : NULL; end; end = strrchr(below_mount, '/')) {
            *end = '\0';
            long long limit = limit_in(cgroup.bytes, v1, &text);
            smallest = limit < smallest ? limit : smallest;
        }
    }
    records_free(&cgroup);
    records_free(&text);
    return smallest;
}

long long cgroup_memory_room_under(const char *root) {
    return least(root, "memory", room_in);
}

long long cgroup_cpu_quota_under(const char *root) {
    return least(root, "cpu", quota_in);
}

long long cgroup_throttled_ns(void) {
    long long negative = least("", "cpu", minus_throttled_ns);
    return negative < 0 ? -negative : 0;
}

long long cgroup_memory_limit(void) {
    return least("", "memory", limit_of);
}

long long cgroup_oom_kills(void) {
    long long negative = least("", "memory", minus_oom_kills);
    return negative < 0 ? -negative : 0;
}
