#include "spank-shim/summary.h"

#include "client/client.h"
#include "client/deadline.h"
#include "client/profile.h"
#include "spank-shim/job_environment.h"
#include "spank-shim/option.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A script that was killed may leave an srun that has every node's file to read, and one that
 * failed only the collector of an mpirun. These limits matter when the script leaves a step
 * running. */
enum { KILLED_SCRIPT_MS = 10000, FAILED_SCRIPT_MS = 2000, POLL_MS = 10 };

/* Slurm drains a node whose step outlasts SIGKILL by 60 s. srun takes over after this limit. */
enum { STEP_MS = 20000 };

static struct {
    char job[16];
    char step[16];
} launch;

static bool has_socket(const char *part) {
    FILE *sockets = fopen("/proc/net/unix", "re");
    bool found = false;
    for (char line[256]; sockets && !found && fgets(line, sizeof line, sockets);) {
        found = strstr(line, part);
    }
    if (sockets) {
        fclose(sockets);
    }
    return found;
}

static void await_sockets(const char *part, int most_ms) {
    for (long long deadline = now_ms() + most_ms;
         has_socket(part) && pause_until(deadline, POLL_MS);) {
    }
}

static uint32_t number_of(spank_t spank, spank_item_t item) {
    uint32_t number = 0;
    spank_get_item(spank, item, &number);
    return number;
}

void summary_await(spank_t spank) {
    static uint32_t ended;
    struct environment job = job_environment(spank);
    char part[64];
    if (number_of(spank, S_JOB_STEPID) == BATCH_STEP) {
        int status = (int)number_of(spank, S_TASK_EXIT_STATUS);
        if (status != 0) {
            snprintf(part, sizeof part, ADDRESS_JOB, (unsigned long)number_of(spank, S_JOB_ID));
            await_sockets(part, WIFSIGNALED(status) ? KILLED_SCRIPT_MS : FAILED_SCRIPT_MS);
        }
    } else if (++ended == number_of(spank, S_JOB_LOCAL_TASK_COUNT) && option_names_profile(&job)) {
        snprintf(part, sizeof part, ADDRESS_STARTER, getpid());
        await_sockets(part, STEP_MS);
    }
}

void summary_expect(spank_t spank) {
    /* A heterogeneous step comes here for each component, and is named after the first. */
    if (*launch.job || !option_names_profile(&PROCESS_ENVIRONMENT)) {
        return;
    }
    snprintf(launch.job, sizeof launch.job, "%u", number_of(spank, S_JOB_ID));
    snprintf(launch.step, sizeof launch.step, "%u", number_of(spank, S_JOB_STEPID));
    /* This socket only shows summary_await that srun still runs. */
    struct sockaddr_un address;
    socklen_t size = profile_address(&address, getpid(), launch.job, 0);
    int mark = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (mark >= 0 && bind(mark, (struct sockaddr *)&address, size) != 0) {
        close(mark);
    }
}

static const char *tasks_variable(void *owner, const char *name) {
    (void)owner;
    return strcmp(name, "SLURM_JOB_ID") == 0    ? launch.job
           : strcmp(name, "SLURM_STEP_ID") == 0 ? launch.step
                                                : getenv(name);
}

void summary_run(const char *role, const char *argument) {
    char prefix[PATH_MAX];
    char program[PATH_MAX + sizeof PARENT_PATH];
    client_prefix(prefix);
    snprintf(program, sizeof program, "%s" PARENT_PATH, prefix);
    pid_t child = 0;
    char *words[] = {program, (char *)role, (char *)argument, NULL};
    if (posix_spawn(&child, program, NULL, NULL, words, environ) == 0) {
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
}

void summary_recover(void) {
    if (*launch.job) {
        char key[17];
        struct environment task = {.get = tasks_variable};
        snprintf(key, sizeof key, "%llx", (unsigned long long)profile_rank_of("slurm", &task).key);
        summary_run("recover", key);
    }
}
