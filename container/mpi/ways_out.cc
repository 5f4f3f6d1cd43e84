// ways_out HOW: makes an MPI call fail twice, and prints whether the rank's record has it in MPI
// within the error handler, and afterwards. The handler returns, or leaves by a `jump` or an
// `exception`. With `session`, MPI_Init is never called.
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <mpi.h>
#include <string>
#include <unistd.h>

static std::string how;
static std::jmp_buf way_out;

static void print_holders(const char *place) {
    const int MPI_STOPWATCH = 72;
    const int HOLDERS = 1023;
    std::uint64_t stopwatch = 0;
    const char *observer = std::getenv("JBIND_RANK_OBSERVER");
    std::string holder = observer ? std::strchr(observer, ' ') + 1 : std::to_string(getppid());
    int record = open(("/proc/" + holder + "/fd/3").c_str(), O_RDONLY);
    if (pread(record, &stopwatch, sizeof stopwatch, MPI_STOPWATCH) == sizeof stopwatch) {
        std::printf("%s %d, ", place, static_cast<int>(stopwatch & HOLDERS));
    }
    close(record);
}

static void on_error(MPI_Comm *, int *, ...) {
    print_holders("in");
    if (how == "jump") {
        std::longjmp(way_out, 1);
    } else if (how == "exception") {
        throw how;
    }
}

static void fail_twice(MPI_Comm all) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(all, handler);
    for (volatile int round = 0; round < 2; round = round + 1) {
        try {
            if (setjmp(way_out) == 0) {
                MPI_Send(nullptr, 0, MPI_INT, 99, 0, all);
            }
        } catch (const std::string &) {
        }
        print_holders("out");
    }
    std::puts("");
}

int main(int argc, char **argv) {
    how = argv[1];
#if MPI_VERSION >= 4
    if (how == "session") {
        MPI_Session session;
        MPI_Group group;
        MPI_Comm all;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_RETURN, &all);
        fail_twice(all);
        MPI_Comm_free(&all);
        MPI_Group_free(&group);
        return MPI_Session_finalize(&session);
    }
#endif
    MPI_Init(&argc, &argv);
    fail_twice(MPI_COMM_WORLD);
    return MPI_Finalize();
}
