#include "client/site_file.h"

#include <string.h>

/* The NULs of UTF-16 are left out with the comments. */
static bool has_key(const char *key) {
    struct records text = {0};
    records_load(&text, "/etc/jbind/jbind.yaml");
    size_t kept = 0;
    bool in_comment = false;
    for (size_t i = 0; !text.broken && i < text.size; i++) {
        char letter = text.bytes[i];
        in_comment = letter == '#' || (in_comment && letter != '\n' && letter != '\r');
        if (letter && !in_comment) {
            text.bytes[kept++] = letter;
        }
    }
    text.size = kept;
    records_append(&text, "", 1);
    bool found = !text.broken && strcasestr(text.bytes, key);
    records_free(&text);
    return found;
}

bool site_may_profile(void) {
    return has_key("profiling");
}

bool site_tells_jobs_apart(void) {
    return has_key("profiling") || has_key("partitions");
}

void site_add_queue(struct records *request, const char *queue, bool is_unasked) {
    if (site_tells_jobs_apart()) {
        records_add(request, "queue", queue ? queue : "");
    }
    if (is_unasked) {
        records_add(request, "unasked", "");
    }
}
