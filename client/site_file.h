/* A look at the site's configuration, which only the helper can read properly. It spares jobs that
 * a key cannot concern from asking the helper, and from having their plans cached apart. */
#ifndef JBIND_SITE_FILE_H
#define JBIND_SITE_FILE_H

#include "client/records.h"

/* Whether the site may profile jobs that have not asked for it. */
bool site_may_profile(void);

/* Whether it may do that, or give the jobs of some partition or queue options of their own. */
bool site_tells_jobs_apart(void);

/* If it does, adds the job's partition or queue, and whether the plugin would leave the job alone.
 */
void site_add_queue(struct records *request, const char *queue, bool is_unasked);

#endif
