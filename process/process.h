/* Other processes, through /proc. */
#ifndef JBIND_PROCESS_H
#define JBIND_PROCESS_H

#include "client/records.h"
#include "process/stat.h"

#include <sys/types.h>

/* 0 if it has none or is gone. */
pid_t process_parent(pid_t pid);

/* A descriptor that becomes readable when the process ends, or -1, as before Linux 5.3. */
int process_handle(pid_t pid);

bool process_is_named(pid_t pid, const char *name);

/* Those that it was started with; none if it is another user's. */
void process_variables(pid_t pid, struct records *variables);

void process_arguments(pid_t pid, struct records *arguments);

#endif
