"""Bind Python workers to the CPUs, GPUs and memory that belong together.

Every placement comes from the ``jbind`` command, which must be on PATH.
"""

from ._plans import Error, Plan, Rank, current, plan
from ._pools import Pool, ProcessPoolExecutor
from ._profiles import Profile, profiles

__all__ = ["Error", "Plan", "Pool", "ProcessPoolExecutor", "Profile", "Rank", "current", "plan",
           "profiles"]
