#include "rank/sampler/memory.h"

/* A wrapper has done less than this when it starts the program. */
enum { REAL_WORK_TICKS = 20 };

/* A process is steady while its size stays within this part of what it was. */
enum { STEADY_PART = 32 };

static int64_t anonymous_bytes(pid_t process, struct records *text) {
    char *pages = (char *)records_load(text, "/proc/%d/statm", process);
    strtoll(pages, &pages, 10);
    int64_t resident = strtoll(pages, &pages, 10);
    return (resident - strtoll(pages, NULL, 10)) * sysconf(_SC_PAGESIZE);
}

int64_t memory_estimate(struct tree *tree, struct rank_memory *memory, enum memory_change *change,
                        struct records *text) {
    int64_t bytes = 0;
    for (struct process *process = tree->processes; process < tree->processes + tree->count;
         process++) {
        struct process_memory *own = &process->memory;
        if (own->resident_pages != process->stat.resident_pages) {
            own->resident_pages = process->stat.resident_pages;
            own->anonymous_bytes = anonymous_bytes(process->id, text);
        }
        /* What a new process holds may all be its parent's. */
        if (!own->was_seen) {
            own->beyond_anonymous = -own->anonymous_bytes;
            own->was_seen = true;
            *change = MEMORY_NEW_PROCESS;
        }
        /* Processes that write to the pages of a fork need more, and no size shows that. */
        bool is_steady = tree->count == 1 && llabs(own->resident_pages - own->pages_in_round) <=
                                                 own->pages_in_round / STEADY_PART;
        if (!is_steady && *change == MEMORY_STEADY) {
            *change = MEMORY_UNSTEADY;
        }
        bytes += larger(0, own->anonymous_bytes + own->beyond_anonymous);
        memory->largest_bytes =
            larger(memory->largest_bytes, own->resident_pages * sysconf(_SC_PAGESIZE));
    }
    return bytes;
}

/* Clean pages of files are left out, since any process may have brought them in. */
static void add_domains(char *maps, struct domain_bytes *domains) {
    for (char *line; (line = strsep(&maps, "\n"));) {
        if (strstr(line, " anon=") || strstr(line, " dirty=")) {
            int64_t page_bytes = 1024 * number_after(line, " kernelpagesize_kB=");
            for (char *word = line; (word = strstr(word, " N"));) {
                long domain = strtol(word + 2, &word, 10);
                if (*word == '=' && domain >= 0 && domain < MOST_DOMAINS) {
                    domains->in[domain] += page_bytes * strtoll(word + 1, NULL, 10);
                }
            }
        }
    }
}

static void read_process(struct process *process, struct rank_memory *memory,
                         struct records *text) {
    struct process_memory *own = &process->memory;
    own->pages_in_round = process->stat.resident_pages;
    int64_t anonymous = anonymous_bytes(process->id, text);
    const char *sums = records_load(text, "/proc/%d/smaps_rollup", process->id);
    int64_t share = 1024 * (number_after(sums, "\nPss:") + number_after(sums, "Private_Hugetlb:"));
    own->beyond_anonymous_next = share > 0 ? share - anonymous : own->beyond_anonymous;
    if (access("/sys/devices/system/node/node1", F_OK) == 0 &&
        *records_load(text, "/proc/%d/numa_maps", process->id)) {
        add_domains(text->bytes, &memory->next_domains);
    }
    if (process->threads.count > 0 &&
        process->threads.list[0].run_ns > (int64_t)REAL_WORK_TICKS * NS_PER_TICK) {
        const char *maps = records_load(text, "/proc/%d/maps", process->id);
        memory->lacks_library |= *maps && !strstr(maps, "/lib/jbind/jbind_");
        memory->uses_gpu |= strstr(maps, " /dev/nvidia") || strstr(maps, " /dev/dri/render");
    }
}

bool memory_read_next(struct tree *tree, struct rank_memory *memory, int round,
                      struct records *text) {
    for (struct process *process = tree->processes; process < tree->processes + tree->count;
         process++) {
        if (process->memory.round != round) {
            process->memory.round = round;
            read_process(process, memory, text);
            return true;
        }
    }
    return false;
}

static int64_t total_of(const struct domain_bytes *domains) {
    int64_t total = 0;
    for (int i = 0; i < MOST_DOMAINS; i++) {
        total += domains->in[i];
    }
    return total;
}

void memory_end_round(struct tree *tree, struct rank_memory *memory, int round) {
    for (int i = 0; i < tree->count; i++) {
        struct process_memory *own = &tree->processes[i].memory;
        if (own->round == round) {
            own->beyond_anonymous = own->beyond_anonymous_next;
        }
    }
    if (4 * total_of(&memory->next_domains) >= 3 * total_of(&memory->domains)) {
        memory->domains = memory->next_domains;
    }
    memory->next_domains = (struct domain_bytes){0};
}
