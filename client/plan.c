#include "client/plan.h"

#include "client/idset.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's numbers; older headers lack the last. */
enum policy { NO_POLICY, PREFERRED = 1, BIND = 2, INTERLEAVE = 3, PREFERRED_MANY = 5 };

enum { NAME_MOST_BYTES = 64, NUMBER_MOST = 1 << 24 };

/* -1 unless the text is a number. */
static int number(const char *text) {
    int value = *text ? 0 : -1;
    for (; *text && value >= 0; text++) {
        value = *text >= '0' && *text <= '9' && value < NUMBER_MOST ? value * 10 + *text - '0' : -1;
    }
    return value;
}

/* 0 unless the text starts with a variable's name, followed by `end`. */
static size_t name_length(const char *text, char end) {
    size_t length = 0;
    while ((text[length] >= 'A' && text[length] <= 'Z') || text[length] == '_' ||
           (text[length] >= 'a' && text[length] <= 'z') ||
           (text[length] >= '0' && text[length] <= '9')) {
        length++;
    }
    return text[length] == end && length < NAME_MOST_BYTES ? length : 0;
}

static enum policy read_policy(const char *text, struct idset *mems) {
    const char *list = strchr(text, ':');
    if (!list || !idset_parse(list + 1, mems)) {
        return NO_POLICY;
    }
    size_t length = (size_t)(list - text) + 1;
    return strncmp(text, "bind:", length) == 0         ? BIND
           : strncmp(text, "interleave:", length) == 0 ? INTERLEAVE
           : strncmp(text, "preferred:", length) == 0  ? PREFERRED
                                                       : NO_POLICY;
}

static bool makes_sense(const char *record, int *ranks) {
    const char *value = strchr(record, '=');
    if (!value) {
        return false;
    }
    value++;
    if (record_value(record, "set")) {
        return name_length(value, '=') > 0;
    }
    if (record_value(record, "rank")) {
        return number(value) == (*ranks)++;
    }
    if (record_value(record, "cpus")) {
        return idset_parse(value, NULL);
    }
    if (record_value(record, "unset")) {
        return name_length(value, '\0') > 0;
    }
    if (record_value(record, "memory")) {
        return read_policy(value, NULL) != NO_POLICY;
    }
    if (record_value(record, "exit")) {
        return number(value) >= 0 && number(value) <= 255;
    }
    if (record_value(record, "command")) {
        return number(value) >= 0;
    }
    return record_value(record, "say") || record_value(record, "say-first") ||
           record_value(record, "say-node") || record_value(record, "word") ||
           record_value(record, "snapshot") || record_value(record, "profile") ||
           record_value(record, "lend") || record_value(record, "quiet") ||
           record_value(record, "no-library") || record_value(record, "end");
}

bool plan_is_whole(const struct records *plan) {
    static const char END[] = "\0end=";
    return !plan->broken && plan->size >= sizeof END &&
           memcmp(plan->bytes + plan->size - sizeof END, END, sizeof END) == 0;
}

int plan_check(const struct records *plan) {
    if (plan->broken || plan->size == 0 || plan->bytes[plan->size - 1] != '\0') {
        return PLAN_MALFORMED;
    }
    int ranks = 0;
    const char *last = "";
    EACH_RECORD (record, plan) {
        if (!makes_sense(record, &ranks)) {
            return PLAN_MALFORMED;
        }
        last = record;
    }
    return strcmp(last, "end=") == 0 ? ranks : PLAN_MALFORMED;
}

/* The next record, or NULL where a rank's records start. Those for all ranks come first. */
static const char *next_common(const struct records *plan, const char *record) {
    record = records_next(plan, record);
    return record && record_value(record, "rank") ? NULL : record;
}

/* Finds the record that starts this rank's own, which next_common then steps through. */
static const char *start_of(const struct records *plan, int rank) {
    char wanted[32] = "";
    int length = snprintf(wanted + 1, sizeof wanted - 1, "rank=%d", rank);
    if (strcmp(plan->bytes, wanted + 1) == 0) {
        return plan->bytes;
    }
    const char *found = memmem(plan->bytes, plan->size, wanted, (size_t)length + 2);
    return found ? found + 1 : NULL;
}

int plan_exit_status(const struct records *plan) {
    for (const char *record = NULL; (record = next_common(plan, record));) {
        if (record_value(record, "exit")) {
            return number(record_value(record, "exit"));
        }
    }
    return PLAN_GOES_ON;
}

bool plan_has(const struct records *plan, const char *key) {
    const char *record = NULL;
    while ((record = next_common(plan, record)) && !record_value(record, key)) {
    }
    return record;
}

void plan_lines(const struct records *plan, const char *node, bool first_node,
                struct records *lines) {
    for (const char *record = NULL; (record = next_common(plan, record));) {
        if (record_value(record, "say") || (first_node && record_value(record, "say-first"))) {
            records_addf(lines, "%s", strchr(record, '=') + 1);
        } else if (record_value(record, "say-node")) {
            records_addf(lines, "%s: %s", node, record_value(record, "say-node"));
        }
    }
    for (size_t i = 0; i < lines->size; i++) {
        if (lines->bytes[i] > 0 && lines->bytes[i] < ' ') {
            lines->bytes[i] = ' ';
        }
    }
}

void plan_print(const struct records *plan, const char *node, bool first_node) {
    struct records lines = {0};
    struct records text = {0};
    plan_lines(plan, node, first_node, &lines);
    EACH_RECORD (line, &lines) {
        records_append(&text, "jbind: ", strlen("jbind: "));
        records_append(&text, line, strlen(line));
        records_append(&text, "\n", 1);
    }
    if (text.size > 0) {
        records_write(&text, STDERR_FILENO);
    }
    records_free(&text);
    records_free(&lines);
}

static bool set_policy(const char *text) {
    struct idset mems;
    enum policy policy = read_policy(text, &mems);
    /* Before Linux 5.15 only one node can be preferred, which is then the first. */
    return (policy == PREFERRED && strpbrk(text, ",-") &&
            syscall(SYS_set_mempolicy, PREFERRED_MANY, &mems, IDSET_IDS) == 0) ||
           syscall(SYS_set_mempolicy, policy, &mems, IDSET_IDS) == 0;
}

const char *plan_bind(const struct records *plan, int rank) {
    const char *record = start_of(plan, rank);
    while (record && (record = next_common(plan, record))) {
        struct idset cpus;
        const char *list = record_value(record, "cpus");
        if (list && !(idset_parse(list, &cpus) && affinity_set(&cpus))) {
            return "CPUs";
        }
        const char *policy = record_value(record, "memory");
        if (policy && !set_policy(policy)) {
            return "memory policy";
        }
    }
    return NULL;
}

static bool export_from(const struct records *plan, const char *record,
                        const struct environment *environment) {
    bool done = true;
    while ((record = next_common(plan, record))) {
        const char *assignment = record_value(record, "set");
        if (assignment) {
            char name[NAME_MOST_BYTES] = "";
            size_t length = name_length(assignment, '=');
            memcpy(name, assignment, length);
            done &= environment->set(environment->owner, name, assignment + length + 1);
        } else if (record_value(record, "unset")) {
            done &= environment->set(environment->owner, record_value(record, "unset"), NULL);
        }
    }
    return done;
}

bool plan_export(const struct records *plan, int rank, const struct environment *environment) {
    const char *start = start_of(plan, rank);
    return export_from(plan, NULL, environment) &&
           (!start || export_from(plan, start, environment));
}

void plan_apply(const struct records *plan, int rank, const struct environment *environment) {
    const char *refused = plan_bind(plan, rank);
    if (refused) {
        fprintf(stderr, "jbind: warning: task %d is not bound: cannot set its %s: %s\n", rank,
                refused, strerror(errno));
        environment->set(environment->owner, "JBIND_ACTIVE", NULL);
    } else if (!plan_export(plan, rank, environment)) {
        fprintf(stderr, "jbind: warning: task %d lacks some of its variables\n", rank);
    }
}
