/* uneven HOW SECONDS: rank 0 works for that long, and each other rank for a tenth of it.
 *
 * Rank 0 prints the load balance as the program timed it. HOW is how the ranks wait for each other:
 * in a `barrier`, by `polling`, or in two `threads` at once. With `abort`, the last rank aborts. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5 };

static double work(double seconds) {
    double start = MPI_Wtime();
    double spent = 0;
    while ((spent = MPI_Wtime() - start) < seconds) {
    }
    return spent;
}

static void *wait_in(void *communicator) {
    MPI_Barrier(*(MPI_Comm *)communicator);
    return NULL;
}

static void wait_for_all(const char *how, MPI_Comm second) {
    if (strcmp(how, "polling") == 0) {
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int done = 0; !done;) {
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        }
    } else if (strcmp(how, "threads") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, wait_in, &second);
        MPI_Barrier(MPI_COMM_WORLD);
        pthread_join(thread, NULL);
    } else {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv) {
    int level = strcmp(argv[1], "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    int rank = 0;
    int size = 0;
    MPI_Comm second;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_dup(MPI_COMM_WORLD, &second);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (strcmp(argv[1], "abort") == 0 && rank == size - 1) {
        MPI_Abort(MPI_COMM_WORLD, 7);
    }
    double useful = 0;
    for (int round = 0; round < ROUNDS; round++) {
        useful += work(strtod(argv[2], NULL) / ROUNDS / (rank == 0 ? 1 : 10));
        wait_for_all(argv[1], second);
    }
    double sum = 0;
    double most = 0;
    MPI_Reduce(&useful, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&useful, &most, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0) {
        printf("%.4f\n", sum / size / most);
    }
    return 0;
}
