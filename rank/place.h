/* Where a rank runs, from sysfs. Each function appends "=" and a list, as in =0-3,8. */
#ifndef JBIND_PLACE_H
#define JBIND_PLACE_H

#include "client/idset.h"

/* Names each core by the first of its CPUs. */
void place_add_cores(const struct idset *cpus, struct records *list);

/* The NUMA nodes of those CPUs, and those in the list `mems`. */
void place_add_domains(const struct idset *cpus, const char *mems, struct records *list);

#endif
