"""As container/mpi/uneven.c with `barrier 1`, through mpi4py."""
import time

import mpi4py

# The rest of the import would be useful time that this program does not see.
mpi4py.rc.initialize = False
from mpi4py import MPI  # noqa: E402

MPI.Init()
world = MPI.COMM_WORLD
first = world.rank == 0
useful = 0.0
for _ in range(5):
    start = time.monotonic()
    time.sleep(0.2 if first else 0.02)
    useful += time.monotonic() - start
    world.Barrier()
times = world.allgather(useful)
MPI.Finalize()
if first:
    print(f"{sum(times) / len(times) / max(times):.4f}")
