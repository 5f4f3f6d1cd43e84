#include "rank/preload/mpi_names.h"

#include "rank/preload/name_list.h"

/* The first row that has the name counts. */
static const struct {
    enum call_kind kind;
    const char *names;
} KINDS[] = {
    {STARTS_WORLD, "init init_thread"},
    {ENDS_WORLD, "finalize"},
    {STARTS_SESSION, "session_init"},
    {ENDS_SESSION, "session_finalize"},
    {CONTROLS, "pcontrol"},
    {POLLS, "test* iprobe improbe request_get_status* parrived win_test win_sync"},
    {RETURNS, "get get_accumulate put accumulate rput rget* raccumulate fetch_and_op "
              "compare_and_swap start startall pready* win_post comm_idup* file_i* send_init "
              "bsend_init rsend_init ssend_init recv_init"},
    /* MPI_Wtime and MPI_Wtick return doubles, and MPI compares the addresses of callbacks. */
    {NOT_TIMED, "wti* *_fn *_fn_null abort initialized finalized query_thread is_thread_main t_* "
                "get_* type_* group_* info_* op_* status_* error_* add_error_* aint_* abi_* "
                "*_c2f *_f2c *_c2f08 *_f082c *_f082f *_f2f08 *_toint *_fromint *_errhandler "
                "errhandler_* *_attr attr_* *_keyval keyval_* comm_rank comm_size comm_group "
                "comm_remote_* comm_compare comm_test_inter comm_get_* comm_set_name cart_coords "
                "cart_get cart_rank cart_shift cartdim_get dims_create topo_test pack* unpack* "
                "reduce_local alloc_mem free_mem request_free sizeof* address"},
    {USES_FILE, "file_*"},
    {BLOCKS, "intercomm_*"},
    {RETURNS, "i*"},
    {BLOCKS, "*"},
};

/* tolower would follow the program's locale. */
static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static size_t length_without_suffixes(const char *name, size_t length) {
    static const char *const SUFFIXES[] = {"_", "_", "_large", "_f08ts", "_f08", "_cptr", "_c"};
    for (size_t i = 0; i < sizeof SUFFIXES / sizeof *SUFFIXES; i++) {
        size_t suffix = strlen(SUFFIXES[i]);
        length -= name_ends_with(name, length, SUFFIXES[i], suffix) ? suffix : 0;
    }
    return length;
}

enum call_kind call_kind_of(const char *name) {
    name += lower(name[0]) == 'p';
    if (lower(name[0]) != 'm' || lower(name[1]) != 'p' || lower(name[2]) != 'i' || name[3] != '_') {
        return NOT_TIMED;
    }
    char plain[64] = "";
    size_t length = 0;
    for (const char *letter = name + 4; *letter && length < sizeof plain; letter++) {
        plain[length++] = lower(*letter);
    }
    length = length_without_suffixes(plain, length);
    int row = 0;
    while (!name_is_listed(plain, length, KINDS[row].names)) {
        row++;
    }
    bool by_reference = KINDS[row].kind == CONTROLS && strcmp(name, "MPI_Pcontrol") != 0;
    return by_reference ? CONTROLS_BY_REFERENCE : KINDS[row].kind;
}
