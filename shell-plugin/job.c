#include "job.h"

#include "client.h"
#include "request.h"

#include <stdlib.h>
#include <string.h>

/* The shell's own variables are its broker's, which tell how Flux came by its resources. */
static void add_instance(const struct job *job, struct records *request) {
    records_addf(request, "topology-digest=%llx",
                 (unsigned long long)hash_bytes(0, job->topology, strlen(job->topology)));
    if (getenv("FLUX_HWLOC_XMLFILE")) {
        records_add(request, "topology-from-file", "");
    }
    const char *filter = getenv("ROCR_VISIBLE_DEVICES");
    if (filter) {
        records_add(request, "instance-rocr", filter);
    }
}

static const char *ask(struct records *request, const struct job *job, struct records *plan) {
    struct client client;
    records_append(request, job->options.bytes, job->options.size);
    client_open(&client);
    client.topology = job->topology;
    const char *failure = client_plan(&client, request, job->tasks, plan);
    client_close(&client);
    records_free(request);
    return failure;
}

static const char *plan_tasks(const struct job *job, struct records *plan) {
    struct idset cpus;
    if (!job->topology || !job->cores || !affinity_get(0, &cpus)) {
        return "the shell does not say what the job holds";
    }
    struct records request = {0};
    records_add(&request, "launcher", "flux");
    records_addf(&request, "ranks=%d", job->tasks);
    records_add(&request, "cores", job->cores);
    records_add(&request, "gpus", job->gpus ? job->gpus : "");
    add_instance(job, &request);
    request_add_surroundings(&request, &cpus, &job->environment);
    if (job->takes_mpibind) {
        const char *wanted =
            job->environment.get(job->environment.owner, "FLUX_MPIBIND_USE_TOPOFILE");
        request_add_mpibind(&request, &job->environment, wanted && *wanted);
    }
    return ask(&request, job, plan);
}

/* Brokers are never bound. Their option goes to the jobs inside, as that of sbatch does. */
static const char *plan_brokers(const struct job *job, struct records *plan) {
    struct records request = {0};
    records_add(&request, "launcher", "flux-brokers");
    request_add_variable(&request, &job->environment, "JBIND");
    return ask(&request, job, plan);
}

const char *job_plan(const struct job *job, bool default_off, struct records *plan) {
    const struct environment *environment = &job->environment;
    const char *options = records_find(&job->options, "options");
    const char *variable = environment->get(environment->owner, "JBIND");
    bool asked_for = options || (variable && *variable);
    if (request_is_off(options, environment)) {
        if (job->runs_brokers) {
            environment->set(environment->owner, "JBIND", "off");
        }
        return NULL;
    }
    if (job->runs_brokers) {
        return asked_for ? plan_brokers(job, plan) : NULL;
    }
    return asked_for || !default_off ? plan_tasks(job, plan) : NULL;
}
