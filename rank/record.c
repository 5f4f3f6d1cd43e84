#include "rank/record.h"

#include "client/observer_variable.h"
#include "process/stat.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct path {
    char text[48];
};

static struct path path_of(pid_t holder) {
    struct path path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", holder, RECORD_DESCRIPTOR);
    return path;
}

static bool record_is_kept_by(pid_t holder) {
    static const char TARGET[] = "/memfd:" RECORD_NAME " (deleted)";
    char target[sizeof TARGET] = "";
    return readlink(path_of(holder).text, target, sizeof target) == sizeof TARGET - 1 &&
           strcmp(target, TARGET) == 0;
}

int record_open(pid_t holder) {
    return record_is_kept_by(holder) ? open(path_of(holder).text, O_RDWR | O_CLOEXEC) : -1;
}

struct rank_record *record_map(int descriptor) {
    char magic[sizeof RECORD_MAGIC] = "";
    struct rank_record *record = MAP_FAILED;
    if (lseek(descriptor, 0, SEEK_END) == sizeof *record &&
        pread(descriptor, magic, sizeof magic - 1, 0) > 0 && strcmp(magic, RECORD_MAGIC) == 0) {
        record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    }
    return record == MAP_FAILED ? NULL : record;
}

struct rank_record *record_of(pid_t holder) {
    int descriptor = record_open(holder);
    if (descriptor < 0) {
        return NULL;
    }
    struct rank_record *record = record_map(descriptor);
    close(descriptor);
    return record;
}

pid_t record_observer_of(pid_t command) {
    char *numbers = getenv(OBSERVER_VARIABLE);
    return numbers && strtol(numbers, &numbers, 10) == command ? (pid_t)strtol(numbers, NULL, 10)
                                                               : 0;
}

pid_t record_holder_of(pid_t member) {
    for (pid_t pid = member; pid > 0;) {
        pid_t observer = record_observer_of(pid);
        if (observer && record_is_kept_by(observer)) {
            return observer;
        }
        pid = process_stat_of(pid).parent;
        if (record_is_kept_by(pid)) {
            return pid;
        }
    }
    return 0;
}
