#include "rank/observer.h"

#include "process/process.h"
#include "rank/holder.h"
#include "rank/quick_clock.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Linux before 5.3 cannot tell of a process's end, so there the observer looks this often. */
enum { LOOK_MS = 50 };

/* Linux's struct pidfd_info, which has had the status since 6.15. */
struct ended_process {
    uint64_t mask;
    uint32_t others[13];
    int32_t status;
};

enum { HAS_STATUS = 1 << 3 };

/* A command that was killed, or is linked statically, leaves no note. The kernel has its status
 * until the launcher takes that, and a newer one keeps it longer. */
static void ask_kernel(int handle, const struct process_stat *last, struct outcome *outcome) {
    struct ended_process ended = {.mask = HAS_STATUS};
    bool kept = ioctl(handle, _IOWR(0xFF, 11, struct ended_process), &ended) == 0 &&
                ended.mask & HAS_STATUS;
    if (kept || last->state == 'Z') {
        outcome->has_status = true;
        outcome->status = kept ? ended.status : last->status;
    }
}

/* Hydra's proxy stays for as long as a rank's pipe is open. */
static void reopen_standard_error(int path) {
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", path);
    dup2(open(name, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY), STDERR_FILENO);
}

int observer_run(const char *prefix, const struct profiled_rank *rank, pid_t command, int gate) {
    struct holder holder = holder_open(prefix, rank, command, gate);
    struct exit_note *note = &holder.record->exit;
    note->stage = holder_must_keep_launcher(&holder, rank) ? EXIT_AWAITED : EXIT_AHEAD;
    int standard_error = open("/proc/self/fd/2", O_PATH);
    dup2(STDIN_FILENO, STDERR_FILENO);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, EXIT_SIGNAL);
    struct pollfd events[] = {{.fd = process_handle(command), .events = POLLIN},
                              {.fd = signalfd(-1, &wanted, SFD_NONBLOCK), .events = POLLIN}};
    struct process_stat stat = process_stat_of(command);
    long long started = stat.started_ticks;
    int64_t earlier_cpu_ns = stat.cpu_ticks * NS_PER_TICK;
    holder_open_gate();

    for (; !process_stat_has_ended(&stat); stat = process_stat_of(command)) {
        if (stat.started_ticks != started) {
            break;
        }
        poll(events, 2, events[0].fd < 0 ? LOOK_MS : -1);
        struct signalfd_siginfo signal;
        if (read(events[1].fd, &signal, sizeof signal) > 0 && note->stage == EXIT_NOTED) {
            reopen_standard_error(standard_error);
            note->stage = EXIT_HEARD;
        }
    }
    struct outcome outcome = {.ended_ns = kernel_ns(),
                              .has_status = note->stage >= EXIT_NOTED,
                              .status = note->status,
                              .usage = note->usage};
    outcome.usage.cpu_ns = larger(0, outcome.usage.cpu_ns - earlier_cpu_ns);
    ask_kernel(events[0].fd, &stat, &outcome);
    holder_tell(&holder, &outcome);
    if (note->stage == EXIT_HEARD) {
        holder_await_summary(&holder, SUMMARY_MOST_MS);
    }
    return 0;
}
