#include "rank/preload/redirect.h"

#include "rank/preload/handlers.h"
#include "rank/preload/object.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#ifdef __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#else
enum {
    CALL_SLOT = R_AARCH64_JUMP_SLOT,
    ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
    POINTER = R_AARCH64_ABS64
};
#endif

enum { STUB_FOR_NOW, FIRST_LASTING_STUB, FIRST_CALLBACK_STUB = STUB_COUNT / 2 };
enum { CALLBACK_STUBS = STUB_COUNT - FIRST_CALLBACK_STUB, CALLBACK_TRIES = 64 };

struct redirection redirections[STUB_COUNT];
atomic_bool redirect_has_failed;
atomic_bool redirect_is_due;

/* These change only during a visit to the objects, which keeps other threads out. */
static int stubs_used = FIRST_LASTING_STUB;
static struct loads {
    unsigned long long added;
    unsigned long long removed;
} loads_seen;
/* So many of the first objects have been seen. */
static long long objects_seen;

static void *stub_of(const struct redirection *to) {
    return (void *)call_stubs[to - redirections];
}

/* An entry that is bound lazily has a stub of its own. All others share one for each function, so
 * that pointers to it stay equal. NULL if no stub is left. */
static void *stub_for(call_handler *handler, void *target, void *_Atomic *entry, bool unbound) {
    struct redirection *to = &redirections[FIRST_LASTING_STUB];
    while (to < redirections + stubs_used &&
           !(to->entry == entry && to->handler == handler && (entry || to->target == target))) {
        to++;
    }
    if (to == redirections + FIRST_CALLBACK_STUB) {
        redirect_has_failed = true;
        return NULL;
    }
    stubs_used += to == redirections + stubs_used;
    to->entry = entry;
    to->handler = handler;
    to->target = target;
    to->unbound = unbound;
    return stub_of(to);
}

void *redirect_for_now(void *function, call_handler *handler) {
    redirections[STUB_FOR_NOW].target = function;
    redirections[STUB_FOR_NOW].handler = handler;
    return stub_of(&redirections[STUB_FOR_NOW]);
}

void *redirect_callback(void *function, int words, call_handler *handler) {
    uint64_t hash = (uintptr_t)function * 0x9e3779b97f4a7c15U >> 32;
    for (int i = 0; function && i < CALLBACK_TRIES; i++) {
        struct redirection *to = &redirections[FIRST_CALLBACK_STUB + (hash + i) % CALLBACK_STUBS];
        void *target = to->target;
        if (target == function ||
            (!target && (atomic_compare_exchange_strong(&to->target, &target, function) ||
                         target == function))) {
            /* Another library's function can come to have the address of one that was unloaded. */
            if (to->handler != handler || to->words != words) {
                to->words = words;
                to->handler = handler;
            }
            return stub_of(to);
        }
    }
    return NULL;
}

void redirect_bound(struct redirection *to) {
    void *target = *to->entry;
    if (target != stub_of(to)) {
        to->target = target;
        to->unbound = false;
        *to->entry = stub_of(to);
    }
}

void *redirect_undo(void *address) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)call_stubs;
    return offset < sizeof call_stubs ? redirections[offset / STUB_BYTES].target : address;
}

/* The dynamic linker has made the whole pages of the RELRO segment read-only. */
static void write_entry(const struct object *object, void *_Atomic *entry, void *stub) {
    size_t page_bytes = getauxval(AT_PAGESZ);
    char *page = (char *)entry - (uintptr_t)entry % page_bytes;
    if (!object_segment(object, PT_GNU_RELRO, page + page_bytes - 1)) {
        *entry = stub;
    } else if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) == 0) {
        *entry = stub;
        mprotect(page, page_bytes, PROT_READ);
    } else {
        redirect_has_failed = true;
    }
}

static void redirect_entry(const struct object *object, const Elf64_Rela *relocation) {
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    if (type != CALL_SLOT && type != ADDRESS_SLOT && type != POINTER) {
        return;
    }
    const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
    const char *name = object->names + symbol->st_name;
    call_handler *handler = symbol->st_shndx == SHN_UNDEF ? handler_for(name) : NULL;
    void *_Atomic *entry = object_address(object, relocation->r_offset);
    const Elf64_Phdr *segment = handler ? object_segment(object, PT_LOAD, entry) : NULL;
    if (!segment || !(segment->p_flags & PF_W) || (uintptr_t)entry % sizeof *entry != 0) {
        return;
    }
    void *target = *entry;
    bool unbound = type == CALL_SLOT && object_segment(object, PT_LOAD, target);
    /* Anything else is null, a stub already, or what the program or another tool has put there. */
    if (unbound || (target && function_beside(target, name) == target)) {
        void *stub = stub_for(handler, target, type == CALL_SLOT ? entry : NULL, unbound);
        if (stub) {
            write_entry(object, entry, stub);
        }
    }
}

/* The objects from number `first` up to, but without, number `end`. */
struct range {
    long long first;
    long long end;
    long long next;
};

static bool redirect_if_in_range(const struct object *object, void *data) {
    struct range *range = data;
    bool is_this_library = object_segment(object, PT_LOAD, call_stubs);
    if (range->next >= range->first && range->next < range->end && !is_this_library) {
        for (int table = 0; table < 2; table++) {
            for (size_t i = 0; i < object->relocations[table].count; i++) {
                redirect_entry(object, &object->relocations[table].first[i]);
            }
        }
    }
    return ++range->next >= range->end;
}

/* A new library can give handlers to names that older objects use. */
static bool notice_if_new(const struct object *object, void *data) {
    struct range *range = data;
    if (range->end++ >= objects_seen && handlers_notice(object)) {
        range->first = 0;
    }
    return false;
}

/* It is not known which objects went, so the last of those seen are taken to be new. */
static void forget_removed(const struct object *any) {
    objects_seen -= (long long)(any->info->dlpi_subs - loads_seen.removed);
    objects_seen = objects_seen > 0 ? objects_seen : 0;
    loads_seen.removed = any->info->dlpi_subs;
}

static bool redirect_new(const struct object *first, void *finished_loads) {
    /* If another thread has begun to load more, it will come here when those are ready. */
    if (first->info->dlpi_adds == *(unsigned long long *)finished_loads) {
        forget_removed(first);
        struct range range = {.first = objects_seen};
        objects_visit(notice_if_new, &range);
        if (handlers_exist()) {
            objects_visit(redirect_if_in_range, &range);
        }
        objects_seen = range.end;
        loads_seen.added = first->info->dlpi_adds;
    }
    return true;
}

static bool count_unseen_loads(const struct object *first, void *count) {
    *(unsigned long long *)count =
        first->info->dlpi_adds == loads_seen.added ? 0 : first->info->dlpi_adds;
    return true;
}

/* As a constructor, this serves a program that has a __gmon_start__ of its own, as with -pg. */
__attribute__((constructor)) static void redirect_loaded(void) {
    unsigned long long loads = 0;
    objects_visit(count_unseen_loads, &loads);
    if (loads > 0) {
        int before = errno;
        /* This waits for a dlopen in another thread, whose objects are not yet relocated. */
        dladdr(redirections, &(Dl_info){0});
        objects_visit(redirect_new, &loads);
        errno = before;
    }
}

/* The start files of every program and library call this, if it exists, before their constructors.
 * So each dlopen is seen without a wrapper, which would change where it looks for files. */
__attribute__((visibility("default"))) void __gmon_start__(void) {
    redirect_loaded();
}

static bool redirect_seen(const struct object *first, void *unused) {
    (void)unused;
    forget_removed(first);
    objects_visit(redirect_if_in_range, &(struct range){.end = objects_seen});
    return true;
}

void redirect_again(void) {
    int before = errno;
    redirect_is_due = false;
    objects_visit(redirect_seen, NULL);
    errno = before;
}

struct named_function {
    const char *name;
    void *address;
};

static bool replace_with_stub(const struct object *first, void *data) {
    (void)first;
    struct named_function *function = data;
    call_handler *handler = handler_for(function->name);
    if (handler && function_beside(function->address, function->name) == function->address) {
        void *stub = stub_for(handler, function->address, NULL, false);
        function->address = stub ? stub : function->address;
    }
    return true;
}

void *redirect_function(const char *name, void *function) {
    struct named_function named = {name, function};
    if (function) {
        objects_visit(replace_with_stub, &named);
    }
    return named.address;
}
