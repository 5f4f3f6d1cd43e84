#include "shell-plugin/job.h"

#include "client/asked.h"
#include "client/client.h"
#include "client/profile.h"
#include "client/request.h"
#include "client/site_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The shell's own variables are its broker's, which tell how Flux came by its resources. */
static void add_instance(struct records *request) {
    if (getenv("FLUX_HWLOC_XMLFILE")) {
        records_add(request, "topology-from-file", "");
    }
    const char *filter = getenv("ROCR_VISIBLE_DEVICES");
    if (filter) {
        records_add(request, "instance-rocr", filter);
    }
}

/* A template such as --env=CUDA_VISIBLE_DEVICES={{task.localid}} chooses each task's GPUs. */
static void add_gpus_of_tasks(const struct job *job, struct records *request) {
    const char *const *name = GPU_VARIABLES;
    while (*name && !job->differs_by_task(*name)) {
        name++;
    }
    if (!*name) {
        return;
    }
    records_add(request, "gpus-per-rank", "");
    for (int task = 0; task < job->tasks; task++) {
        job->look_at_task(task);
        records_addf(request, "task=%d", task);
        request_add_gpus(request, &job->environment);
    }
    job->look_at_task(0);
}

static const char *ask(struct records *request, const struct job *job, struct records *plan) {
    struct client client;
    records_append(request, job->options.bytes, job->options.size);
    client_open(&client, &job->environment);
    client.topology = job->topology;
    const char *failure = client_plan(&client, request, job->tasks, plan);
    client_close(&client);
    records_free(request);
    return failure;
}

/* The jobs inside an allocation have no queue, so they inherit the allocation's. */
#define QUEUE_VARIABLE "JBIND_QUEUE"

static const char *queue_of(const struct job *job) {
    return job->queue ? job->queue : job->environment.get(job->environment.owner, QUEUE_VARIABLE);
}

static const char *plan_tasks(const struct job *job, bool is_unasked, struct records *plan) {
    struct idset cpus;
    if (!job->topology || !job->cores || !affinity_get(0, &cpus)) {
        return "the shell does not say what the job holds";
    }
    struct records request = {0};
    records_add(&request, "launcher", "flux");
    request_add_ranks(&request, job->tasks, job->all_tasks, job->nodes);
    request_add_count(&request, "cores-per-task", job->cores_per_task);
    records_add(&request, "cores", job->cores);
    records_add(&request, "gpus", job->gpus ? job->gpus : "");
    add_instance(&request);
    request_add_surroundings(&request, &cpus, &job->environment);
    if (job->takes_mpibind) {
        const char *wanted =
            job->environment.get(job->environment.owner, "FLUX_MPIBIND_USE_TOPOFILE");
        request_add_mpibind(&request, &job->environment, wanted && *wanted);
    }
    site_add_queue(&request, queue_of(job), is_unasked);
    add_gpus_of_tasks(job, &request);
    return ask(&request, job, plan);
}

/* Brokers are never bound. Their option goes to the jobs inside, as that of sbatch does. */
static const char *plan_brokers(const struct job *job, struct records *plan) {
    struct records request = {0};
    records_add(&request, "launcher", "flux-brokers");
    site_add_queue(&request, queue_of(job), false);
    if (job->queue && records_find(&request, "queue")) {
        job->environment.set(job->environment.owner, QUEUE_VARIABLE, job->queue);
    }
    request_add_variable(&request, &job->environment, "JBIND");
    return ask(&request, job, plan);
}

const char *job_plan(const struct job *job, bool default_off, struct records *plan) {
    const struct environment *environment = &job->environment;
    const char *options = records_find(&job->options, "options");
    if (!job->runs_brokers) {
        bool is_unasked = default_off && !asked_anything(options, environment);
        bool asks = asked_or_default(options, default_off && !site_tells_jobs_apart(), environment);
        return asks ? plan_tasks(job, is_unasked, plan) : NULL;
    }
    if (asked_off(options, environment)) {
        environment->set(environment->owner, "JBIND", "off");
        return NULL;
    }
    bool asks = asked_anything(options, environment) || site_tells_jobs_apart();
    return asks ? plan_brokers(job, plan) : NULL;
}

void job_export_given(const struct job *job) {
    struct idset cores = {0};
    idset_parse(job->cores ? job->cores : "", &cores);
    const char *queue = queue_of(job);
    char given[128];
    snprintf(given, sizeof given, "%d %.0f %s", idset_count(&cores), job->seconds,
             queue ? queue : "");
    job->environment.set(job->environment.owner, GIVEN_VARIABLE, given);
}

bool job_is_dry_run(const struct job *job) {
    struct records request = {0};
    struct records reply = {0};
    records_add(&request, "launcher", "flux-dry-run");
    request_add_variable(&request, &job->environment, "JBIND");
    bool dry_run = !ask(&request, job, &reply) && records_find(&reply, "word");
    records_free(&reply);
    return dry_run;
}
