/* Lists of functions' names, with spaces between. A star stands for any start or any end. */
#ifndef JBIND_NAME_LIST_H
#define JBIND_NAME_LIST_H

#include <stdbool.h>
#include <string.h>

static inline bool name_ends_with(const char *name, size_t length, const char *end,
                                  size_t end_length) {
    return length >= end_length && strncmp(name + length - end_length, end, end_length) == 0;
}

static inline bool name_matches(const char *name, size_t length, const char *pattern,
                                size_t pattern_length) {
    if (pattern[0] == '*') {
        return name_ends_with(name, length, pattern + 1, pattern_length - 1);
    }
    if (pattern[pattern_length - 1] == '*') {
        return length >= pattern_length - 1 && strncmp(name, pattern, pattern_length - 1) == 0;
    }
    return length == pattern_length && strncmp(name, pattern, length) == 0;
}

static inline bool name_is_listed(const char *name, size_t length, const char *list) {
    for (size_t word; (word = strcspn(list, " ")) > 0; list += word + (list[word] == ' ')) {
        if (name_matches(name, length, list, word)) {
            return true;
        }
    }
    return false;
}

#endif
