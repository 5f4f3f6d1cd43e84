#include "rank/measured_files.h"

#include "process/ending.h"
#include "rank/figures.h"
#include "rank/sampler/sampler.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void write_files(const struct node_rank *rank, const struct records *line) {
    char path[PATH_MAX + sizeof "/profile.json"];
    snprintf(path, sizeof path, "%s/profile.json", rank->entry.folder);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 || !records_write(line, file) || close(file) != 0) {
        perror("jbind: cannot write the rank's profile");
    }
    if (rank->outcome.has_status) {
        ending_record(rank->outcome.status, rank->entry.folder);
    }
}

void measured_files_write(struct node *node) {
    pthread_mutex_lock(&node->lock);
    for (int i = 0; i < node->count; i++) {
        struct node_rank *rank = node->ranks[i];
        if (rank->is_due_files) {
            struct records line = {0};
            sampler_read_records(node);
            figures_add_rank(node, rank, &line);
            rank->is_due_files = false;
            pthread_mutex_unlock(&node->lock);
            if (rank->has_outcome) {
                write_files(rank, &line);
            }
            records_free(&line);
            close(rank->connection);
            pthread_mutex_lock(&node->lock);
        }
    }
    pthread_mutex_unlock(&node->lock);
}
