#include "rank/preload/handlers.h"

#include "rank/preload/lending/lending.h"
#include "rank/preload/mpi_calls.h"
#include "rank/preload/mpi_libraries.h"
#include "rank/preload/openmp_waits.h"
#include "rank/preload/redirect.h"

#include <dlfcn.h>
#include <string.h>
#include <unwind.h>

static atomic_bool any_was_noticed;

bool handlers_notice(const struct object *object) {
    bool has_handlers = is_mpi_library(object) || object_function(object, "omp_get_max_threads");
    any_was_noticed |= has_handlers;
    return has_handlers;
}

bool handlers_exist(void) {
    return any_was_noticed;
}

struct definitions {
    const char *name;
    int count;
};

static bool finds_second(const struct object *object, void *data) {
    struct definitions *definitions = data;
    definitions->count += object_function(object, definitions->name) != NULL;
    return definitions->count > 1;
}

/* Only a search through a handle gives the same answer whoever asks. The default search does so
 * too if it succeeds, and there is no second function of that name. */
static enum call_end on_dlsym(struct call *call) {
    const void *handle = call_pointer(call, 0);
    const char *name = call_pointer(call, 1);
    if (handle == RTLD_NEXT ||
        (handle == RTLD_DEFAULT &&
         (!handler_for(name) || objects_visit(finds_second, &(struct definitions){name, 0})))) {
        return call_jump(call);
    }
    call_through(call, 2);
    void *found = (void *)call->result; // NOLINT(performance-no-int-to-ptr)
    call->result = (long)redirect_function(name, found);
    return !found && handle == RTLD_DEFAULT ? call_jump(call) : CALL_RETURNS;
}

/* Programs find their MPI's file by asking where one of its functions lies. */
static enum call_end on_dladdr(struct call *call) {
    *call_word(call, 0) = (long)redirect_undo(call_pointer(call, 0));
    return call_through(call, 4);
}

static enum call_end on_longjmp(struct call *call) {
    mpi_call_abandoned();
    return call_jump(call);
}

/* call.S names this to the unwinder, which calls it when an exception passes a redirected call. */
_Unwind_Reason_Code on_unwinding(int version, _Unwind_Action actions) {
    (void)version;
    if (actions & _UA_CLEANUP_PHASE) {
        mpi_call_abandoned();
    }
    return _URC_CONTINUE_UNWIND;
}

static call_handler *libc_handler(const char *name) {
    static const struct {
        const char *name;
        call_handler *handler;
    } HANDLERS[] = {
        {"dlsym", on_dlsym},        {"dladdr", on_dladdr},    {"dladdr1", on_dladdr},
        {"longjmp", on_longjmp},    {"_longjmp", on_longjmp}, {"__longjmp_chk", on_longjmp},
        {"siglongjmp", on_longjmp},
    };
    for (size_t i = 0; i < sizeof HANDLERS / sizeof *HANDLERS; i++) {
        if (name[0] == HANDLERS[i].name[0] && strcmp(name, HANDLERS[i].name) == 0) {
            return HANDLERS[i].handler;
        }
    }
    return NULL;
}

call_handler *handler_for(const char *name) {
    call_handler *handler = mpi_handler(name);
    handler = handler ? handler : libc_handler(name);
    handler = handler ? handler : openmp_handler(name);
    return handler || !LENDS ? handler : lending_handler(name);
}

/* GCC's AddressSanitizer would end a program in which another library is loaded before its own. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
