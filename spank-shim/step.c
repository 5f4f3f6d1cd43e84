#include "spank-shim/step.h"

#include "client/brokers.h"
#include "client/client.h"
#include "client/plan.h"
#include "client/profile.h"
#include "client/request.h"
#include "spank-shim/job_environment.h"
#include "spank-shim/meeting.h"
#include "spank-shim/option.h"
#include "spank-shim/whole_job.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Above this are the batch, extern and interactive steps. */
static const uint32_t LAST_ORDINARY_STEP = 0xfffffff0;

static struct {
    uint32_t tasks;
    struct meeting *meeting;
    struct records before_tasks;
} step;

static void remember(const struct environment *job, const char *name, const char *key) {
    const char *value = job->get(job->owner, name);
    /* srun's "quiet" alone is the same request as none. */
    if (value && strcmp(value, "quiet") != 0) {
        records_add(&step.before_tasks, key, value);
    }
}

static bool runs_brokers(spank_t spank) {
    int count = 0;
    char **command = NULL;
    spank_get_item(spank, S_JOB_ARGV, &count, &command);
    return starts_brokers((const char *const *)command);
}

void step_prepare(spank_t spank) {
    struct environment job = job_environment(spank);
    uint32_t id = UINT32_MAX;
    spank_get_item(spank, S_JOB_STEPID, &id);
    spank_get_item(spank, S_JOB_LOCAL_TASK_COUNT, &step.tasks);
    if (id <= LAST_ORDINARY_STEP && step.tasks > 0 && option_wants_binding(&job) &&
        !runs_brokers(spank)) {
        step.meeting = meeting_create((int)step.tasks);
        /* Slurm overwrites both variables before the tasks start. */
        remember(&job, "SLURM_CPU_BIND", "cpu-bind");
        remember(&job, "SLURM_STEP_GPUS", "step-gpus");
    }
}

static void add_cores(spank_t spank, spank_item_t item, const char *key, struct records *request) {
    char *cores = NULL;
    spank_get_item(spank, item, &cores);
    records_add(request, key, cores ? cores : "");
}

static int number_of(spank_t spank, spank_item_t item) {
    uint32_t number = 0;
    return spank_get_item(spank, item, &number) == ESPANK_SUCCESS ? (int)number : -1;
}

static void build_request(spank_t spank, const struct environment *job, struct records *request) {
    struct idset cpus;
    memset(&cpus, 0xff, sizeof cpus);
    request->broken = !affinity_within_cgroup(&cpus);
    records_add(request, "launcher", "slurm");
    request_add_ranks(request, (int)step.tasks, number_of(spank, S_JOB_TOTAL_TASK_COUNT),
                      number_of(spank, S_JOB_NNODES));
    request_add_count(request, "cpus-per-task", number_of(spank, S_STEP_CPUS_PER_TASK));
    add_cores(spank, S_STEP_ALLOC_CORES, "cores", request);
    add_cores(spank, S_JOB_ALLOC_CORES, "job-cores", request);
    records_append(request, step.before_tasks.bytes, step.before_tasks.size);
    request_add_surroundings(request, &cpus, job);
    request_add_slurm_layout(request, job);
    request_add_variable(request, job, "SLURM_THREADS_PER_CORE");
    request_add_variable(request, job, "SLURM_HINT");
    if (records_find(&step.before_tasks, "cpu-bind")) {
        request_add_variable(request, job, "JBIND_CPUS");
    }
    if (request_slurm_binds_gpus(job)) {
        records_add(request, "gpus-per-rank", "");
    }
    option_add_to(request, job);
}

/* Whether the CPUs that Slurm gave each task may have to stay. */
static bool masks_matter(const struct environment *job) {
    struct records layout = {0};
    bool given = request_add_slurm_layout(&layout, job);
    records_free(&layout);
    return given || step.tasks == 1 || records_find(&step.before_tasks, "cpu-bind");
}

/* Tells task 0 what only this task knows. Returns whether the step's tasks do so. */
static bool leave_facts(int task, const struct environment *job) {
    bool gpus = request_slurm_binds_gpus(job);
    bool mask = masks_matter(job);
    struct records facts = {0};
    struct idset cpus = {0};
    records_addf(&facts, "task=%d", task);
    if (gpus) {
        request_add_gpus(&facts, job);
    }
    if (mask) {
        facts.broken |= !affinity_get(0, &cpus);
        idset_record(&cpus, "mask", &facts);
    }
    if (gpus || mask) {
        meeting_leave_facts(step.meeting, task, &facts);
    }
    records_free(&facts);
    return gpus || mask;
}

static void plan_for_all(spank_t spank, const struct environment *job, bool with_facts) {
    struct records request = {0};
    struct records plan = {0};
    struct client client;
    build_request(spank, job, &request);
    client_open(&client, job);
    const char *failure = with_facts && !meeting_collect_facts(step.meeting, &request)
                              ? "not every task said which CPUs and GPUs it has"
                              : client_plan(&client, &request, (int)step.tasks, &plan);
    client_close(&client);
    uint32_t node_id = 0;
    spank_get_item(spank, S_JOB_NODEID, &node_id);
    const char *node = job->get(job->owner, "SLURMD_NODENAME");
    node = node ? node : "this node";
    if (failure) {
        fprintf(stderr, "jbind: warning: keeping Slurm's binding on %s: %s\n", node, failure);
    } else {
        plan_print(&plan, node, node_id == 0);
    }
    meeting_publish(step.meeting, &plan);
    records_free(&request);
    records_free(&plan);
}

void step_bind_task(spank_t spank) {
    struct environment job = job_environment(spank);
    /* It may have been inherited from the bound rank that called srun or sbatch. */
    job.set(job.owner, "JBIND_ACTIVE", NULL);
    int task = 0;
    if (!step.meeting || spank_get_item(spank, S_TASK_ID, &task) != ESPANK_SUCCESS) {
        return;
    }
    bool with_facts = leave_facts(task, &job);
    if (task == 0) {
        plan_for_all(spank, &job, with_facts);
    }
    struct records plan = meeting_await(step.meeting);
    if (plan.size == 0) {
        return;
    }
    /* Returning an error would add lines from Slurm for each task, and `optional` would ignore it.
     */
    if (plan_exit_status(&plan) != PLAN_GOES_ON) {
        _exit(plan_exit_status(&plan));
    }
    plan_apply(&plan, task, &job);
    if (profile_duties(&plan)) {
        struct profiled_rank rank = profile_rank_of("slurm", &job);
        rank.duties = profile_duties(&plan);
        rank.local_size = (int)step.tasks;
        rank.starter = getppid();
        rank.launcher_waits = option_names_profile(&job);
        spank_get_item(spank, S_JOB_ARGV, &(int){0}, &rank.command);
        whole_job_note_cores(spank);
        profile_start(NULL, &rank, &job);
    }
}
