/* jbind-profiled: the holder of a profiled rank, two ways to start one, and a late summary.
 *
 *     parent|observer NUMBERS LAUNCH FOLDER TEXT  from client/profile.c
 *     flux=NUMBERS COMMAND...                     from Flux's plugin
 *     measure FOLDER LAUNCH RANK SIZE COMMAND...  from `jbind measure`
 *     recover KEY                                 from Slurm's plugin, when srun ends
 *     allocation-ended                            from Slurm's plugin, when salloc ends
 */
#include "process/command.h"
#include "rank/observer.h"
#include "rank/parent.h"
#include "rank/saving.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int next_number(char **text) {
    return (int)strtol(*text, text, 10);
}

static int be_holder(const char *prefix, bool is_parent, char **words) {
    char *numbers = words[0];
    pid_t command = next_number(&numbers);
    int gate = next_number(&numbers);
    struct profiled_rank rank = {.duties = (unsigned)next_number(&numbers)};
    rank.rank = next_number(&numbers);
    rank.size = next_number(&numbers);
    rank.local_rank = next_number(&numbers);
    rank.local_size = next_number(&numbers);
    rank.starter = next_number(&numbers);
    rank.launcher_waits = next_number(&numbers);
    rank.summary_pipe = next_number(&numbers);
    rank.key = strtoull(numbers, NULL, 16);
    snprintf(rank.launch, sizeof rank.launch, "%s", words[1]);
    char *held = getenv(HELD_VARIABLE);
    rank.held_cores = held ? next_number(&held) : 0;
    rank.held_gpus = held ? held : "";
    rank.command = &words[3];
    rank.folder = *words[2] ? words[2] : NULL;
    return is_parent ? parent_run(prefix, &rank, command, gate)
                     : observer_run(prefix, &rank, command, gate);
}

static struct profiled_rank flux_rank(char *numbers) {
    struct profiled_rank rank = profile_rank_of("flux", &PROCESS_ENVIRONMENT);
    rank.duties = (unsigned)next_number(&numbers);
    rank.local_size = next_number(&numbers);
    rank.starter = next_number(&numbers);
    rank.summary_pipe = next_number(&numbers);
    rank.launcher_waits = true;
    if (rank.duties & FOR_WHOLE_JOB) {
        profile_cover_job(&rank, getenv("FLUX_JOB_ID"), &PROCESS_ENVIRONMENT);
    }
    return rank;
}

/* A node's ranks share a collector if they are of one launch, and their folders are in one. */
static struct profiled_rank measured_rank(char **words) {
    char *local_rank = getenv("JBIND_RANK");
    struct profiled_rank rank = {.folder = words[0],
                                 .rank = next_number(&words[2]),
                                 .size = next_number(&words[3]),
                                 .local_rank = local_rank ? next_number(&local_rank) : 0,
                                 .launcher_waits = profile_launcher_reads_to_end(words[1])};
    long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    rank.local_size = rank.size < cpus ? rank.size : (int)cpus;
    snprintf(rank.launch, sizeof rank.launch, "%s", words[1]);
    const char *node = getenv("SLURMD_NODENAME");
    rank.key = hash_bytes(0, words[0], (size_t)(strrchr(words[0], '/') - words[0]));
    rank.key = hash_bytes(rank.key, words[1], strlen(words[1]));
    rank.key = node ? hash_bytes(rank.key, node, strlen(node)) : rank.key;
    return rank;
}

int main(int argc, char **argv) {
    /* Whoever starts this program names it by its whole path. */
    char prefix[PATH_MAX];
    snprintf(prefix, sizeof prefix, "%.*s", (int)(strlen(argv[0]) - strlen(PARENT_PATH)), argv[0]);
    bool is_parent = argc == 6 && strcmp(argv[1], "parent") == 0;
    if (is_parent || (argc == 6 && strcmp(argv[1], "observer") == 0)) {
        return be_holder(prefix, is_parent, argv + 2);
    }
    if (argc == 3 && strcmp(argv[1], "recover") == 0) {
        saving_recover(prefix, strtoull(argv[2], NULL, 16));
        return 0;
    }
    if (argc == 2 && strcmp(argv[1], "allocation-ended") == 0) {
        saving_end_allocation(prefix);
        return 0;
    }
    char *flux = argc > 2 ? (char *)record_value(argv[1], "flux") : NULL;
    if (flux || (argc > 6 && strcmp(argv[1], "measure") == 0)) {
        struct profiled_rank rank = flux ? flux_rank(flux) : measured_rank(argv + 2);
        rank.command = argv + (flux ? 2 : 6);
        profile_start(prefix, &rank, &PROCESS_ENVIRONMENT);
        command_exec(argv + (flux ? 2 : 6));
    }
    fputs("jbind: this program is started by the option profile\n", stderr);
    return 2;
}
