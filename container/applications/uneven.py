"""As container/mpi/uneven.c with `barrier 1`, through mpi4py."""
import time

from mpi4py import MPI

world = MPI.COMM_WORLD
useful = 0.0
for _ in range(5):
    start = time.monotonic()
    time.sleep(0.2 if world.rank == 0 else 0.02)
    useful += time.monotonic() - start
    world.Barrier()
times = world.allgather(useful)
MPI.Finalize()
if useful == times[0]:
    print(f"{sum(times) / len(times) / max(times):.4f}")
