/* Runs under the preloaded library. It holds a record, and makes each check in a child of its own.
 */
#include "rank/preload/mpi_names.h"
#include "rank/preload/test/small_mpi.h"
#include "rank/record.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int mpi_call(inside_function *inside);

int MPI_Bcast_c(void) __attribute__((weak));

static struct rank_record *record;
static jmp_buf way_out;

static int in_mpi(void) {
    return stopwatch_holders(stopwatch_load(&record->mpi));
}

static int is_timing(void) {
    return stopwatch_holders(stopwatch_load(&record->span));
}

static int nest(void) {
    return MPI_Recv(in_mpi) + in_mpi();
}

static void first_and_later_calls_are_timed(void) {
    assert(!is_timing() && MPI_Init() == 0 && is_timing());
    for (int round = 0; round < 3; round++) {
        errno = EDOM;
        assert(MPI_Recv(in_mpi) == 1 && in_mpi() == 0 && errno == EDOM);
        assert(mpi_win_allocate_shared_cptr_(in_mpi) == 1 && MPI_Comm_rank(in_mpi) == 0);
        assert(MPI_Barrier(nest) == 2 && MPI_Wtime() == 1.5);
        assert(MPI_Rget_accumulate(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5) == 12345678912345);
    }
    assert(MPI_Finalize() == 0 && !is_timing());
}

static void a_missing_function_stays_missing(void) {
    void *mpi = dlopen("libsmall_mpi.so", RTLD_LAZY);
    assert(!MPI_Bcast_c && !dlsym(RTLD_DEFAULT, "MPI_Bcast_c") && dlerror());
    assert(!dlsym(mpi, "MPI_Bcast_c") && dlerror());
    assert(dlsym(mpi, "MPI_Recv") && !dlerror());
}

static void calls_through_pointers_are_timed(void) {
    static mpi_call *const volatile table[] = {MPI_Barrier};
    MPI_Init();
    mpi_call *by_handle = dlsym(dlopen("libsmall_mpi.so", RTLD_LAZY), "MPI_Barrier");
    mpi_call *by_default = dlsym(RTLD_DEFAULT, "MPI_Barrier");
    assert(table[0](in_mpi) == 1 && by_handle(in_mpi) == 1 && by_default(in_mpi) == 1);
    assert(table[0] == MPI_Barrier && by_default == MPI_Barrier);
    Dl_info place;
    assert(dladdr(by_handle, &place) && strstr(place.dli_fname, "libsmall_mpi.so"));
}

static void constant_tables_stay_read_only(void) {
    static mpi_call *const table[] = {MPI_Barrier};
    void *volatile place = (void *)table;
    assert(read(open("/dev/zero", O_RDONLY), place, 1) == -1);
}

static int jump_out(void) {
    assert(record->lending.phase == (record->lending.thread ? WAITING : WORKING));
    longjmp(way_out, 1);
}

static void a_jump_ends_a_call(void) {
    MPI_Init();
    for (volatile int round = 0; round < 3; round++) {
        if (setjmp(way_out) == 0) {
            MPI_Recv(jump_out);
        }
        assert(record->lending.phase == WORKING);
        assert(in_mpi() == 0 && MPI_Recv(in_mpi) == 1);
    }
    MPI_Finalize();
}

static int end_thread(void) {
    pthread_exit(NULL);
}

static void *wait_and_end(void *unused) {
    MPI_Recv(end_thread);
    return unused;
}

static void unwinding_ends_a_call(void) {
    MPI_Init();
    for (int round = 0; round < 3; round++) {
        pthread_t thread;
        pthread_create(&thread, NULL, wait_and_end, NULL);
        pthread_join(thread, NULL);
        assert(in_mpi() == 0 && MPI_Recv(in_mpi) == 1);
    }
    MPI_Finalize();
}

static void a_solver_keeps_its_serial_mpi_however_often_it_is_opened(void) {
    MPI_Init();
    for (int round = 0; round < 20; round++) {
        void *solver = dlopen("libsolver.so", RTLD_DEEPBIND | (round % 2 ? RTLD_NOW : RTLD_LAZY));
        int (*solve)(void) = dlsym(solver, "solve");
        assert(solve() == 123 && solve() == 123 && is_timing() && dlclose(solver) == 0);
        assert(!dlopen("libsolver.so", RTLD_NOLOAD | RTLD_LAZY));
    }
}

static void pcontrol_pauses(void) {
    MPI_Init();
    assert(MPI_Pcontrol(0) == 0 && !is_timing() && MPI_Recv(in_mpi) == 0);
    assert(MPI_Pcontrol(2) == 2 && !is_timing());
    assert(MPI_Pcontrol(1) == 1 && is_timing() && MPI_Recv(in_mpi) == 1);
}

static void sessions_count_until_the_last_ends(void) {
    MPI_Session_init();
    MPI_Session_init();
    MPI_Session_finalize();
    assert(is_timing() && MPI_Recv(in_mpi) == 1);
    MPI_Session_finalize();
    assert(!is_timing());
}

static void names_tell_the_kind(void) {
    static const struct {
        const char *name;
        enum call_kind kind;
    } CASES[] = {
        {"MPI_Comm_create_from_group", BLOCKS},
        {"PMPI_Intercomm_merge", BLOCKS},
        {"MPI_BARRIER", BLOCKS},
        {"mpi_recv_f08ts_large_", BLOCKS},
        {"MPI_Not_yet_invented", BLOCKS},
        {"MPI_File_write_all_c", USES_FILE},
        {"MPI_Isend_c", RETURNS},
        {"MPI_Get_accumulate", RETURNS},
        {"mpi_iprobe__", POLLS},
        {"MPI_Testany", POLLS},
        {"pmpi_init_thread_f08_", STARTS_WORLD},
        {"PMPI_Pcontrol", CONTROLS},
        {"mpi_pcontrol_", CONTROLS_BY_REFERENCE},
        {"MPI_Initialized", NOT_TIMED},
        {"MPI_Info_set", NOT_TIMED},
        {"PMPI_Wtime", NOT_TIMED},
        {"mpi_wtick_", NOT_TIMED},
        {"MPI_COMM_DUP_FN", NOT_TIMED},
        {"mpfr_add", NOT_TIMED},
        {"p", NOT_TIMED},
        {"", NOT_TIMED},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert(call_kind_of(CASES[i].name) == CASES[i].kind);
    }
}

int main(int argc, char **argv) {
    static void (*const CHECKS[])(void) = {
        first_and_later_calls_are_timed,
        a_missing_function_stays_missing,
        calls_through_pointers_are_timed,
        constant_tables_stay_read_only,
        a_jump_ends_a_call,
        unwinding_ends_a_call,
        a_solver_keeps_its_serial_mpi_however_often_it_is_opened,
        pcontrol_pauses,
        sessions_count_until_the_last_ends,
        names_tell_the_kind,
    };
    (void)argc;
    setenv("JBIND_LEND", "2 0", 1);
    setenv("JBIND_CPUS", "0-1", 1);
    dup2(memfd_create(RECORD_NAME, 0), RECORD_DESCRIPTOR);
    assert(ftruncate(RECORD_DESCRIPTOR, sizeof *record) == 0);
    record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, RECORD_DESCRIPTOR, 0);
    int passed = 0;
    int count = sizeof CHECKS / sizeof *CHECKS;
    for (int i = 0; i < count; i++) {
        *record =
            (struct rank_record){.magic = RECORD_MAGIC, .version = RECORD_VERSION, .cpus = "0-1"};
        if (fork() == 0) {
            CHECKS[i]();
            _exit(record->doubts != 0);
        }
        int status = 0;
        wait(&status);
        passed += status == 0;
    }
    printf("%s: %d passed, %d failed\n", strrchr(argv[0], '/') + 1, passed, count - passed);
    return passed != count;
}
