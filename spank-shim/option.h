/* --jbind, and the plugin's arguments in plugstack.conf. */
#ifndef JBIND_SPANK_OPTION_H
#define JBIND_SPANK_OPTION_H

#include "client/environment.h"
#include "client/records.h"

#include <slurm/spank.h>

void option_init(spank_t spank, int argc, char **argv);

/* In srun, sbatch and salloc: exits on a bad option, before a job waits in the queue for it. */
void option_check(void);

bool option_wants_binding(const struct environment *job);
void option_add_to(struct records *request, const struct environment *job);

/* Whether the user or the site may ask for a profile. It is a hint: only the helper parses them. */
bool option_names_profile(const struct environment *job);

#endif
