/* A job of five days takes the room of one of a minute, and loses nothing of its totals. */
#include "rank/figures.h"
#include "rank/sampler/history.h"

#include <assert.h>
#include <stdio.h>

static const int64_t SECOND = 1000000000;
static const int64_t START = 1800000000123456789;

static size_t bytes_after(int64_t seconds) {
    static struct rank_record record;
    static struct node_rank rank;
    static struct node node;
    struct node_rank *ranks[] = {&rank};
    node = (struct node){.first = {.size = 1, .local_size = 1}, .ranks = ranks, .count = 1};
    struct history *history = &node.history;
    history_start(&node, START);
    rank =
        (struct node_rank){.record = &record, .rows = calloc(history->capacity, sizeof *rank.rows)};
    for (int64_t ns = 0; ns < seconds * SECOND; ns += history->width_ns / 4) {
        node.counters.of[CLOCK] = ns;
        rank.counters.of[RUN] = ns / 2;
        if (history_wants(history, START + ns)) {
            history_add(&node);
        }
        glances_add(&history->glances, (struct glance){.working = 1}, START + ns);
    }
    assert(history->count >= history->capacity / 2 && history->count < history->capacity);
    for (int row = 1; row < history->count; row++) {
        int64_t ns = history->rows[row].of[CLOCK];
        assert(rank.rows[row].of[RUN] == ns / 2);
        assert((START + ns) / history->width_ns ==
               (START + history->rows[row - 1].of[CLOCK]) / history->width_ns + 1);
    }
    const struct glances *glances = &history->glances;
    assert(glances->count >= MOST_GLANCES / 2 - 1 && glances->count < MOST_GLANCES);
    assert(glances->first == START / glances->step_ns + 1);
    struct records lines = {0};
    figures_add_node(&node, &lines);
    size_t bytes = lines.size;
    records_free(&lines);
    free(rank.rows);
    free(history->rows);
    free(history->gpu_rows);
    return bytes;
}

int main(void) {
    size_t minute = bytes_after(60);
    size_t days = bytes_after(5LL * 86400);
    assert(days < 3 * minute);
    printf("history: %zu bytes after a minute, and %zu after five days\n", minute, days);
    return 0;
}
