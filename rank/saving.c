#include "rank/saving.h"

#include "client/cgroup.h"
#include "client/deadline.h"
#include "client/jvm.h"
#include "rank/figures.h"
#include "rank/measured_files.h"
#include "rank/node_file.h"
#include "rank/sampler/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* All nodes share one file system, so both the pauses and the patience grow with their number. */
enum { LEAST_PAUSE_MS = 250, MOST_PAUSE_MS = 30000, PAUSE_MS_PER_NODE = 5 };
enum { PATIENCE_MS = 10000, SHORT_PATIENCE_MS = 2000, PATIENCE_MS_PER_NODE = 4 };

static struct {
    pthread_t thread;
    bool has_thread;
    sem_t news;
    atomic_bool ranks_have_ended;
    /* These are the thread's until it has ended. */
    bool has_file;
    struct node_file file;
    enum node_ending ending;
} saving;

static long long nodes_in_launch(const struct node *node) {
    return node->first.size / node->first.local_size;
}

static struct timespec after_ms(long long ms) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long long ns = now.tv_nsec + ms * 1000000;
    return (struct timespec){now.tv_sec + ns / 1000000000, ns % 1000000000};
}

static struct records lines_of(struct node *node) {
    struct records lines = {0};
    pthread_mutex_lock(&node->lock);
    sampler_read_records(node);
    figures_add_node(node, &lines);
    pthread_mutex_unlock(&node->lock);
    return lines;
}

/* An earlier run's summary must not pass for this one's. Any other file stays. */
static void remove_old_summary(void) {
    static const char START[] = "{\"size\":";
    const char *name = getenv("JBIND_PROFILE_SUMMARY");
    char path[PATH_MAX];
    struct stat about;
    if (name && realpath(name, path) && stat(path, &about) == 0 && S_ISREG(about.st_mode)) {
        char start[sizeof START] = "";
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (read(file, start, sizeof start - 1) > 0 && strcmp(start, START) == 0) {
            unlink(path);
        }
        close(file);
    }
}

static struct node_file *file_of(const struct node *node) {
    if (!saving.has_file) {
        saving.file = node->first.folder
                          ? node_file_in(node->first.folder)
                          : node_file_create(node->first.key, node->host, node->first.rank);
        saving.has_file = true;
    }
    return &saving.file;
}

/* `jbind watch` reads this. A new file takes the old one's place, so that it is always whole. */
static void show(const struct records *lines) {
    int file = memfd_create("jbind-samples", MFD_CLOEXEC);
    if (records_write(lines, file)) {
        dup3(file, RECORD_DESCRIPTOR, O_CLOEXEC);
    }
    close(file);
}

static void save_until_ranks_end(struct node *node) {
    long long started_ms = now_ms();
    long long least_ms = LEAST_PAUSE_MS + PAUSE_MS_PER_NODE * nodes_in_launch(node);
    for (struct timespec next = after_ms(LEAST_PAUSE_MS); !saving.ranks_have_ended;) {
        if (TEMP_FAILURE_RETRY(sem_timedwait(&saving.news, &next)) == 0) {
            measured_files_write(node);
            continue;
        }
        struct records lines = lines_of(node);
        show(&lines);
        node_file_save(file_of(node), &lines);
        records_free(&lines);
        long long tenth_ms = (now_ms() - started_ms) / 10;
        next = after_ms(least_ms + (tenth_ms < MOST_PAUSE_MS ? tenth_ms : MOST_PAUSE_MS));
    }
}

/* `jbind measure` keeps the figures, and leaves the summary to `jbind report`. */
static void save_measurement(struct node *node) {
    save_until_ranks_end(node);
    struct records lines = lines_of(node);
    bool saved = node_file_save(file_of(node), &lines) && close(saving.file.descriptor) == 0;
    saving.ending = saved ? OTHERS_RUN : NOT_SAVED;
    records_free(&lines);
    measured_files_write(node);
}

static void *save(void *argument) {
    struct node *node = argument;
    saving.ending = OTHERS_RUN;
    if (node->first.folder) {
        save_measurement(node);
        return NULL;
    }
    remove_old_summary();
    /* Other nodes must learn of this one at once. A short launch on one node needs no file. */
    bool has_all_ranks = node->first.local_size >= node->first.size;
    if (!has_all_ranks) {
        file_of(node);
    }
    save_until_ranks_end(node);
    if (saving.has_file) {
        struct records lines = lines_of(node);
        saving.ending = node_file_end(file_of(node), &lines, node->count);
        records_free(&lines);
    }
    if (has_all_ranks) {
        saving.ending = LAST_NODE;
    }
    return NULL;
}

void saving_start(struct node *node) {
    sem_init(&saving.news, 0, 0);
    saving.has_thread = pthread_create(&saving.thread, NULL, save, node) == 0;
}

void saving_wake(void) {
    sem_post(&saving.news);
}

static void end_after(long long ms) {
    sigset_t none;
    sigemptyset(&none);
    signal(SIGALRM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm((unsigned)(ms / 1000));
}

/* Java reads this node's lines as its standard input, and the others in the launch's folder. */
static void become_summary(const char *prefix, const struct records *lines, int launches,
                           const char *launch) {
    char folder[64];
    snprintf(folder, sizeof folder, "/proc/self/fd/%d/%s", launches, launch);
    bool has_folder = fcntl(launches, F_SETFD, 0) == 0;
    int input = memfd_create("jbind-profile", MFD_CLOEXEC);
    /* Schedulers fail a step in which anything runs out of memory, so Java must not try. */
    if (cgroup_memory_room() < HELPER_BYTES) {
        fputs("jbind: warning: the summary needs 80 MB of room under the job's memory limit\n",
              stderr);
    } else if (records_write(lines, input) && lseek(input, 0, SEEK_SET) == 0 &&
               dup2(input, STDIN_FILENO) == STDIN_FILENO) {
        jvm_exec(prefix, "jbind.SummaryMain", (char *[]){has_folder ? folder : NULL, NULL});
    }
}

void saving_end(struct node *node, const char *prefix) {
    if (node->first.duties & QUIETLY) {
        /* The launcher may be waiting for this process to close the rank's standard error. */
        (void)!dup(STDERR_FILENO);
        dup2(STDIN_FILENO, STDERR_FILENO);
    }
    bool is_alone = node->first.local_size >= node->first.size;
    long long patience_ms =
        (is_alone || node->first.duties & QUIETLY ? SHORT_PATIENCE_MS : PATIENCE_MS) +
        PATIENCE_MS_PER_NODE * nodes_in_launch(node);
    struct timespec deadline = after_ms(patience_ms);
    saving.ranks_have_ended = true;
    saving_wake();
    bool in_time = saving.has_thread && pthread_timedjoin_np(saving.thread, NULL, &deadline) == 0;
    bool saved = in_time && saving.ending != NOT_SAVED;
    if (!saved) {
        fprintf(stderr, "jbind: warning: cannot save the profile of %s%s; check %s\n", node->host,
                in_time ? "" : " in time", node->first.folder ? "--output" : "JBIND_PROFILE_DIR");
    }
    if (!node->first.folder && (!saved || saving.ending == LAST_NODE)) {
        struct records lines = lines_of(node);
        affinity_set(&node->cpus);
        end_after(PATIENCE_MS + 2 * patience_ms);
        become_summary(prefix, &lines, saved && saving.has_file ? saving.file.launches : -1,
                       saved ? saving.file.launch : "");
        records_free(&lines);
    }
}

void saving_recover(const char *prefix, uint64_t key) {
    char launch[17];
    snprintf(launch, sizeof launch, "%016llx", (unsigned long long)key);
    end_after(PATIENCE_MS);
    /* srun may have closed standard input, whose number the folder must not get. */
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    int launches = node_file_open_launches(false);
    if (faccessat(launches, launch, F_OK, 0) == 0) {
        end_after(SUMMARY_MOST_MS);
        become_summary(prefix, &(struct records){0}, launches, launch);
    }
}

void saving_end_allocation(const char *prefix) {
    end_after(PATIENCE_MS);
    jvm_exec(prefix, "jbind.AllocationMain", (char *[]){NULL});
}
