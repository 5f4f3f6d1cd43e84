#include "client/profile.h"

#include "client/client.h"
#include "client/launchers.h"
#include "client/observer_variable.h"
#include "client/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The rank's holder gets no other variables, so that nothing is preloaded into it. */
static const char *const HOLDERS_VARIABLES[] = {
    "HOME", "PATH", "XDG_CACHE_HOME", "XDG_STATE_HOME", "JBIND_PROFILE_DIR",
    "JBIND_PROFILE_SUMMARY", "JBIND_MEMS", "JBIND_GPUS", HELD_VARIABLE, OBSERVER_VARIABLE,
    "SLURMD_NODENAME", "SLURM_CONF",
    /* rank/figures.c stores these. */
    GIVEN_VARIABLE, JOB_VARIABLE, "FLUX_JOB_ID", "FLUX_JOB_NNODES", "SLURM_JOB_ID",
    "SLURM_ARRAY_JOB_ID", "SLURM_ARRAY_TASK_ID", "SLURM_RESTART_COUNT", "SLURM_CLUSTER_NAME",
    "SLURM_JOB_NAME", "SLURM_JOB_PARTITION", "SLURM_JOB_NUM_NODES", "SLURM_JOB_CPUS_PER_NODE",
    "SLURM_GPUS_ON_NODE", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_JOB_START_TIME",
    "SLURM_JOB_END_TIME", NULL};

/* So much of a command is kept. */
enum { COMMAND_BYTES = 400 };

unsigned profile_duties(const struct records *plan) {
    unsigned manner = (plan_has(plan, "quiet") ? QUIETLY : 0) |
                      (plan_has(plan, "no-library") ? WITHOUT_LIBRARY : 0);
    return (plan_has(plan, "profile") ? TO_SUMMARISE | manner : 0) |
           (plan_has(plan, "lend") ? TO_LEND : 0);
}

/* Appends the values of those variables in a list with spaces that are set, with dots between. */
static void add_values(struct records *text, const char *names,
                       const struct environment *environment) {
    for (bool first = true; *names; names += strspn(names, " ")) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(names, " "), names);
        names += strlen(name);
        const char *value = environment->get(environment->owner, name);
        if (value) {
            records_append(text, first ? "-" : ".", 1);
            records_append(text, value, strlen(value));
            first = false;
        }
    }
}

static int number_in(const char *name, int otherwise, const struct environment *environment) {
    const char *value = environment->get(environment->owner, name);
    long number = value ? strtol(value, NULL, 10) : -1;
    return number >= 0 && number < INT_MAX ? (int)number : otherwise;
}

struct profiled_rank profile_rank_of(const char *launcher, const struct environment *environment) {
    const struct convention *convention = CONVENTIONS;
    while (convention < &CONVENTIONS[CONVENTION_COUNT - 1] &&
           strcmp(convention->name, launcher) != 0) {
        convention++;
    }
    struct profiled_rank rank = {.local_rank = number_in(convention->local_rank, 0, environment)};
    rank.rank = number_in(convention->rank, rank.local_rank, environment);
    /* PALS may not say how many ranks there are. */
    rank.size = number_in(convention->size, rank.rank + 1, environment);
    struct records text = {0};
    records_append(&text, launcher, strlen(launcher));
    add_values(&text, convention->id, environment);
    snprintf(rank.launch, sizeof rank.launch, "%.*s", (int)text.size, text.bytes ? text.bytes : "");
    add_values(&text, convention->more_id, environment);
    rank.key = hash_bytes(0, text.bytes, text.size);
    records_free(&text);
    return rank;
}

struct profiled_rank profile_rank_here(const char *launcher, int starter, int rank, int size) {
    struct profiled_rank here = {
        .rank = rank, .size = size, .local_rank = rank, .local_size = size, .starter = starter};
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    snprintf(here.launch, sizeof here.launch, "%s-%s-%d", launcher, host, starter);
    here.key = hash_bytes(0, here.launch, strlen(here.launch));
    return here;
}

void profile_cover_job(struct profiled_rank *rank, const char *id,
                       const struct environment *environment) {
    rank->duties |= FOR_WHOLE_JOB;
    rank->key = hash_bytes(rank->key, "job", strlen("job"));
    /* A variable of the job's own may not outlast the next call. */
    char own[64];
    snprintf(own, sizeof own, "%.*s %s", (int)strcspn(rank->launch, "-"), rank->launch,
             id ? id : "");
    environment->set(environment->owner, JOB_VARIABLE, own);
    snprintf(rank->launch, sizeof rank->launch, "job");
}

/* The library that lends also times, so it
 * takes the place of the other where an outer launch has loaded that. */
static void preload(const char *prefix, bool lends, const struct environment *environment) {
    char timing[PATH_MAX + 32];
    char lending[PATH_MAX + 32];
    snprintf(timing, sizeof timing, "%s/lib/jbind/jbind_preload.so", prefix);
    snprintf(lending, sizeof lending, "%s/lib/jbind/jbind_lending.so", prefix);
    const char *users = environment->get(environment->owner, "LD_PRELOAD");
    users = users ? users : "";
    const char *outer = strstr(users, timing);
    struct records list = {0};
    if (outer) {
        records_addf(&list, "%.*s%s%s", (int)(outer - users), users, lends ? lending : timing,
                     outer + strlen(timing));
    } else {
        records_addf(&list, "%s%s%s", lends ? lending : timing, *users ? ":" : "", users);
    }
    if (!list.broken && !strstr(users, lending)) {
        environment->set(environment->owner, "LD_PRELOAD", list.bytes);
    }
    records_free(&list);
}

/* Returns only on failure. rank/profiled.c reads the words. */
static void become_holder(const char *role, const char *prefix, const struct profiled_rank *rank,
                          pid_t command, int gate, const struct environment *environment) {
    struct records words = {0};
    struct records variables = {0};
    records_addf(&words, "%s" PARENT_PATH, prefix);
    records_addf(&words, "%s", role);
    records_addf(&words, "%d %d %u %d %d %d %d %d %d %d %llx", command, gate, rank->duties,
                 rank->rank, rank->size, rank->local_rank, rank->local_size, rank->starter,
                 rank->launcher_waits, rank->summary_pipe, (unsigned long long)rank->key);
    records_addf(&words, "%s", rank->launch);
    records_addf(&words, "%s", rank->folder ? rank->folder : "");
    size_t end = words.size + COMMAND_BYTES;
    for (char *const *word = rank->command; word && *word && words.size < end; word++) {
        records_append(&words, " ", word != rank->command);
        records_append(&words, *word, strnlen(*word, COMMAND_BYTES));
    }
    records_append(&words, "", 1);
    records_add(&variables, PARENT_MARK, "1");
    for (const char *const *name = HOLDERS_VARIABLES; *name; name++) {
        const char *value = environment->get(environment->owner, *name);
        if (value && *value) {
            records_add(&variables, *name, value);
        }
    }
    char **argv = words_then(&words, NULL);
    char **envp = words_then(&variables, NULL);
    if (argv && envp && fcntl(gate, F_SETFD, 0) == 0) {
        execve(argv[0], argv, envp);
    }
    free(argv);
    free(envp);
    records_free(&words);
    records_free(&variables);
}

/* The child waits at the gate until the parent has made the record. Returns 0, or an errno. */
static int start_parent(const char *prefix, const struct profiled_rank *rank,
                        const struct environment *environment) {
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) != 0) {
        return errno;
    }
    pid_t parent = getpid();
    pid_t command = fork();
    int failure = 0;
    if (command > 0) {
        become_holder("parent", prefix, rank, command, gate[1], environment);
        failure = errno;
        kill(command, SIGKILL);
        waitpid(command, NULL, 0);
    } else if (command < 0) {
        failure = errno;
    }
    close(gate[1]);
    if (command == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        char nothing = 0;
        if (read(gate[0], &nothing, 1) != 0 || getppid() != parent) {
            _exit(1);
        }
    }
    close(gate[0]);
    return failure;
}

/* The observer is nobody's child, or the command could wait for it. It sends its number through the
 * gate, and after that a negative errno if it cannot start. Returns 0, or an errno. */
static int start_observer(const char *prefix, const struct profiled_rank *rank,
                          const struct environment *environment) {
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) != 0) {
        return errno;
    }
    pid_t command = getpid();
    pid_t child = fork();
    if (child == 0) {
        int answer = setsid() < 0 ? -1 : fork();
        if (answer == 0) {
            (void)!write(gate[1], &(int){getpid()}, sizeof answer);
            become_holder("observer", prefix, rank, command, gate[1], environment);
        }
        _exit(answer <= 0 && write(gate[1], &(int){-errno}, sizeof answer) < 0);
    }
    int answer = -errno;
    close(gate[1]);
    while (child > 0 && read(gate[0], &answer, sizeof answer) > 0) {
    }
    close(gate[0]);
    if (child > 0) {
        waitpid(child, NULL, 0);
    }
    if (answer <= 0) {
        return answer < 0 ? -answer : ECHILD;
    }
    char numbers[32];
    snprintf(numbers, sizeof numbers, "%d %d", command, answer);
    environment->set(environment->owner, OBSERVER_VARIABLE, numbers);
    return 0;
}

static bool is_hydra(const char *launcher) {
    return strstr(launcher, "mpich") == launcher && (getenv("PMI_FD") || getenv("PMI_PORT"));
}

/* Hydra's status depends on the order in which its tasks and their pipes end, which a parent would
 * change. Each of its tasks leads a session. */
static int start_holder(const char *prefix, const struct profiled_rank *rank,
                        const struct environment *environment) {
    return is_hydra(rank->launch) && getsid(0) == getpid()
               ? start_observer(prefix, rank, environment)
               : start_parent(prefix, rank, environment);
}

bool profile_launcher_reads_to_end(const char *launcher) {
    return is_hydra(launcher) || strstr(launcher, "mpirun") == launcher;
}

socklen_t profile_address(struct sockaddr_un *address, int starter, const char *job, uint64_t key) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1,
             ADDRESS_STARTER ADDRESS_JOB "%u.%llx", starter, job ? strtoul(job, NULL, 10) : 0,
             geteuid(), (unsigned long long)key);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

void profile_start(const char *prefix, const struct profiled_rank *rank,
                   const struct environment *environment) {
    char way[PATH_MAX];
    char resolved[PATH_MAX];
    client_prefix(way);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int failure = getuid() != geteuid() || getgid() != getegid() ? EPERM
                  : realpath(prefix ? prefix : way, resolved)
                      ? start_holder(resolved, rank, environment)
                      : errno;
    sigprocmask(SIG_SETMASK, &before, NULL);
    environment->set(environment->owner, HELD_VARIABLE, NULL);
    environment->set(environment->owner, GIVEN_VARIABLE, NULL);
    if (failure && !(rank->duties & QUIETLY)) {
        fprintf(stderr, "jbind: warning: rank %d is not profiled: cannot start its holder: %s\n",
                rank->rank, strerror(failure));
    }
    if (!failure && (rank->duties & TO_LEND || !(rank->duties & WITHOUT_LIBRARY))) {
        preload(resolved, rank->duties & TO_LEND, environment);
    }
}
