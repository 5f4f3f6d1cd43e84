#include "client/records.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

bool records_reserve(struct records *list, size_t more) {
    if (list->broken || more > RECORDS_MOST_BYTES - list->size) {
        list->broken = true;
    } else if (!list->bytes || list->size + more > list->capacity) {
        size_t capacity = 2 * list->size + more + 512;
        char *bytes = realloc(list->bytes, capacity);
        list->broken = !bytes;
        if (bytes) {
            list->bytes = bytes;
            list->capacity = capacity;
        }
    }
    return !list->broken;
}

void records_append(struct records *list, const void *bytes, size_t size) {
    if (size > 0 && records_reserve(list, size)) {
        memcpy(list->bytes + list->size, bytes, size);
        list->size += size;
    }
}

void records_add(struct records *list, const char *key, const char *value) {
    records_append(list, key, strlen(key));
    records_append(list, "=", 1);
    records_append(list, value, strlen(value) + 1);
}

void records_addf(struct records *list, const char *format, ...) {
    for (size_t wanted = 1; records_reserve(list, wanted);) {
        size_t room = list->capacity - list->size;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(list->bytes + list->size, room, format, arguments);
        va_end(arguments);
        wanted = length < 0 ? SIZE_MAX : (size_t)length + 1;
        if (wanted <= room && records_reserve(list, wanted)) {
            list->size += wanted;
            return;
        }
    }
}

void records_free(struct records *list) {
    free(list->bytes);
    *list = (struct records){0};
}

const char *records_next(const struct records *list, const char *record) {
    size_t next = record ? (size_t)(record - list->bytes) + strlen(record) + 1 : 0;
    return next < list->size ? list->bytes + next : NULL;
}

const char *record_value(const char *record, const char *key) {
    while (*key && *key == *record) {
        key++;
        record++;
    }
    return !*key && *record == '=' ? record + 1 : NULL;
}

const char *records_find(const struct records *list, const char *key) {
    EACH_RECORD (record, list) {
        const char *value = record_value(record, key);
        if (value) {
            return value;
        }
    }
    return NULL;
}

char **words_then(const struct records *words, char *const *more) {
    size_t count = 1;
    EACH_RECORD (word, words) {
        count++;
    }
    for (char *const *word = more; word && *word; word++) {
        count++;
    }
    char **argv = words->broken ? NULL : calloc(count, sizeof *argv);
    if (argv) {
        char **next = argv;
        EACH_RECORD (word, words) {
            *next++ = (char *)word;
        }
        for (char *const *word = more; word && *word; word++) {
            *next++ = *word;
        }
    }
    return argv;
}

long records_read(struct records *list, int fd) {
    if (!records_reserve(list, 4096)) {
        return -1;
    }
    long got = TEMP_FAILURE_RETRY(read(fd, list->bytes + list->size, list->capacity - list->size));
    if (got > 0) {
        list->size += (size_t)got;
        list->broken = list->size > RECORDS_MOST_BYTES;
    }
    return got;
}

const char *records_load(struct records *text, const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    text->size = 0;
    text->broken = false;
    int fd = length < PATH_MAX ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        while (records_read(text, fd) > 0) {
        }
        close(fd);
    }
    records_append(text, "", 1);
    return text->broken ? "" : text->bytes;
}

bool records_write(const struct records *list, int fd) {
    /* Going past the user's `ulimit -f` would kill the task with SIGXFSZ. */
    struct rlimit limit;
    if (list->broken || getrlimit(RLIMIT_FSIZE, &limit) != 0 || list->size > limit.rlim_cur) {
        return false;
    }
    for (size_t done = 0; done < list->size;) {
        long wrote = TEMP_FAILURE_RETRY(write(fd, list->bytes + done, list->size - done));
        if (wrote <= 0) {
            return false;
        }
        done += (size_t)wrote;
    }
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const char *next = bytes;
    uint64_t hash = mix(seed, size);
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    word = 0;
    if (size > 0) {
        memcpy(&word, next, size);
    }
    return mix(hash, word);
}
