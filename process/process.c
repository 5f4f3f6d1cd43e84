#include "process/process.h"

#include <string.h>
#include <unistd.h>

/* Always ends `contents` with a NUL. */
static void read_file(pid_t pid, const char *name, struct records *contents) {
    records_load(contents, "/proc/%d/%s", pid, name);
    if (contents->broken) {
        records_free(contents);
    }
}

pid_t process_parent(pid_t pid) {
    return process_stat_of(pid).parent;
}

int process_handle(pid_t pid) {
    /* Older headers lack this system call, which has the same number on x86-64 and arm64. */
    enum { PIDFD_OPEN = 434 };
    return (int)syscall(PIDFD_OPEN, pid, 0);
}

bool process_is_named(pid_t pid, const char *name) {
    struct records comm = {0};
    read_file(pid, "comm", &comm);
    bool named = comm.bytes && strncmp(comm.bytes, name, strlen(name)) == 0;
    records_free(&comm);
    return named;
}

void process_variables(pid_t pid, struct records *variables) {
    read_file(pid, "environ", variables);
}

void process_arguments(pid_t pid, struct records *arguments) {
    read_file(pid, "cmdline", arguments);
}
