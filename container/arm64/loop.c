/* loop USEFUL [WAITING]: runs so many instructions, and then so many more inside an MPI call. */
#include "container/arm64/loop.h"
#include "rank/preload/test/small_mpi.h"

#include <stdlib.h>

static long waiting;

static int spin(void) {
    run_instructions(waiting);
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        return 2;
    }
    long useful = strtol(argv[1], NULL, 10);
    if (argc == 2) {
        run_instructions(useful);
        return 0;
    }
    waiting = strtol(argv[2], NULL, 10);
    MPI_Init();
    run_instructions(useful);
    MPI_Barrier(spin);
    return MPI_Finalize();
}
