/* regions HOW STEPS ITEMS: each step is some parallel regions of ITEMS items, and an MPI_Allreduce.
 *
 * One rank has 30 regions in a step, and the others 10. HOW is `uneven` if that rank is 0, `moving`
 * if the ranks take turns, or `even` for 20 each. Rank 0 prints the result, which does not depend
 * on the threads, then the most threads that a region had, and the seconds that all took. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int most_threads;

static unsigned long long region(int items, unsigned long long seed) {
    unsigned long long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int item = 0; item < items; item++) {
        unsigned long long value = seed + (unsigned)item;
        for (int round = 0; round < 100; round++) {
            value = (value ^ (value >> 29)) * 6364136223846793005ULL;
        }
        sum += value;
        if (item == 0 && omp_get_num_threads() > most_threads) {
            most_threads = omp_get_num_threads();
        }
    }
    return sum;
}

int main(int argc, char **argv) {
    int level = 0;
    int rank = 0;
    int size = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int steps = (int)strtol(argv[2], NULL, 10);
    int items = (int)strtol(argv[3], NULL, 10);
    unsigned long long result = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        int heavy = strcmp(argv[1], "moving") == 0 ? step % size : 0;
        int regions = strcmp(argv[1], "even") == 0 ? 20 : rank == heavy ? 30 : 10;
        unsigned long long sum = result + (unsigned)rank;
        for (int i = 0; i < regions; i++) {
            sum = region(items, sum);
        }
        MPI_Allreduce(&sum, &result, 1, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    }
    double seconds = MPI_Wtime() - start;
    int most = 0;
    MPI_Reduce(&most_threads, &most, 1, MPI_INT, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0) {
        printf("%llx %d %.4f\n", result, most, seconds);
    }
    return 0;
}
