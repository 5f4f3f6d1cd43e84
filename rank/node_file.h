/* A node's figures in a private folder that the nodes of a launch share:
 *
 *     KEY/running/HOST.RANK    while any of the node's ranks runs
 *     KEY/HOST.RANK.COUNT      the same file afterwards
 *
 * Only an empty directory can be removed, so one call tells a node whether it is the last. No node
 * waits for another. jbind.profile.LaunchFolder reads the folder, and removes it. */
#ifndef JBIND_NODE_FILE_H
#define JBIND_NODE_FILE_H

#include "client/records.h"

#include <limits.h>

struct node_file {
    int launches;
    int descriptor;
    size_t size;
    char launch[17];
    char name[HOST_NAME_MAX + 16];
};

enum node_ending { NOT_SAVED, OTHERS_RUN, LAST_NODE };

/* The directory of all the user's launches, or -1. */
int node_file_open_launches(bool creates);

/* If it fails, so does each later call. */
struct node_file node_file_create(uint64_t key, const char *host, int first_rank);

/* The same file under `jbind measure`, in a rank's folder. It can only be saved. */
struct node_file node_file_in(const char *folder);

/* Overwrites the file in place, which costs the file system no new name. */
bool node_file_save(struct node_file *file, const struct records *lines);

enum node_ending node_file_end(struct node_file *file, const struct records *lines, int ranks);

#endif
