#include "rank/parent.h"

#include "process/ending.h"
#include "process/relay.h"
#include "rank/holder.h"
#include "rank/quick_clock.h"

#include <string.h>
#include <sys/wait.h>

enum { MPIRUNS_GRACE_MS = 1000 };

/* Open MPI ends a job with SIGCONT and then SIGTERM, and no longer asks for any status. It returns
 * as soon as one rank has ended, so then all stay until the summary is printed. */
static struct outcome await_command(const struct profiled_rank *rank, pid_t command,
                                    struct relay *relay) {
    struct outcome outcome = {.has_status = true};
    bool is_open_mpi = strstr(rank->launch, "mpirun") == rank->launch;
    sigset_t got;
    sigemptyset(&got);
    struct rusage usage = {0};
    while (wait4(command, &outcome.status, WNOHANG, &usage) == 0) {
        sigaddset(&got, relay_wait(relay, &command, 1, -1));
    }
    outcome.ended_ns = kernel_ns();
    outcome.usage = usage_in(&usage);
    /* A signal to the group can end the command before this process has taken its own. */
    sigset_t pending;
    sigpending(&pending);
    sigorset(&got, &got, &pending);
    outcome.was_told_to_end = sigismember(&got, SIGTERM) || sigismember(&got, SIGINT);
    outcome.stays = is_open_mpi && sigismember(&got, SIGCONT) && sigismember(&got, SIGTERM);
    return outcome;
}

int parent_run(const char *prefix, const struct profiled_rank *rank, pid_t command, int gate) {
    signal(SIGCHLD, SIG_DFL);
    struct holder holder = holder_open(prefix, rank, command, gate);
    struct relay relay = relay_open(NULL);
    holder_open_gate();

    struct outcome outcome = await_command(rank, command, &relay);
    holder_tell(&holder, &outcome);
    relay_close(&relay);
    if (outcome.stays || !rank->launcher_waits || holder_must_keep_launcher(&holder, rank)) {
        holder_await_summary(&holder, outcome.stays ? MPIRUNS_GRACE_MS : SUMMARY_MOST_MS);
    }
    return ending_repeat(outcome.status);
}
