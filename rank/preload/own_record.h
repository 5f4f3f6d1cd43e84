/* The record of the rank that this process belongs to. */
#ifndef JBIND_OWN_RECORD_H
#define JBIND_OWN_RECORD_H

#include "rank/record.h"

/* NULL if there is none. Only the first call searches. */
struct rank_record *own_record(void);

#endif
