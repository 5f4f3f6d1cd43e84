/* Sets of CPUs or NUMA nodes, as the kernel's masks and as its lists: 0-3,8. */
#ifndef JBIND_IDSET_H
#define JBIND_IDSET_H

#include "client/records.h"

#include <sys/types.h>

enum { IDSET_IDS = 16384, IDSET_WORD_BITS = 8 * sizeof(unsigned long) };

struct idset {
    unsigned long words[IDSET_IDS / IDSET_WORD_BITS];
};

void idset_add(struct idset *set, int id);
bool idset_has(const struct idset *set, int id);
bool idset_includes(const struct idset *set, const struct idset *part);
void idset_unite(struct idset *set, const struct idset *more);
int idset_count_common(const struct idset *one, const struct idset *other);
int idset_count(const struct idset *set);

/* False unless `list` is an ascending list with a member. With no `set`, it is only checked. */
bool idset_parse(const char *list, struct idset *set);

/* The same for the text of a file, which ends with a line end. */
bool idset_load(struct idset *set, const char *text);

void idset_record(const struct idset *set, const char *key, struct records *list);

/* The affinity of a process; 0 is this one. */
bool affinity_get(pid_t pid, struct idset *cpus);
bool affinity_set(const struct idset *cpus);

/* Cuts `cpus` down to what this process's cgroup allows, by asking for them and seeing. */
bool affinity_within_cgroup(struct idset *cpus);

#endif
