/* Times for how long each thread is in an OpenMP runtime and not in the program's own code. Such a
 * thread may spin, so its CPU time does not show that it has nothing to do. */
#ifndef JBIND_OPENMP_WAITS_H
#define JBIND_OPENMP_WAITS_H

#include "rank/preload/call.h"

/* NULL for a function that is left alone. */
call_handler *openmp_handler(const char *name);

#endif
