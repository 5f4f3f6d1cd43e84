"""Threading libraries that are loaded already, and so will not read OMP_NUM_THREADS again."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Iterator

from ._plans import thread_count

# The library's file name, the variable that it prefers to OMP_NUM_THREADS, and its setter under
# the names that distributions and wheels give it.
_RUNTIMES = (
    (r"lib(gomp|omp|iomp5)\b", "OMP_NUM_THREADS", ["omp_set_num_threads"]),
    (
        r"lib(scipy_)?openblas",
        "OPENBLAS_NUM_THREADS",
        [f"{a}openblas_set_num_threads{z}" for a in ("", "scipy_") for z in ("", "64_")],
    ),
    (r"libmkl_rt\b", "MKL_NUM_THREADS", ["MKL_Set_Num_Threads"]),
    (r"libblis\b", "BLIS_NUM_THREADS", ["bli_thread_set_num_threads"]),
)
_OMP_PAUSE_SOFT = 1


def set_threads(threads: int) -> None:
    """A library's own variable may ask for fewer threads, but not for more."""
    for pattern, variable, setters in _RUNTIMES:
        if thread_count(variable) > threads:
            os.environ[variable] = str(threads)
        for library in _loaded(pattern):
            for setter in setters:
                if hasattr(library, setter):
                    library[setter](ctypes.c_long(thread_count(variable) or threads))


def prepare_to_fork() -> None:
    """Ends this thread's idle libgomp team, for which a forked child would wait for ever."""
    for library in _loaded(r"libgomp\b"):
        if hasattr(library, "omp_pause_resource_all"):
            library.omp_pause_resource_all(_OMP_PAUSE_SOFT)


def _loaded(pattern: str) -> Iterator[ctypes.CDLL]:
    with open("/proc/self/maps", "rb") as maps:
        paths = {os.fsdecode(line.split(maxsplit=5)[-1].rstrip(b"\n")) for line in maps}
    for path in paths:
        if re.match(pattern, os.path.basename(path)):
            try:
                yield ctypes.CDLL(path, os.RTLD_NOLOAD)
            except OSError:
                continue  # Replaced on disk since it was loaded.
