/* A rank's raw figures, as the line of JSON that jbind.profile.RankTimes reads. */
#ifndef JBIND_FIGURES_H
#define JBIND_FIGURES_H

#include "client/idset.h"
#include "rank/record.h"

/* What a rank's holder learns when the command ends. */
struct outcome {
    bool has_status;
    int status;
    bool was_told_to_end;
    /* Whether the parent stays for the summary, although its rank may not be the last. */
    bool stays;
    int64_t ended_ns;
    /* All 0 if it is not known. */
    struct usage usage;
};

struct figures {
    const struct rank_record *record;
    struct records cores;
    /* False while the rank runs, and for good if its holder was killed. */
    bool has_outcome;
    /* Its `ended_ns` is 0 while the rank runs. */
    struct outcome outcome;
};

/* Names each core by the first of its CPUs. */
void figures_add_cores(const struct idset *cpus, struct records *text);

/* Appends the line, with no NUL. */
void figures_add_line(const struct figures *rank, const char *host, struct records *lines);

#endif
