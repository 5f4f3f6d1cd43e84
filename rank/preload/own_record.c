#include "rank/preload/own_record.h"

#include <errno.h>
#include <unistd.h>

struct rank_record *own_record(void) {
    static struct rank_record *_Atomic found;
    static atomic_bool has_searched;
    if (!has_searched) {
        int before = errno;
        struct rank_record *record = record_of(record_holder_of(getpid()));
        atomic_compare_exchange_strong(&found, &(struct rank_record *){NULL}, record);
        has_searched = true;
        errno = before;
    }
    return found;
}
