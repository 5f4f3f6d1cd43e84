/* Memory traffic and energy, which only a whole socket counts. The events are found by the names
 * that the kernel lists, with their scales. */
#ifndef JBIND_SOCKETS_H
#define JBIND_SOCKETS_H

#include "client/records.h"

enum { MOST_SOCKETS = 16 };

struct socket_totals {
    int64_t bytes[MOST_SOCKETS];
    int64_t microjoules;
    /* For how long they were counted. */
    int64_t ns;
};

/* Adds those that could be opened, and starts them. A kind of which one is refused
 * is left out, since a part would pass for the whole. `sys` is where sysfs lies. */
void sockets_open(struct records *events, const char *sys);

struct socket_totals sockets_read(const struct records *events);
void sockets_close(struct records *events);

#endif
