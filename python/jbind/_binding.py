"""Carrying out one rank of a plan in the calling process."""

from __future__ import annotations

import ctypes
import errno
import os
import platform
import sys

from . import _runtimes
from ._plans import Rank

_SET_MEMPOLICY = {"x86_64": 238, "aarch64": 237, "riscv64": 237, "ppc64le": 261}
_POLICIES = {"preferred": 1, "bind": 2, "interleave": 3}
_PREFERRED_MANY = 5


def bind(rank: Rank | None, memory_policy: str) -> None:
    """Warns instead of raising: a pool would replace a worker that dies here, for ever."""
    if rank is None:
        return
    try:
        if "JBIND_ACTIVE" in rank.env:  # A dry run has none.
            os.sched_setaffinity(0, rank.cpus)
            if memory_policy != "local":
                _set_memory_policy(memory_policy, rank.mems)
    except OSError as cause:
        print(f"jbind: warning: worker {rank.rank} is not bound: {cause}", file=sys.stderr)
        os.environ.pop("JBIND_ACTIVE", None)
        return
    os.environ.update(rank.env)
    if "LIKWID_FILEPATH" in rank.env:  # A successor must not overwrite this worker's results.
        os.environ["LIKWID_FILEPATH"] += f".{os.getpid()}"
    for name in rank.unset:
        os.environ.pop(name, None)
    if "OMP_NUM_THREADS" in rank.env:  # With threads:off it is not.
        _runtimes.set_threads(rank.threads)


def _set_memory_policy(policy: str, mems: tuple[int, ...]) -> None:
    if platform.machine() not in _SET_MEMPOLICY:
        raise OSError(errno.ENOSYS, "no memory policy on this architecture")
    mask = (ctypes.c_uint64 * (max(mems, default=0) // 64 + 2))()
    for node in mems:
        mask[node // 64] |= 1 << node % 64
    libc = ctypes.CDLL(None, use_errno=True)
    call = ctypes.c_long(_SET_MEMPOLICY[platform.machine()])
    # Before Linux 5.15 only one node can be preferred, which is then the first.
    modes = [_PREFERRED_MANY] if policy == "preferred" and len(mems) > 1 else []
    for mode in [*modes, _POLICIES[policy]]:
        if libc.syscall(call, ctypes.c_long(mode), mask, ctypes.c_ulong(64 * len(mask))) == 0:
            return
    raise OSError(ctypes.get_errno(), "cannot set its memory policy")
