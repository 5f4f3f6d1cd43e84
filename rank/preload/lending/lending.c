#include "rank/preload/lending/lending.h"

#include "rank/preload/lending/owner.h"
#include "rank/preload/own_record.h"
#include "rank/quick_clock.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static struct rank_record *record;
static struct borrower borrower;
static bool has_looked;

/* Whether this thread started MPI, and is now neither waiting nor in a parallel region. */
static _Thread_local bool ready;

static void stop_in_child(void) {
    ready = false;
}

/* A launch inside this rank inherits the plan, but its ranks have other CPUs. */
static bool plan_is_for(const struct rank_record *rank) {
    const char *cpus = getenv("JBIND_CPUS");
    return lending_plan()->own_threads > 0 && cpus && strcmp(cpus, rank->cpus) == 0;
}

void lending_open(void) {
    if (record) {
        return;
    }
    int before = errno;
    record = own_record();
    if (record && plan_is_for(record) && stopwatch_holders(stopwatch_load(&record->span)) == 0) {
        borrower = (struct borrower){.lending = &record->lending, .plan = lending_plan()};
        owner_open(&record->lending, !strpbrk(record->cpus, ",-"));
        pthread_atfork(NULL, NULL, stop_in_child);
    }
    errno = before;
}

static bool adopt(struct rank_record *other) {
    struct lending_plan *plan = lending_plan();
    if (other->key != record->key || strcmp(other->launch, record->launch) != 0 ||
        other->lending.thread == 0) {
        return false;
    }
    for (int i = 0; i < plan->neighbour_count; i++) {
        if (plan->neighbours[i].local_rank == other->local_rank) {
            plan->neighbours[i].lending = &other->lending;
            return true;
        }
    }
    return false;
}

/* Records have no names, so that none is ever left behind. Their holders are found in
 * /proc. */
void lending_find_neighbours(void) {
    if (!borrower.lending || has_looked) {
        return;
    }
    int before = errno;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        struct rank_record *other = pid > 0 ? record_of(pid) : NULL;
        if (other && !adopt(other)) {
            munmap(other, sizeof *other);
        }
    }
    if (processes) {
        closedir(processes);
    }
    has_looked = true;
    ready = true;
    errno = before;
}

bool lending_enter_mpi(bool blocks) {
    if (!ready) {
        return false;
    }
    borrower_wake_neighbours(&borrower);
    if (blocks) {
        ready = false;
        owner_waits(quick_ns());
    }
    return blocks;
}

void lending_leave_mpi(void) {
    owner_works();
    borrower.back_at_ns = quick_ns();
    ready = true;
}

struct borrower *lending_pause(void) {
    bool was_ready = ready;
    ready = false;
    return was_ready ? &borrower : NULL;
}

void lending_resume(const struct borrower *paused) {
    ready |= paused != NULL;
}
