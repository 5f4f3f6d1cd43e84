/* Reads /proc/PID/stat. It needs no other file, allocates nothing, keeps errno, and is safe in a
 * signal handler, so that code inside a user's program can use it too. */
#ifndef JBIND_STAT_H
#define JBIND_STAT_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

struct process_stat {
    /* A letter of proc(5), or 0 if the process is gone. All else is then 0 too. */
    char state;
    pid_t parent;
    int threads;
    /* These three include the children that it has waited for. */
    long long major_faults;
    long long cpu_ticks;
    long long system_ticks;
    long long started_ticks;
    long long resident_pages;
    /* A zombie's, as waitpid will give it. */
    int status;
};

static inline struct process_stat process_stat_parse(const char *text) {
    /* These are the numbers that proc(5) gives the fields. */
    enum { STATE = 3, PARENT = 4, FAULTS = 12, USER = 14, SYSTEM = 15, THREADS = 20 };
    enum { STARTED = 22, RESIDENT = 24, STATUS = 52 };
    /* The name may hold spaces and parentheses. */
    const char *name_end = strrchr(text, ')');
    int field = STATE - 1;
    unsigned long long numbers[STATUS + 1] = {0};
    for (const char *at = name_end; at && *at && *at != '\n' && field <= STATUS; at++) {
        if (*at == ' ') {
            field++;
        } else {
            numbers[field] = numbers[field] * 10 + (unsigned)(*at - '0');
        }
    }
    if (field <= PARENT) {
        return (struct process_stat){0};
    }
    long long system = (long long)(numbers[SYSTEM] + numbers[SYSTEM + 2]);
    return (struct process_stat){.state = name_end[2],
                                 .parent = (pid_t)numbers[PARENT],
                                 .threads = (int)numbers[THREADS],
                                 .major_faults = (long long)(numbers[FAULTS] + numbers[FAULTS + 1]),
                                 .cpu_ticks =
                                     (long long)(numbers[USER] + numbers[USER + 2]) + system,
                                 .system_ticks = system,
                                 .started_ticks = (long long)numbers[STARTED],
                                 .resident_pages = (long long)numbers[RESIDENT],
                                 .status = (int)numbers[STATUS]};
}

/* A process whose first thread has ended is shown as a zombie while the others run. */
static inline bool process_stat_has_ended(const struct process_stat *stat) {
    return !stat->state || (stat->state == 'Z' && stat->threads <= 1);
}

/* A thread's number gives that thread's state. */
static inline struct process_stat process_stat_of(pid_t pid) {
    char path[32] = "/proc/";
    char *end = path + strlen(path);
    for (pid_t unit = 1000000000; unit > 0; unit /= 10) {
        if (pid >= unit) {
            *end++ = (char)('0' + pid / unit % 10);
        }
    }
    memcpy(end, "/stat", sizeof "/stat");
    int errno_before = errno;
    char text[640] = "";
    int file = pid > 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        (void)!read(file, text, sizeof text - 1);
        close(file);
    }
    errno = errno_before;
    return process_stat_parse(text);
}

#endif
