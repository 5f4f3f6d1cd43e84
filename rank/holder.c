#include "rank/holder.h"

#include "client/descriptors.h"
#include "client/idset.h"
#include "rank/collector.h"
#include "rank/quick_clock.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* A launcher watches the command's descriptors to learn when it has closed them. Only standard
 * error stays, and the gate in the place of standard output. */
static void drop_descriptors(int gate) {
    dup2(gate, STDOUT_FILENO);
    dup2(open("/dev/null", O_RDWR), STDIN_FILENO);
    if (gate == STDERR_FILENO || fcntl(STDERR_FILENO, F_GETFD) < 0) {
        dup2(STDIN_FILENO, STDERR_FILENO);
    }
    descriptors_close_from(RECORD_DESCRIPTOR, sysconf(_SC_OPEN_MAX));
}

/* If it cannot be shared, the rank is missing from the summary. */
static struct rank_record *create_record(const struct profiled_rank *rank, pid_t command) {
    static struct rank_record unshared;
    struct rank_record *record = MAP_FAILED;
    if (memfd_create(RECORD_NAME, MFD_CLOEXEC) != RECORD_DESCRIPTOR) {
        dup2(STDIN_FILENO, RECORD_DESCRIPTOR);
    } else if (ftruncate(RECORD_DESCRIPTOR, sizeof *record) == 0) {
        record =
            mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, RECORD_DESCRIPTOR, 0);
    }
    record = record == MAP_FAILED ? &unshared : record;
    record->version = RECORD_VERSION;
    record->pid = command;
    record->rank = rank->rank;
    record->size = rank->size;
    record->local_rank = rank->local_rank;
    record->key = rank->key;
    record->started_ns = kernel_ns();
    snprintf(record->launch, sizeof record->launch, "%s", rank->launch);
    struct idset cpus = {0};
    struct records list = {0};
    affinity_get(0, &cpus);
    idset_record(&cpus, "", &list);
    if (!list.broken && list.size <= sizeof record->cpus) {
        memcpy(record->cpus, list.bytes + 1, list.size - 1);
    }
    records_free(&list);
    atomic_thread_fence(memory_order_release);
    memcpy(record->magic, RECORD_MAGIC, sizeof record->magic);
    return record;
}

/* A rank that is measured within a profiled job has two holders, which keep one record. Any other
 * outer rank is only a launcher, unless it is a job's script. */
static struct rank_record *share_outer_record(const struct profiled_rank *rank, pid_t command) {
    int descriptor = record_open(record_holder_of(command));
    struct rank_record *outer = record_map(descriptor);
    if (outer && rank->folder && outer->rank == rank->rank && outer->size == rank->size) {
        return outer;
    }
    if (outer && strcmp(outer->launch, "job") != 0) {
        outer->doubts |= STARTED_RANKS;
    }
    close(descriptor);
    return NULL;
}

struct holder holder_open(const char *prefix, const struct profiled_rank *rank, pid_t command,
                          int gate) {
    drop_descriptors(gate);
    struct holder holder = {.record = share_outer_record(rank, command), .collector = -1};
    holder.record = holder.record ? holder.record : create_record(rank, command);
    if (rank->duties & TO_SUMMARISE || rank->folder) {
        holder.collector = collector_join(prefix, rank, command);
    }
    return holder;
}

void holder_open_gate(void) {
    dup2(STDIN_FILENO, STDOUT_FILENO);
}

void holder_tell(struct holder *holder, const struct outcome *outcome) {
    if (send(holder->collector, outcome, sizeof *outcome, MSG_NOSIGNAL | MSG_DONTWAIT) <= 0) {
        holder->collector = -1;
    }
}

bool holder_must_keep_launcher(const struct holder *holder, const struct profiled_rank *rank) {
    return strstr(rank->launch, "mpich") == rank->launch && getenv("SLURM_JOB_ID") &&
           stopwatch_holders(stopwatch_load(&holder->record->span)) == 0;
}

void holder_await_summary(const struct holder *holder, int most_ms) {
    if (holder->collector >= 0) {
        poll(&(struct pollfd){.fd = holder->collector, .events = POLLIN}, 1, most_ms);
    }
}
