/* Which calls are redirected. A process that has loaded neither MPI nor OpenMP is left untouched.
 */
#ifndef JBIND_HANDLERS_H
#define JBIND_HANDLERS_H

#include "rank/preload/call.h"
#include "rank/preload/object.h"

/* Call this for each new object. It returns whether more names may have a handler now. */
bool handlers_notice(const struct object *object);

bool handlers_exist(void);

/* NULL for a function that is left alone. */
call_handler *handler_for(const char *name);

#endif
