/* jbind-exec COMMAND...: binds this rank and becomes the command, under any launcher. */
#include "client/asked.h"
#include "client/client.h"
#include "client/deadline.h"
#include "client/plan.h"
#include "client/request.h"
#include "process/command.h"
#include "programs/launcher.h"
#include "programs/rank_cpus.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char USAGE[] = "usage: [JBIND=OPTIONS] jbind-exec COMMAND [ARGUMENT...]\n";

static bool holds(const char *variable, int number) {
    const char *value = getenv(variable);
    return value && strtol(value, NULL, 10) == number;
}

/* Whether jbind bound this rank after the launcher started it, as the plugin or a lease does. A
 * wrapper may have narrowed its CPUs since. */
static bool already_bound(const struct launcher *launcher) {
    const char *list = getenv("JBIND_CPUS");
    struct idset given;
    struct idset own;
    return launcher->pid && getenv("JBIND_ACTIVE") && list &&
           !launcher_shares(launcher, "JBIND_CPUS") && idset_parse(list, &given) &&
           affinity_get(0, &own) && idset_includes(&given, &own) &&
           (idset_includes(&own, &given) ||
            (holds("JBIND_RANK", launcher->rank) && holds("JBIND_SIZE", launcher->ranks)));
}

static void add_slurms_variables(struct records *request) {
    const char *count = getenv("SLURM_CPUS_PER_TASK");
    if (count && idset_parse(count, NULL)) {
        request_add_count(request, "cpus-per-task", strtol(count, NULL, 10));
    }
    request_add_variable(request, &PROCESS_ENVIRONMENT, "SLURM_CPUS_ON_NODE");
    request_add_variable(request, &PROCESS_ENVIRONMENT, "SLURM_CPU_BIND_TYPE");
    request_add_variable(request, &PROCESS_ENVIRONMENT, "SLURM_CPU_BIND_LIST");
    request_add_slurm_layout(request, &PROCESS_ENVIRONMENT);
}

/* Every rank must build the same request, so that one helper serves them all. */
static bool build_request(struct launcher *launcher, const struct idset *own,
                          struct records *request) {
    bool srun = strcmp(launcher->kind, "srun") == 0;
    struct environment users = launcher_users_variables(launcher);
    struct idset cpus;
    enum rank_cpus found = rank_cpus_find(launcher, &cpus);
    if (found == CPUS_UNREADABLE) {
        return false;
    }
    records_add(request, "launcher", launcher->kind);
    request_add_ranks(request, launcher->ranks, launcher->all_ranks, launcher->nodes);
    if (found == CPUS_CHOSEN) {
        records_add(request, "chosen-cpus", "");
    }
    if (found == CPUS_FROM_WRAPPER && (launcher->ranks == 1 || idset_includes(own, &cpus))) {
        idset_record(own, "rank-cpus", request);
    } else if (found == CPUS_FROM_WRAPPER) {
        records_add(request, "wrapper-cpus", "");
    }
    if (!srun && rank_cpus_come_from_openmp(launcher, &cpus)) {
        records_add(request, "openmp-parent", "");
    }
    if (launcher->gpus_in_order) {
        records_add(request, "gpus-in-order", "");
    }
    if (srun && request_slurm_binds_gpus(&users)) {
        records_add(request, "gpus-per-rank", "");
        request_add_cpu_surroundings(request, &cpus, &users);
    } else {
        request_add_surroundings(request, &cpus, &users);
    }
    if (srun) {
        add_slurms_variables(request);
    }
    return true;
}

/* Whether this process has left every part of the node in which it had CPUs before. */
static bool has_changed_part(const char *list, const struct idset *before) {
    struct idset now;
    struct idset part;
    char *parts = strdup(list);
    bool changed = parts && affinity_get(0, &now) && !idset_count_common(before, &now);
    for (char *rest = parts; changed && rest && idset_parse(strsep(&rest, "/"), &part);) {
        changed = !idset_count_common(&part, before) || !idset_count_common(&part, &now);
    }
    free(parts);
    return changed;
}

/* Open MPI tells each rank where it bound the others, and no variable overrides that. Only a rank
 * that has moved knows, so the first of those on the first node warns. */
static void warn_of_open_mpis_map(const struct launcher *launcher, const struct idset *before) {
    const char *parts = getenv("JBIND_PARTS");
    const char *session = getenv("PMIX_SERVER_TMPDIR");
    if (parts && session && strcmp(launcher->name, "mpirun") == 0 &&
        holds("OMPI_COMM_WORLD_RANK", launcher->rank) && has_changed_part(parts, before)) {
        char mark[PATH_MAX];
        snprintf(mark, sizeof mark, "%s/jbind-warned", session);
        if (mkdir(mark, 0700) == 0 || errno != EEXIST) {
            fputs("jbind: warning: Open MPI still takes the ranks to be where it bound them, as "
                  "when it splits a communicator by hardware; give mpirun --bind-to none\n",
                  stderr);
        }
    }
    unsetenv("JBIND_PARTS");
}

static void bind_rank(struct launcher *launcher, char **command) {
    struct records request = {0};
    struct records plan = {0};
    struct client client;
    struct idset own = {0};
    affinity_get(0, &own);
    client_open(&client, &PROCESS_ENVIRONMENT);
    const char *failure = build_request(launcher, &own, &request)
                              ? client_plan(&client, &request, launcher->ranks, &plan)
                              : "the launcher's CPUs cannot be read";
    client_close(&client);
    records_free(&request);
    char host[HOST_NAME_MAX + 1] = "";
    if (launcher->rank == 0) {
        gethostname(host, sizeof host - 1);
        plan_print(&plan, host, launcher->on_first_node);
        if (failure) {
            fprintf(stderr, "jbind: warning: keeping the launcher's binding on %s: %s\n", host,
                    failure);
        }
    }
    if (plan_exit_status(&plan) != PLAN_GOES_ON) {
        /* Launchers kill the other ranks when one exits, and rank 0 has yet to say why. */
        if (launcher->rank > 0) {
            pause_until(0, 300);
        }
        _exit(plan_exit_status(&plan));
    }
    if (failure) {
        unsetenv("JBIND_ACTIVE");
    } else {
        plan_apply(&plan, launcher->rank, &PROCESS_ENVIRONMENT);
        warn_of_open_mpis_map(launcher, &own);
    }
    if (profile_duties(&plan)) {
        struct profiled_rank rank = launcher_profiled_rank(launcher);
        rank.duties = profile_duties(&plan);
        rank.command = command;
        profile_start(NULL, &rank, &PROCESS_ENVIRONMENT);
    }
    records_free(&plan);
}

int main(int argc, char **argv) {
    char **command = argv + (argc > 1 && strcmp(argv[1], "--") == 0 ? 2 : 1);
    if (argc < 2 || !*command || (command == argv + 1 && argv[1][0] == '-')) {
        bool asked = argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
        fputs(USAGE, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    if (!asked_off(NULL, &PROCESS_ENVIRONMENT)) {
        struct launcher launcher = launcher_find();
        if (launcher.problem) {
            fprintf(stderr, "jbind: warning: not binding: %s %s\n", launcher.variable,
                    launcher.problem);
        } else if (!already_bound(&launcher)) {
            bind_rank(&launcher, command);
        }
        records_free(&launcher.variables);
    }
    command_exec(command);
}
