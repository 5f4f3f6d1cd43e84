#include "rank/sampler/glances.h"

enum { WAIT_NS = 200000, LONG_WAIT_NS = 5000000 };

void glance_add_rank(struct glance *glance, const struct rank_record *record, int64_t now_ns) {
    if (stopwatch_holders(stopwatch_load(&record->span)) == 0) {
        return;
    }
    bool in_call = stopwatch_holders(stopwatch_load(&record->mpi)) > 0;
    bool polls = now_ns - record->poll_ended_ns < WAIT_NS;
    if ((!in_call && !polls) || stopwatch_holders(stopwatch_load(&record->mpi_files)) > 0) {
        glance->working++;
    } else {
        glance->waiting += now_ns - record->mpi_entered_ns > WAIT_NS;
        glance->waiting_long += now_ns - record->mpi_entered_ns > LONG_WAIT_NS;
    }
}

/* Each is put off by a time that looks random, so that glances keep step with no program. */
int64_t glances_next_ns(const struct glances *glances) {
    int64_t due_ns = (glances->first + glances->count) * glances->step_ns;
    uint64_t hash = (uint64_t)(due_ns / FIRST_GLANCE_STEP_NS) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9U;
    return due_ns + (int64_t)((hash >> 32) % FIRST_GLANCE_STEP_NS);
}

static void thin_out(struct glances *glances) {
    int kept = 0;
    for (int i = (int)(glances->first % 2); i < glances->count; i += 2) {
        glances->list[kept++] = glances->list[i];
    }
    glances->count = kept;
    glances->first = (glances->first + 1) / 2;
    glances->step_ns *= 2;
}

void glances_add(struct glances *glances, struct glance glance, int64_t real_ns) {
    while (glances_next_ns(glances) <= real_ns) {
        glances->list[glances->count++] = (struct glance){0};
        if (glances_next_ns(glances) > real_ns) {
            glances->list[glances->count - 1] = glance;
        }
        if (glances->count == glances->capacity) {
            thin_out(glances);
        }
    }
}
