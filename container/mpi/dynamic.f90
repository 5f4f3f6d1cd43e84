! Rank 0 prints what omp_get_max_threads says, and the threads of a region once that has borrowed.
program dynamic
  use mpi
  use omp_lib
  implicit none
  integer :: rank, failure, threads
  double precision :: start, began

  call MPI_Init(failure)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, failure)
  threads = 1
  start = omp_get_wtime()
  do while (rank == 0 .and. threads == 1 .and. omp_get_wtime() < start + 40)
    began = omp_get_wtime()
    !$omp parallel
    !$omp master
    threads = omp_get_num_threads()
    !$omp end master
    do while (omp_get_wtime() < began + 1d-3)
    end do
    !$omp end parallel
  end do
  if (rank == 0) print '(a,i0,a,i0)', 'bound ', omp_get_max_threads(), ', threads ', threads
  call MPI_Barrier(MPI_COMM_WORLD, failure)
  call MPI_Finalize(failure)
end program
