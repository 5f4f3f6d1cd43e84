#include "rank/output.h"

#include "process/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Older headers lack this system call, which has the same number on x86-64 and arm64. */
enum { PIDFD_GETFD = 438 };

static const char HYDRAS_PROXY[] = "hydra_pmi_proxy";

static int reopen(pid_t pid, int descriptor) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, descriptor);
    return open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK);
}

/* A copy shares a file's offset, but needs Linux 5.6 and the right to trace the process. */
static int standard_error_of(pid_t pid) {
    int process = process_handle(pid);
    int copy = (int)syscall(PIDFD_GETFD, process, STDERR_FILENO, 0);
    close(process);
    return copy >= 0 ? copy : reopen(pid, STDERR_FILENO);
}

int output_for_summary(const struct profiled_rank *rank, pid_t command) {
    if (rank->summary_pipe) {
        return reopen(rank->starter, rank->summary_pipe);
    }
    pid_t pid = rank->launcher_waits && strstr(rank->launch, "mpich") == rank->launch ? command : 0;
    while (pid > 0 && !process_is_named(pid, HYDRAS_PROXY)) {
        pid = process_parent(pid);
    }
    return pid > 0 ? standard_error_of(pid) : -1;
}

int output_of_mpirun(pid_t starter) {
    pid_t pid = process_is_named(starter, HYDRAS_PROXY) ? process_parent(starter) : starter;
    bool is_mpirun = process_is_named(pid, "mpirun") || process_is_named(pid, "mpiexec") ||
                     process_is_named(pid, "prterun");
    return is_mpirun ? standard_error_of(pid) : -1;
}
