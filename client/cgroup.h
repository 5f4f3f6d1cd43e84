/* The limits of this process's cgroup and of those above it, in either version of cgroups. */
#ifndef JBIND_CGROUP_H
#define JBIND_CGROUP_H

/* These look for /proc and /sys under `root`. */
long long cgroup_memory_room_under(const char *root);
long long cgroup_cpu_quota_under(const char *root);

/* The bytes that can still be taken before the kernel kills something, or LLONG_MAX. */
static inline long long cgroup_memory_room(void) {
    return cgroup_memory_room_under("");
}

/* The whole CPUs that the quota allows, or LLONG_MAX. */
static inline long long cgroup_cpu_quota(void) {
    return cgroup_cpu_quota_under("");
}

/* For how long a quota has kept CPUs from this process and its like, added over the CPUs. */
long long cgroup_throttled_ns(void);

/* In bytes, or LLONG_MAX. */
long long cgroup_memory_limit(void);

/* How many processes the kernel has killed for that limit. */
long long cgroup_oom_kills(void);

#endif
