"""program.py METHOD pool|executor WORKERS [OPTIONS]: prints what workers see, as JSON.

It loads NumPy and libgomp at the top, and uses them before the pool starts, as real programs do.
"""

import ctypes
import json
import multiprocessing
import os
import signal
import sys

import numpy

import jbind

GOMP = ctypes.CDLL("libgomp.so.1")
BLAS = ctypes.CDLL("libopenblas.so.0")
AT_IMPORT = [sorted(os.sched_getaffinity(0)), os.environ.get("OMP_NUM_THREADS")]


def team_size():
    members = []
    GOMP.GOMP_parallel(ctypes.CFUNCTYPE(None)(lambda: members.append(1)), None, 0, 0)
    return len(members)


def look():
    numpy.ones((200, 200)) @ numpy.ones((200, 200))
    me = jbind.current()
    return {
        "pid": os.getpid(),
        "rank": me and me.rank,
        "cpus": sorted(os.sched_getaffinity(0)),
        "threads": [me and me.threads, team_size(), BLAS.openblas_get_num_threads()],
        "at_import": AT_IMPORT,
    }


def remember(barrier):
    global everyone
    everyone = barrier


def look_together(_):
    everyone.wait()
    return look()


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def main(method, kind, workers, options=None):
    context = multiprocessing.get_context(method)
    count = int(workers)
    start = (remember, (context.Barrier(count),))
    before = look()
    if kind == "pool":
        with jbind.Pool(count, *start, 1, context, options=options) as pool:
            first = pool.map(look_together, range(count), 1)
            pool.apply_async(die)
            second = pool.map(look_together, range(count), 1)
    else:
        replace = {"max_tasks_per_child": 1} if method != "fork" else {}
        with jbind.ProcessPoolExecutor(count, context, *start, options=options, **replace) as pool:
            both = list(pool.map(look_together, range(2 * count)))
            first, second = both[:count], both[count:]
    print(json.dumps({"parent": [before, look()], "rounds": [first, second]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
