#include "process/ending.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void ending_record(int status, const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/status", folder);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    /* A rank with both a tool and a profile has two that would record it. */
    if (file < 0 && errno == EEXIST) {
        return;
    }
    if (file < 0 || dprintf(file, "%s %d\n", WIFEXITED(status) ? "exit" : "signal", code) < 0 ||
        close(file) != 0) {
        perror("jbind: cannot record how the measured command ended");
    }
}

int ending_repeat(int status) {
    if (WIFEXITED(status)) {
        return WEXITSTATUS(status);
    }
    int code = WTERMSIG(status);
    prctl(PR_SET_DUMPABLE, 0); /* Our core file would replace the command's. */
    signal(code, SIG_DFL);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, code);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(code);
    return 128 + code;
}
