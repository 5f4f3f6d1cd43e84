#include "rank/node_file.h"

#include "client/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CREATE_TRIES = 8, PATH_BYTES = 160 };

/* Makes the directory that the path's last slash ends, and those above it. */
static void make_parents(int at, char *path) {
    char *slash = strrchr(path, '/');
    if (slash && slash > path) {
        *slash = '\0';
        if (mkdirat(at, path, 0700) != 0 && errno == ENOENT) {
            make_parents(at, path);
            mkdirat(at, path, 0700);
        }
        *slash = '/';
    }
}

static int open_private(const char *base, const char *below, bool creates) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s%s-%u/", base, below, geteuid());
    if (length >= (int)sizeof path) {
        return -1;
    }
    if (creates) {
        make_parents(AT_FDCWD, path);
    }
    path[length - 1] = '\0';
    int directory = cache_open(path, geteuid());
    if (directory >= 0 && faccessat(directory, ".", W_OK, 0) != 0) {
        close(directory);
        return -1;
    }
    return directory;
}

int node_file_open_launches(bool creates) {
    static const char *const PLACES[][2] = {{"JBIND_PROFILE_DIR", "/profiles"},
                                            {"XDG_CACHE_HOME", "/jbind/profiles"},
                                            {"HOME", "/.cache/jbind/profiles"}};
    int launches = -1;
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES && launches < 0; i++) {
        const char *base = getenv(PLACES[i][0]);
        launches = base ? open_private(base, PLACES[i][1], creates) : -1;
    }
    return launches < 0 ? open_private("/tmp", "/jbind-profiles", creates) : launches;
}

/* A node that ends may remove a directory between two of these calls. */
static int create(int at, char *path, int flags) {
    int file = openat(at, path, flags | O_CREAT | O_CLOEXEC, 0600);
    for (int tries = CREATE_TRIES; file < 0 && errno == ENOENT && tries > 0; tries--) {
        make_parents(at, path);
        file = openat(at, path, flags | O_CREAT | O_CLOEXEC, 0600);
    }
    return file;
}

struct node_file node_file_create(uint64_t key, const char *host, int first_rank) {
    struct node_file file = {.launches = node_file_open_launches(true)};
    snprintf(file.launch, sizeof file.launch, "%016llx", (unsigned long long)key);
    snprintf(file.name, sizeof file.name, "%s.%d", host, first_rank);
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/running/%s", file.launch, file.name);
    file.descriptor = create(file.launches, path, O_WRONLY | O_TRUNC);
    return file;
}

struct node_file node_file_in(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/node.jsonl", folder);
    return (struct node_file){
        .launches = -1, .descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
}

bool node_file_save(struct node_file *file, const struct records *lines) {
    bool shrinks = lines->size < file->size;
    file->size = lines->size;
    return !lines->broken &&
           pwrite(file->descriptor, lines->bytes, lines->size, 0) == (long)lines->size &&
           (!shrinks || ftruncate(file->descriptor, (long)lines->size) == 0);
}

enum node_ending node_file_end(struct node_file *file, const struct records *lines, int ranks) {
    char running[PATH_BYTES];
    char ended[PATH_BYTES];
    snprintf(running, sizeof running, "%s/running/%s", file->launch, file->name);
    snprintf(ended, sizeof ended, "%s/%s.%d", file->launch, file->name, ranks);
    bool saved = node_file_save(file, lines);
    saved = close(file->descriptor) == 0 && saved;
    /* Even a file that could not be written must leave, or no other node would be the last. */
    if (renameat(file->launches, running, file->launches, ended) != 0) {
        return NOT_SAVED;
    }
    *strrchr(running, '/') = '\0';
    bool last = unlinkat(file->launches, running, AT_REMOVEDIR) == 0 || errno == ENOENT;
    return last ? LAST_NODE : saved ? OTHERS_RUN : NOT_SAVED;
}
