/* Starting a rank that is to be profiled, or to lend its cores. */
#ifndef JBIND_PROFILE_H
#define JBIND_PROFILE_H

#include "client/environment.h"
#include "client/records.h"

#include <sys/socket.h>
#include <sys/un.h>

#define PARENT_PATH "/libexec/jbind/jbind-profiled"
/* Only a rank's holder has this variable, so that it is not taken for the launcher. */
#define PARENT_MARK "JBIND_RANK_PARENT"

/* The plan puts the cores and GPUs that the launch holds here. The command does not get it. */
#define HELD_VARIABLE "JBIND_HELD"

/* A plugin puts the job's cores on this node here, and for Flux its time limit and its queue. The
 * command does not get it. */
#define GIVEN_VARIABLE "JBIND_GIVEN"

/* A job that is profiled as a whole has this. Its steps are recorded under it, and print nothing.
 */
#define JOB_VARIABLE "JBIND_JOB"

/* Parts of a collector's address. Slurm's plugin looks for them in /proc/net/unix. */
#define ADDRESS_STARTER "jbind-starter-%d."
#define ADDRESS_JOB "jbind-job-%lu."

/* A collector gives up sooner by itself, unless it is stopped or hangs in the kernel. */
enum { SUMMARY_MOST_MS = 120000 };

/* What a rank has a holder for, as bits. */
enum holder_duty {
    TO_SUMMARISE = 1,
    TO_LEND = 2,
    /* The site has asked, and not the user, so nothing is printed. */
    QUIETLY = 4,
    WITHOUT_LIBRARY = 8,
    /* The command is a batch script or a broker of Flux's, and stands for its whole job. */
    FOR_WHOLE_JOB = 16,
};

struct profiled_rank {
    unsigned duties;
    /* As reports show it, such as slurm-123.0. */
    char launch[256];
    /* All ranks of a launch have the same. It keeps launches of one name apart. */
    uint64_t key;
    int rank;
    int size;
    int local_rank;
    /* The ranks that the process `starter` starts on this node. They share a collector. Under
     * `jbind measure` the number is only a guess. */
    int local_size;
    int starter;
    /* Whether the launcher waits for the collector. If not, the node's last rank has to. */
    bool launcher_waits;
    /* The starter's descriptor of a pipe that takes the summary, or 0 for standard error. */
    int summary_pipe;
    /* The cores that the launch holds on this node, or 0 if that is not known, and its GPUs. */
    int held_cores;
    const char *held_gpus;
    /* The words of the command, for the job's record. */
    char *const *command;
    /* Where `jbind measure` keeps the rank's figures, or NULL. */
    const char *folder;
};

/* The duties that the checked reply asks for. With none, a rank needs no holder. */
unsigned profile_duties(const struct records *plan);

/* A rank of a launcher in launchers.inc. The caller adds `local_size` and `starter`. */
struct profiled_rank profile_rank_of(const char *launcher, const struct environment *environment);

/* A rank of a launch that the process `starter` began, on this node alone. */
struct profiled_rank profile_rank_here(const char *launcher, int starter, int rank, int size);

/* Makes the rank stand for the job `id` of its scheduler. */
void profile_cover_job(struct profiled_rank *rank, const char *id,
                       const struct environment *environment);

/* Whether the launcher, or a launch that is named after it, reads standard error to its end. */
bool profile_launcher_reads_to_end(const char *launcher);

/* The address of a collector, which is in no file system. `job` is Slurm's id, or NULL. */
socklen_t profile_address(struct sockaddr_un *address, int starter, const char *job, uint64_t key);

/* Starts the rank's holder, and preloads the library. The caller should then exec the command. It
 * may by then be a child of the process that it was, which has become the holder. If that fails, it
 * gets a warning and goes on as it was. A NULL prefix is the client's own. */
void profile_start(const char *prefix, const struct profiled_rank *rank,
                   const struct environment *environment);

#endif
