#include "rank/sampler/history.h"

/* The kernel adds to a running thread's time only at its ticks, which would swamp narrower cells.
 */
enum { FIRST_WIDTH_NS = 1 << 27 };

/* The last node reads the rows of all ranks, so a large launch keeps fewer for each. */
enum { MOST_ROWS = 128, FEWEST_ROWS = 4, ROWS_ON_A_NODE = 8192, ROWS_IN_A_LAUNCH = 1 << 20 };
enum { FEWEST_GLANCES = 64, GLANCES_IN_A_LAUNCH = 1 << 19 };

void history_start(struct node *node, int64_t real_ns) {
    struct history *history = &node->history;
    const struct profiled_rank *first = &node->first;
    int64_t rows = smaller(ROWS_ON_A_NODE / first->local_size, ROWS_IN_A_LAUNCH / first->size);
    history->capacity = (int)larger(FEWEST_ROWS, smaller(rows, MOST_ROWS));
    history->rows = calloc((size_t)history->capacity, sizeof *history->rows);
    history->gpu_rows =
        calloc((size_t)history->capacity * (size_t)node->gpus.count + 1, sizeof *history->gpu_rows);
    history->capacity = history->rows && history->gpu_rows ? history->capacity : 0;
    history->width_ns = FIRST_WIDTH_NS;
    history->started_ns = real_ns;
    int64_t glances = (int64_t)GLANCES_IN_A_LAUNCH * first->local_size / first->size;
    history->glances =
        (struct glances){.capacity = (int)larger(FEWEST_GLANCES, smaller(glances, MOST_GLANCES)),
                         .step_ns = FIRST_GLANCE_STEP_NS,
                         .first = real_ns / FIRST_GLANCE_STEP_NS + 1};
}

static bool is_in_new_cell(const struct history *history, int rows, int64_t real_ns) {
    int64_t last_ns = history->started_ns + (rows > 0 ? history->rows[rows - 1].of[CLOCK] : 0);
    return real_ns / history->width_ns > last_ns / history->width_ns;
}

bool history_wants(const struct history *history, int64_t real_ns) {
    return history->capacity > 0 && is_in_new_cell(history, history->count, real_ns);
}

static void thin_out(struct node *node) {
    struct history *history = &node->history;
    history->width_ns *= 2;
    int kept = 0;
    for (int row = 0; row < history->count; row++) {
        if (is_in_new_cell(history, kept, history->started_ns + history->rows[row].of[CLOCK])) {
            history->rows[kept] = history->rows[row];
            for (int i = 0; i < node->count; i++) {
                node->ranks[i]->rows[kept] = node->ranks[i]->rows[row];
            }
            for (int i = 0; i < node->gpus.count; i++) {
                history_of_gpu(history, i)[kept] = history_of_gpu(history, i)[row];
            }
            kept++;
        }
    }
    history->count = kept;
}

void history_add(struct node *node) {
    struct history *history = &node->history;
    history->rows[history->count] = node->counters;
    for (int i = 0; i < node->count; i++) {
        node->ranks[i]->rows[history->count] = node->ranks[i]->counters;
    }
    for (int i = 0; i < node->gpus.count; i++) {
        history_of_gpu(history, i)[history->count] = gpu_counters_of(&node->gpus.list[i]);
    }
    history->count++;
    while (history->count == history->capacity) {
        thin_out(node);
    }
}
