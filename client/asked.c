#include "client/asked.h"

#include <string.h>

static const char SPACE[] = " \t\r\n";

static bool is_one_of(const char *word, size_t length, const char *const *words) {
    while (*words && (strlen(*words) != length || strncasecmp(word, *words, length) != 0)) {
        words++;
    }
    return *words;
}

bool asked_off(const char *options, const struct environment *environment) {
    static const char *const OFF[] = {"off", "0", "false", "no", NULL};
    static const char *const SILENT[] = {"",          "v",         "verbose", "verbose:0",
                                         "verbose:1", "verbose:2", NULL};
    bool off = false;
    const char *item = options ? options : environment->get(environment->owner, "JBIND");
    for (; item; item = *item == ',' ? item + 1 : NULL) {
        item += strspn(item, SPACE);
        size_t length = strcspn(item, ", \t\r\n");
        bool says_off = is_one_of(item, length, OFF);
        if (!says_off && !is_one_of(item, length, SILENT)) {
            return false;
        }
        off |= says_off;
        item += length + strspn(item + length, SPACE);
        if (*item && *item != ',') {
            return false;
        }
    }
    return off;
}

bool asked_anything(const char *options, const struct environment *environment) {
    const char *variable = environment->get(environment->owner, "JBIND");
    return options || (variable && variable[strspn(variable, SPACE)]);
}

bool asked_about_profile(const char *options, const struct environment *environment) {
    const char *variable = environment->get(environment->owner, "JBIND");
    return (options && strcasestr(options, "profile")) ||
           (variable && strcasestr(variable, "profile"));
}

bool asked_or_default(const char *options, bool default_off,
                      const struct environment *environment) {
    return (!default_off || asked_anything(options, environment)) &&
           !asked_off(options, environment);
}
