/* The parts of a request that every launcher shares. The request is the cache's key, so it must
 * hold all that a plan depends on, and nothing that differs from job to job for no reason. */
#ifndef JBIND_REQUEST_H
#define JBIND_REQUEST_H

#include "environment.h"
#include "idset.h"

/* The CPUs given, this process's NUMA nodes and GPUs, and the variables that matter. */
void request_add_surroundings(struct records *request, const struct idset *cpus,
                              const struct environment *environment);

/* The same without the GPUs. */
void request_add_cpu_surroundings(struct records *request, const struct idset *cpus,
                                  const struct environment *environment);

/* The GPU variables, and the GPU device files that this process may open. */
void request_add_gpus(struct records *request, const struct environment *environment);

void request_add_variable(struct records *request, const struct environment *environment,
                          const char *name);

/* mpibind's variables, for a site that came from it. Call after the surroundings. */
void request_add_mpibind(struct records *request, const struct environment *environment,
                         bool with_topofile);

/* Whether the user said plain "off", which must work even when the helper does not. */
bool request_is_off(const char *options, const struct environment *environment);

#endif
