/* Requests and replies: "key=value" records, each ended by a NUL. */
#ifndef JBIND_RECORDS_H
#define JBIND_RECORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RECORDS_MOST_BYTES = 16 << 20 };

/* Starts zeroed. Once an addition has failed, `broken` stays set and later ones do nothing. */
struct records {
    char *bytes;
    size_t size;
    size_t capacity;
    bool broken;
};

#define EACH_RECORD(record, list)                                                                  \
    for (const char *(record) = records_next(list, NULL); (record);                                \
         (record) = records_next(list, record))

/* Makes room for more bytes, and says whether it could. */
bool records_reserve(struct records *list, size_t more);
void records_append(struct records *list, const void *bytes, size_t size);
void records_add(struct records *list, const char *key, const char *value);
void records_addf(struct records *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void records_free(struct records *list);

/* The record after `record`, the first if that is NULL, or NULL. The list must end in a NUL. */
const char *records_next(const struct records *list, const char *record);

/* The value if the record has this key, else NULL. */
const char *record_value(const char *record, const char *key);

/* The value of the first record with this key, or NULL. */
const char *records_find(const struct records *list, const char *key);

/* An argv to free: each record as a word, then `more`, which may be NULL. NULL on failure. */
char **words_then(const struct records *words, char *const *more);

/* Appends one read's worth. Returns as read(2) does, and -1 once the list is broken. */
long records_read(struct records *list, int fd);

/* Replaces the list with the file that the format names, and returns that as text. It is "" if the
 * file cannot be read. */
const char *records_load(struct records *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool records_write(const struct records *list, int fd);

/* A quick hash that names entries and notices damage. It is no defence against an attacker. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

#endif
