/* Who started this rank, and what it says about the other ranks on the node. */
#ifndef JBIND_LAUNCHER_H
#define JBIND_LAUNCHER_H

#include "records.h"

#include <sys/types.h>

struct launcher {
    /* As the helper knows it: "torchrun", "srun", or "exec" for any other. */
    const char *kind;
    int rank;
    int ranks;
    bool on_first_node;
    /* 0 where there is no launcher, and this is the only rank. */
    pid_t pid;
    /* The variables that it was started with; empty if it is another user's. */
    struct records variables;
};

/* Returns NULL, or the name of a variable that makes no sense. */
const char *launcher_find(struct launcher *launcher);

/* Whether the launcher was started with the value that this process has. */
bool launcher_shares(const struct launcher *launcher, const char *name);

#endif
