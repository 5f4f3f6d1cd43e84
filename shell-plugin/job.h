/* Getting the plan for a job's tasks on this node. The shell already runs as the job's user.
 * Flux's headers stay out of here, since its idset.h and the client's cannot be mixed. */
#ifndef JBIND_FLUX_JOB_H
#define JBIND_FLUX_JOB_H

#include "client/environment.h"
#include "client/records.h"

struct job {
    /* What a task starts with, which is not the shell's own. */
    struct environment environment;
    /* Each `-o` that matters: a string as it was typed, anything else as JSON. */
    struct records options;
    bool takes_mpibind;
    bool runs_brokers;
    const char *node;
    int node_number;
    int tasks;
    int all_tasks;
    int nodes;
    /* As the user asked for; not what an exclusive node happens to hold. */
    int cores_per_task;
    /* Moves `environment` on to what another task of this node starts with; it begins at task 0. */
    void (*look_at_task)(int task);
    bool (*differs_by_task)(const char *variable);
    const char *queue;
    double seconds;
    const char *cores;
    const char *gpus;
    const char *topology;
};

/* Fills `plan`, or leaves it empty where the job goes unbound. Returns NULL, or what failed. */
const char *job_plan(const struct job *job, bool default_off, struct records *plan);

/* Tells a profiled task's holder what the job has. */
void job_export_given(const struct job *job);

/* Asks the helper. Only the options and the variables of `job` need to be filled in. */
bool job_is_dry_run(const struct job *job);

#endif
