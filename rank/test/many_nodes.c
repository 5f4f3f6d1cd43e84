/* many_nodes NODES RANKS PREFIX: saves the figures of a launch with RANKS on each node, as each
 * node's collector would, and becomes the last one's summary. bench/many_nodes runs it. */
#include "client/jvm.h"
#include "rank/figures.h"
#include "rank/node_file.h"
#include "rank/sampler/history.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SECOND = 1000000000, SECONDS = 10, MOST_RANKS = 256 };

/* The nodes wait for 10% to 40% of their time. Each has as many rows as a collector would keep. */
static struct records lines_of(const char *host, int number, int nodes, int ranks) {
    static struct rank_record record;
    static struct node_rank storage[MOST_RANKS];
    static struct node_rank *list[MOST_RANKS];
    static struct node node;
    node = (struct node){
        .first = {.size = nodes * ranks, .local_size = ranks}, .ranks = list, .count = ranks};
    snprintf(node.host, sizeof node.host, "%s", host);
    history_start(&node, 0);
    for (int i = 0; i < ranks; i++) {
        list[i] = &storage[i];
        *list[i] = (struct node_rank){.entry = {.rank = number * ranks + i, .size = nodes * ranks},
                                      .record = &record,
                                      .has_outcome = true,
                                      .rows = calloc(node.history.capacity, sizeof *list[i]->rows)};
        records_addf(&list[i]->cores, "=%d", i);
        idset_add(&node.cpus, i);
    }
    for (int64_t ns = 0; ns <= (int64_t)SECONDS * SECOND; ns += SECOND / 10) {
        node.counters.of[CLOCK] = ns;
        for (int i = 0; i < ranks; i++) {
            int64_t *counter = list[i]->counters.of;
            counter[PRESENT] = counter[SPAN] = counter[SEEN] = counter[RUN] = counter[BUSIEST] = ns;
            counter[MPI] = ns / 10 * (1 + number % 4);
        }
        if (history_wants(&node.history, ns)) {
            history_add(&node);
        }
        glances_add(&node.history.glances, (struct glance){.working = ranks}, ns);
    }
    struct records lines = {0};
    figures_add_node(&node, &lines);
    for (int i = 0; i < ranks; i++) {
        records_free(&list[i]->cores);
        free(list[i]->rows);
    }
    free(node.history.rows);
    free(node.history.gpu_rows);
    return lines;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        return 2;
    }
    int nodes = (int)strtol(argv[1], NULL, 10);
    int ranks = (int)strtol(argv[2], NULL, 10);
    struct node_file *files = calloc((size_t)nodes, sizeof *files);
    int launches = node_file_open_launches(true);
    int input = memfd_create("lines", 0);
    char host[16];
    for (int node = 0; files && node < nodes; node++) {
        snprintf(host, sizeof host, "n%d", node);
        files[node] = node_file_create(1, host, node * ranks);
        close(files[node].launches);
        files[node].launches = launches;
    }
    puts("started");
    fflush(stdout);
    int lasts = 0;
    for (int node = 0; files && node < nodes; node++) {
        snprintf(host, sizeof host, "n%d", node);
        struct records lines = lines_of(host, node, nodes, ranks);
        if (node_file_end(&files[node], &lines, ranks) == LAST_NODE) {
            lasts += records_write(&lines, input);
        }
        records_free(&lines);
    }
    free(files);
    puts("ended");
    fflush(stdout);
    char folder[64];
    snprintf(folder, sizeof folder, "/proc/self/fd/%d/%016x", dup(launches), 1);
    if (lasts == 1 && lseek(input, 0, SEEK_SET) == 0 && dup2(input, STDIN_FILENO) == 0) {
        jvm_exec(argv[3], "jbind.SummaryMain", (char *[]){folder, NULL});
    }
    return 1;
}
