"""Processes that bind themselves before any of the user's code runs in them."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from multiprocessing import context, process, spawn
from typing import Any

from . import _binding, _runtimes
from ._plans import Rank


class _Call:
    """Unpickling this calls the function."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = (function, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


class _BindingName(str):
    """A name that binds the process which first unpickles it.

    A spawned child imports the main module before it sees its target or initializer. Its name is
    the one thing of ours that it reads earlier. The parent's own environment stays untouched,
    which matters because pools start replacements from a background thread.
    """

    calls: list[_Call]

    def __reduce__(self) -> tuple[Any, ...]:
        calls, self.calls = self.calls, []
        return operator.getitem, ([*calls, str(self)], -1)


class Worker(process.BaseProcess):
    rank: Rank | None
    memory_policy: str

    def start(self) -> None:
        name = _BindingName(self.name)
        name.calls = [
            _Call(spawn.prepare, {"sys_path": sys.path}),  # Or the child may not find jbind.
            _Call(_binding.bind, self.rank, self.memory_policy),
        ]
        self.name = name
        try:
            super().start()
        finally:
            name.calls = []

    def run(self) -> None:
        self.name = str(self.name)
        _binding.bind(self.rank, self.memory_policy)
        super().run()


class _Forked(Worker, context.ForkProcess):
    def start(self) -> None:
        _runtimes.prepare_to_fork()
        super().start()


class _Spawned(Worker, context.SpawnProcess):
    pass


class _Served(Worker, context.ForkServerProcess):
    pass


BY_START_METHOD: dict[str, type[Worker]] = {
    "fork": _Forked,
    "spawn": _Spawned,
    "forkserver": _Served,
}
