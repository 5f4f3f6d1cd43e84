#include "rank/sampler/threads.h"

#include "process/stat.h"
#include "rank/sampler/counters.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>

/* The kernel lists threads in the order of their start, so one pass finds the known ones. */
void threads_find(struct threads *threads, pid_t process) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *tasks = opendir(path);
    if (!tasks) {
        return;
    }
    struct records found = {0};
    int next = 0;
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        struct thread thread = {.id = (pid_t)strtol(entry->d_name, NULL, 10)};
        if (thread.id > 0) {
            while (next < threads->count && threads->list[next].id != thread.id) {
                next++;
            }
            records_append(&found, next < threads->count ? &threads->list[next] : &thread,
                           sizeof thread);
        }
    }
    closedir(tasks);
    free(threads->list);
    *threads =
        (struct threads){(struct thread *)found.bytes, (int)(found.size / sizeof(struct thread))};
}

static int slots_used(const struct rank_record *record) {
    return (int)smaller(record->slots_used, THREAD_SLOTS);
}

/* Returns for how long the thread was in OpenMP's runtime since it was last read. */
static int64_t read_slot(struct thread *thread, const struct activity *activity, bool *waits) {
    struct rank_record *record = activity->record;
    for (int i = 0; !thread->slot && i < slots_used(record); i++) {
        thread->slot = record->slots[i].thread == thread->id ? &record->slots[i] : NULL;
    }
    if (!thread->slot || record->slots_miss_work) {
        return 0;
    }
    uint64_t word = stopwatch_load(&thread->slot->waiting);
    int64_t before = thread->waited_ns;
    thread->waited_ns = larger(before, stopwatch_ns(word, activity->now_ns));
    *waits = stopwatch_holders(word) > 0;
    return smaller(thread->waited_ns - before, activity->since_ns);
}

static void read_thread(struct thread *thread, pid_t process, char first_state,
                        struct activity *activity, struct records *text) {
    char *numbers = (char *)records_load(text, "/proc/%d/task/%d/schedstat", process, thread->id);
    int64_t run = larger(0, strtoll(numbers, &numbers, 10) - thread->run_ns);
    int64_t delay = larger(0, strtoll(numbers, NULL, 10) - thread->delay_ns);
    thread->run_ns += run;
    thread->delay_ns += delay;
    /* A sleeper that has not run sleeps still. */
    if (thread->id == process) {
        thread->state = first_state;
    } else if (run > 0 || thread->state != 'S' || thread->run_ns == 0) {
        const char *stat = records_load(text, "/proc/%d/task/%d/stat", process, thread->id);
        thread->state = process_stat_parse(stat).state;
    }
    bool waits = false;
    int64_t waited = read_slot(thread, activity, &waits);
    int64_t outside = activity->since_ns - waited;
    int64_t spin = smaller(waited, larger(0, run - outside));
    activity->run_ns += run;
    activity->delay_ns += delay;
    activity->spin_ns += spin;
    bool leads = thread->slot && thread->slot->leads;
    int64_t busy = smaller(run + delay - spin, outside) + (leads ? waited : 0);
    activity->busiest_ns = larger(activity->busiest_ns, busy);
    activity->any_works |= waits ? leads : thread->state == 'R';
    activity->running += thread->state == 'R';
    /* Lustre waits in state I. */
    activity->on_disk += thread->state == 'D' || thread->state == 'I';
}

void threads_read(struct threads *threads, pid_t process, char first_state,
                  struct activity *activity, struct records *text) {
    for (int i = 0; i < threads->count; i++) {
        read_thread(&threads->list[i], process, first_state, activity, text);
    }
}

void threads_free_slots(struct rank_record *record) {
    for (struct thread_slot *slot = record->slots; slot < record->slots + slots_used(record);
         slot++) {
        if (slot->thread > 0 && kill(slot->thread, 0) != 0 && errno == ESRCH) {
            slot->waiting.word = 0;
            slot->leads = false;
            slot->thread = 0;
        }
    }
}
