/* An MPI and OpenMP program that prints, for each rank: rank, size, threads and their CPUs. */
#include <mpi.h>
#include <sched.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank = 0;
    int size = 0;
    int threads = 0;
    unsigned long mask = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#pragma omp parallel reduction(+ : threads) reduction(| : mask)
    {
        threads = 1;
        sched_getaffinity(0, sizeof mask, (cpu_set_t *)&mask);
    }
    printf("rank %d of %d: %d threads on %04lx\n", rank, size, threads, mask);
    return MPI_Finalize();
}
