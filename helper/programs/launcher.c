#include "launcher.h"

#include "process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct convention {
    const char *kind;
    const char *local_rank;
    const char *size;
    const char *global_rank;
    int (*local_size)(const char *size);
};

/* -1 unless the text starts with a number. */
static int number(const char *text) {
    return text && *text >= '0' && *text <= '9' && strspn(text, "0123456789") < 9
               ? (int)strtol(text, NULL, 10)
               : -1;
}

/* Counts by node, as in 4(x2),3. */
static int slurm_local_size(const char *counts) {
    for (int node = number(getenv("SLURM_NODEID")); node >= 0 && counts;) {
        const char *after = counts + strspn(counts, "0123456789");
        int repeats = strncmp(after, "(x", 2) == 0 ? number(after + 2) : 1;
        if (node < repeats) {
            return number(counts);
        }
        node -= repeats;
        counts = strchr(after, ',') ? strchr(after, ',') + 1 : NULL;
    }
    return -1;
}

/* Flux has no variable for it, and does not always share tasks evenly. */
static int flux_local_size(const char *job_size) {
    if (number(getenv("FLUX_JOB_NNODES")) == 1) {
        return number(job_size);
    }
    char answer[16] = "";
    FILE *flux = popen("node=$(flux job taskmap --nodeid=\"$FLUX_TASK_RANK\" \"$FLUX_JOB_ID\") && "
                       "flux job taskmap --ntasks=\"$node\" \"$FLUX_JOB_ID\"",
                       "re");
    if (!flux) {
        return -1;
    }
    int size = number(fgets(answer, sizeof answer, flux));
    pclose(flux);
    return size;
}

/* Launchers run inside one another and pass the outer one's variables on: innermost first. */
static const struct convention CONVENTIONS[] = {
    {"torchrun", "LOCAL_RANK", "LOCAL_WORLD_SIZE", "RANK", number},
    {"exec", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_RANK",
     number},
    {"exec", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", "PMI_RANK", number},
    {"exec", "FLUX_TASK_LOCAL_ID", "FLUX_JOB_SIZE", "FLUX_TASK_RANK", flux_local_size},
    {"srun", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "SLURM_PROCID", slurm_local_size}};

enum { COUNT = sizeof CONVENTIONS / sizeof *CONVENTIONS };

static const struct convention *const SLURM = &CONVENTIONS[COUNT - 1];

static bool in_use(const struct convention *convention) {
    return getenv(convention->local_rank) && getenv(convention->size);
}

bool launcher_shares(const struct launcher *launcher, const char *name) {
    const char *theirs = records_find(&launcher->variables, name);
    const char *ours = getenv(name);
    return theirs && ours && strcmp(theirs, ours) == 0;
}

/* Wrapper scripts in between were started with this rank's number; the launcher was not. */
static void find_process(struct launcher *launcher, const struct convention *convention) {
    for (launcher->pid = getppid();; launcher->pid = process_parent(launcher->pid)) {
        records_free(&launcher->variables);
        process_variables(launcher->pid, &launcher->variables);
        if (!launcher_shares(launcher, convention->local_rank)) {
            return;
        }
    }
}

const char *launcher_find(struct launcher *launcher) {
    *launcher = (struct launcher){.kind = "exec", .ranks = 1, .on_first_node = true};
    const struct convention *convention = CONVENTIONS;
    while (convention <= SLURM && !in_use(convention)) {
        convention++;
    }
    if (convention > SLURM) {
        return NULL;
    }
    find_process(launcher, convention);
    /* The mask of slurmstepd can be wider than the step, whoever else's variables are about. */
    if (in_use(SLURM) && process_is_named(launcher->pid, "slurmstepd")) {
        convention = SLURM;
    }
    launcher->kind = convention->kind;
    launcher->rank = number(getenv(convention->local_rank));
    launcher->ranks = convention->local_size(getenv(convention->size));
    launcher->on_first_node = number(getenv(convention->global_rank)) <= 0;
    return launcher->rank >= 0 && launcher->rank < launcher->ranks ? NULL : convention->local_rank;
}
