#include "rank/collector.h"

#include "client/cgroup.h"
#include "client/deadline.h"
#include "rank/output.h"
#include "rank/place.h"
#include "rank/quick_clock.h"
#include "rank/sampler/sampler.h"
#include "rank/saving.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first is how long a rank may take to start after all others on the node have ended. */
enum { LATE_START_MS = 2000, JOIN_SECONDS = 5, MOST_MEASURED_RANKS = 16384 };

enum { RECORD, OUTPUT, HANDED_OVER };

/* The message that carries those descriptors. */
struct handover {
    struct entry entry;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(HANDED_OVER * sizeof(int))];
    struct msghdr message;
};

static struct cmsghdr *prepare(struct handover *handover) {
    *handover = (struct handover){.data = {&handover->entry, sizeof handover->entry},
                                  .message = {.msg_iov = &handover->data,
                                              .msg_iovlen = 1,
                                              .msg_control = handover->control,
                                              .msg_controllen = sizeof handover->control}};
    return (struct cmsghdr *)handover->control;
}

/* Anybody on the node can use such an address, so both sides check the other. */
static bool is_same_user(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    errno = EACCES;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

/* Returns the rank's output, or -1 if it is no rank. */
static int admit(struct node *node, int connection) {
    struct handover handover;
    struct cmsghdr *header = prepare(&handover);
    int handed[HANDED_OVER];
    if (!is_same_user(connection) || recvmsg(connection, &handover.message, 0) <= 0 ||
        header->cmsg_len != CMSG_LEN(sizeof handed)) {
        return -1;
    }
    memcpy(handed, CMSG_DATA(header), sizeof handed);
    struct rank_record *record = record_map(handed[RECORD]);
    close(handed[RECORD]);
    struct node_rank *rank = record ? malloc(sizeof *rank) : NULL;
    if (rank) {
        *rank =
            (struct node_rank){.entry = handover.entry, .record = record, .connection = connection};
    }
    if (!rank || !sampler_prepare(node, rank)) {
        free(rank);
        close(handed[OUTPUT]);
        return -1;
    }
    struct idset cpus = {0};
    idset_parse(record->cpus, &cpus);
    place_add_cores(&cpus, &rank->cores);
    place_add_domains(&cpus, rank->entry.mems, &rank->domains);
    pthread_mutex_lock(&node->lock);
    idset_unite(&node->cpus, &cpus);
    node->ranks[node->count++] = rank;
    pthread_mutex_unlock(&node->lock);
    /* The command starts after this, so that its events count all its threads. */
    send(connection, "", 1, MSG_NOSIGNAL);
    return handed[OUTPUT];
}

static void note_end(struct node *node, struct node_rank *rank) {
    struct outcome outcome;
    bool told = read(rank->connection, &outcome, sizeof outcome) == sizeof outcome;
    pthread_mutex_lock(&node->lock);
    rank->has_outcome = told;
    rank->outcome = told ? outcome : (struct outcome){.ended_ns = kernel_ns()};
    pthread_mutex_unlock(&node->lock);
}

/* A measured rank is let go when its files are written. */
static void let_go(struct node *node, struct node_rank *rank) {
    if (node->first.folder) {
        pthread_mutex_lock(&node->lock);
        rank->is_due_files = true;
        pthread_mutex_unlock(&node->lock);
        saving_wake();
    } else if (!rank->outcome.stays) {
        close(rank->connection);
    }
}

static int most_ranks(const struct profiled_rank *first) {
    return !first->folder                      ? first->local_size
           : first->size < MOST_MEASURED_RANKS ? first->size
                                               : MOST_MEASURED_RANKS;
}

/* Returns once all ranks have ended. The last one's output is then standard error, and its
 * connection is standard output, where Java keeps it open. `events` starts with the listener. */
static void follow_ranks(struct node *node, struct pollfd *events, int *outputs) {
    for (int running = 0; running > 0 || events[0].fd >= 0;) {
        int late_ms = node->first.folder && node->count > 0 ? 0 : LATE_START_MS;
        if (poll(events, (nfds_t)node->count + 1, running ? -1 : late_ms) == 0) {
            close(events[0].fd);
            return;
        }
        for (int i = 0; i < node->count; i++) {
            if (events[i + 1].revents) {
                note_end(node, node->ranks[i]);
                if (--running == 0) {
                    dup2(events[i + 1].fd, STDOUT_FILENO);
                    dup2(outputs[i], STDERR_FILENO);
                }
                let_go(node, node->ranks[i]);
                close(outputs[i]);
                events[i + 1].fd = -1;
            }
        }
        int connection = events[0].revents ? accept(events[0].fd, NULL, NULL) : -1;
        int output = connection < 0 ? -1 : admit(node, connection);
        if (output >= 0) {
            events[node->count] = (struct pollfd){.fd = connection, .events = POLLIN};
            outputs[node->count - 1] = output;
            running++;
            dup2(STDIN_FILENO, STDOUT_FILENO);
            dup2(STDIN_FILENO, STDERR_FILENO);
        } else if (connection >= 0) {
            close(connection);
        }
        /* A rank that runs a second command thus finds the address free for a new collector. */
        if (events[0].revents && (connection < 0 || node->count == most_ranks(&node->first))) {
            close(events[0].fd);
            events[0].fd = -1;
        }
    }
}

/* Signals that are ignored stay so in Java, which would not keep them blocked. */
static void leave_the_rank(void) {
    setsid();
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_IGN);
    }
    for (int descriptor = STDOUT_FILENO; descriptor <= RECORD_DESCRIPTOR; descriptor++) {
        dup2(STDIN_FILENO, descriptor);
    }
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    }
}

static bool ended_badly(const struct node *node) {
    bool badly = false;
    for (int i = 0; i < node->count; i++) {
        const struct outcome *outcome = &node->ranks[i]->outcome;
        badly |= !outcome->has_status || outcome->status || outcome->was_told_to_end;
    }
    return badly;
}

/* The name that the user knows the node by, in characters that a file's name can have. */
static void name_node(const char *launch, char name[HOST_NAME_MAX + 1]) {
    const char *slurms = getenv("SLURMD_NODENAME");
    gethostname(name, HOST_NAME_MAX);
    if (slurms && (strstr(launch, "slurm") == launch ||
                   (strcmp(launch, "job") == 0 && !getenv("FLUX_JOB_ID")))) {
        snprintf(name, HOST_NAME_MAX, "%s", slurms);
    }
    for (; *name; name++) {
        *name = isalnum((unsigned char)*name) || strchr(".-", *name) ? *name : '_';
    }
}

static _Noreturn void collect(const char *prefix, const struct profiled_rank *first, int listener,
                              int64_t started_ns) {
    static struct node node = {.lock = PTHREAD_MUTEX_INITIALIZER};
    leave_the_rank();
    node.first = *first;
    node.started_ns = started_ns;
    name_node(first->launch, node.host);
    node.quota = cgroup_cpu_quota();
    node.earlier_oom_kills = cgroup_oom_kills();
    machine_add_missing(&node.missing);
    node.gpus = gpus_parse(first->held_gpus);
    gpus_start(&node.gpus);
    size_t most = (size_t)most_ranks(first);
    node.ranks = calloc(most, sizeof(struct node_rank *));
    struct pollfd *events = calloc(most + 1, sizeof *events);
    int *outputs = calloc(most, sizeof *outputs);
    if (node.ranks && events && outputs) {
        events[0] = (struct pollfd){.fd = listener, .events = POLLIN};
        int mpirun = first->folder ? -1 : output_of_mpirun(first->starter);
        sampler_start(&node);
        saving_start(&node);
        follow_ranks(&node, events, outputs);
        gpus_stop(&node.gpus);
        if (mpirun >= 0 && ended_badly(&node)) {
            /* An mpirun that still waits for the rank's standard error must go on waiting. */
            (void)!dup(STDERR_FILENO);
            dup2(mpirun, STDERR_FILENO);
            /* Only this node can still be heard, so it lets the others end first. */
            sleep(first->local_size < first->size ? 1 : 0);
        }
        close(mpirun);
        saving_end(&node, prefix);
    }
    _exit(0);
}

/* Whoever gets the address starts the collector. The others find it taken, and connect. */
static int connect_or_start(const char *prefix, const struct profiled_rank *rank) {
    struct sockaddr_un address;
    socklen_t size = profile_address(&address, rank->starter, getenv("SLURM_JOB_ID"), rank->key);
    int64_t now_ns = kernel_ns();
    int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (bind(listener, (struct sockaddr *)&address, size) == 0 &&
        listen(listener, most_ranks(rank)) == 0 && fork() == 0) {
        collect(prefix, rank, listener, now_ns);
    }
    close(listener);
    int connection = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    struct timeval patience = {.tv_sec = JOIN_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(connection, (struct sockaddr *)&address, size) != 0) {
        close(connection);
        return -1;
    }
    return connection;
}

static bool hand_over(int connection, const struct profiled_rank *rank, pid_t command) {
    int output = output_for_summary(rank, command);
    int handed[HANDED_OVER] = {RECORD_DESCRIPTOR, output < 0 ? STDERR_FILENO : output};
    struct handover handover;
    struct cmsghdr *header = prepare(&handover);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof handed), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), handed, sizeof handed);
    struct entry *entry = &handover.entry;
    *entry = (struct entry){.rank = rank->rank, .size = rank->size, .command = command};
    const char *mems = getenv("JBIND_MEMS");
    snprintf(entry->mems, sizeof entry->mems, "%s", mems ? mems : "");
    const char *gpus = getenv("JBIND_GPUS");
    snprintf(entry->gpus, sizeof entry->gpus, "%s", gpus ? gpus : "");
    snprintf(entry->folder, sizeof entry->folder, "%s", rank->folder ? rank->folder : "");
    bool taken = is_same_user(connection) &&
                 sendmsg(connection, &handover.message, MSG_NOSIGNAL) > 0 &&
                 TEMP_FAILURE_RETRY(read(connection, &(char){0}, 1)) == 1;
    int failure = errno;
    close(output);
    errno = failure;
    return taken;
}

int collector_join(const char *prefix, const struct profiled_rank *rank, pid_t command) {
    long long deadline = now_ms() + LATE_START_MS;
    int failure = 0;
    /* Another holder may have the address and not listen yet, or its collector may be ending. */
    do {
        int connection = connect_or_start(prefix, rank);
        if (connection >= 0 && hand_over(connection, rank, command)) {
            return connection;
        }
        failure = errno;
        close(connection);
    } while ((failure == ECONNREFUSED || failure == ECONNRESET || failure == EPIPE) &&
             pause_until(deadline, 2));
    if (!(rank->duties & QUIETLY)) {
        fprintf(stderr, "jbind: warning: rank %d is not profiled: cannot reach its collector: %s\n",
                rank->rank, strerror(failure));
    }
    return -1;
}
