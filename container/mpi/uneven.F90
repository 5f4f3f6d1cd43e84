! As uneven.c with `barrier 1`. MODULE is mpi or mpi_f08.
program uneven
  use MODULE
  implicit none
  integer :: rank, ranks, round, error
  double precision :: start, spent, useful, total, most

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  useful = 0
  do round = 1, 5
    start = MPI_Wtime()
    do
      spent = MPI_Wtime() - start
      if (spent > merge(0.2d0, 0.02d0, rank == 0)) exit
    end do
    useful = useful + spent
    call MPI_Allreduce(useful, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  end do
  ! This is among the calls with the most arguments.
  call MPI_Sendrecv(useful, 1, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 5, most, 1, &
                    MPI_DOUBLE_PRECISION, mod(rank + ranks - 1, ranks), 5, MPI_COMM_WORLD, &
                    MPI_STATUS_IGNORE, error)
  if (error /= MPI_SUCCESS .or. most <= 0) error stop
  call MPI_Allreduce(useful, most, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (rank == 0) print '(f6.4)', total / ranks / most
end program
