#include "client/idset.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void idset_add(struct idset *set, int id) {
    set->words[id / IDSET_WORD_BITS] |= 1UL << (id % IDSET_WORD_BITS);
}

bool idset_has(const struct idset *set, int id) {
    return id < IDSET_IDS && (set->words[id / IDSET_WORD_BITS] >> (id % IDSET_WORD_BITS) & 1);
}

bool idset_includes(const struct idset *set, const struct idset *part) {
    unsigned long outside = 0;
    for (size_t word = 0; word < IDSET_IDS / IDSET_WORD_BITS; word++) {
        outside |= part->words[word] & ~set->words[word];
    }
    return !outside;
}

void idset_unite(struct idset *set, const struct idset *more) {
    for (size_t word = 0; word < IDSET_IDS / IDSET_WORD_BITS; word++) {
        set->words[word] |= more->words[word];
    }
}

int idset_count_common(const struct idset *one, const struct idset *other) {
    int count = 0;
    for (size_t word = 0; word < IDSET_IDS / IDSET_WORD_BITS; word++) {
        unsigned long common = one->words[word] & other->words[word];
        count += common ? __builtin_popcountl(common) : 0;
    }
    return count;
}

int idset_count(const struct idset *set) {
    return CPU_COUNT_S(sizeof *set, (const cpu_set_t *)set);
}

/* Returns IDSET_IDS for anything but a number below that. */
static int read_id(const char **text) {
    int id = **text >= '0' && **text <= '9' ? 0 : IDSET_IDS;
    for (; id < IDSET_IDS && **text >= '0' && **text <= '9'; ++*text) {
        id = id * 10 + (**text - '0');
    }
    return id < IDSET_IDS ? id : IDSET_IDS;
}

bool idset_parse(const char *list, struct idset *set) {
    if (set) {
        memset(set, 0, sizeof *set);
    }
    for (int lowest = 0;; list++) {
        int first = read_id(&list);
        int last = first;
        if (*list == '-') {
            list++;
            last = read_id(&list);
        }
        if (first < lowest || last < first || last == IDSET_IDS) {
            return false;
        }
        for (int id = first; set && id <= last; id++) {
            idset_add(set, id);
        }
        if (*list != ',') {
            return *list == '\0';
        }
        lowest = last + 1;
    }
}

bool idset_load(struct idset *set, const char *text) {
    char *list = strndup(text, strcspn(text, "\n"));
    bool is_list = list && idset_parse(list, set);
    free(list);
    return is_list;
}

void idset_record(const struct idset *set, const char *key, struct records *list) {
    records_append(list, key, strlen(key));
    records_append(list, "=", 1);
    const char *comma = "";
    for (int id = 0; id < IDSET_IDS; id++) {
        if (!set->words[id / IDSET_WORD_BITS]) {
            id += IDSET_WORD_BITS - 1 - id % IDSET_WORD_BITS;
        } else if (idset_has(set, id)) {
            int first = id;
            while (idset_has(set, id + 1)) {
                id++;
            }
            char span[32];
            int length = id > first ? snprintf(span, sizeof span, "%s%d-%d", comma, first, id)
                                    : snprintf(span, sizeof span, "%s%d", comma, id);
            records_append(list, span, (size_t)length);
            comma = ",";
        }
    }
    records_append(list, "", 1);
}

bool affinity_get(pid_t pid, struct idset *cpus) {
    return sched_getaffinity(pid, sizeof *cpus, (cpu_set_t *)cpus) == 0;
}

bool affinity_set(const struct idset *cpus) {
    return sched_setaffinity(0, sizeof *cpus, (const cpu_set_t *)cpus) == 0;
}

bool affinity_within_cgroup(struct idset *cpus) {
    struct idset own;
    if (!affinity_get(0, &own)) {
        return false;
    }
    if (memcmp(&own, cpus, sizeof own) == 0) {
        return true;
    }
    bool found = affinity_set(cpus) && affinity_get(0, cpus);
    return affinity_set(&own) && found;
}
