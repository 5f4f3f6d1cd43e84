#ifndef JBIND_MEMORY_LIMIT_H
#define JBIND_MEMORY_LIMIT_H

#include <stdbool.h>

/* Whether this process's cgroup, or one above it, allows less memory than this. */
bool memory_limit_below(unsigned long long bytes);

#endif
