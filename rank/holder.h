/* The process that holds a profiled rank's record, and tells the node's collector how the command
 * ended. It is either the command's parent or its observer, and writes no file. */
#ifndef JBIND_HOLDER_H
#define JBIND_HOLDER_H

#include "client/profile.h"
#include "rank/node.h"

struct holder {
    struct rank_record *record;
    int collector;
};

/* Closes all that the process has inherited, but for standard error. */
struct holder holder_open(const char *prefix, const struct profiled_rank *rank, pid_t command,
                          int gate);

/* Lets the command start. */
void holder_open_gate(void);

void holder_tell(struct holder *holder, const struct outcome *outcome);

/* Slurm kills the collector when Hydra's proxy ends, so the proxy has to be kept waiting. That is
 * safe unless MPI is still open, since Hydra then kills the other ranks. */
bool holder_must_keep_launcher(const struct holder *holder, const struct profiled_rank *rank);

/* Returns at once unless this is the node's last rank, or its outcome said that it stays. */
void holder_await_summary(const struct holder *holder, int most_ms);

#endif
