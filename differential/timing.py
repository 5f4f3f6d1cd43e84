"""The time of real programs with `profile` and with plain `lend`, over their time without jbind.

A machine's speed can wander by more than the limit from one run to the next. So a round starts
a job together with a plain one, and they take turns on the same two cores while the other is
stopped. Both meet the same noise, and no spinning rank disturbs the other job. A job's time is the
sum of its turns. A pair of two plain jobs is the control, which shows the noise that is left.

A sleep goes on while its job is stopped, so turns count too little of it. The launch's fixed cost
is therefore also measured apart, on tiny runs that are never stopped. On the other hand, what
jbind does by the clock falls into turns twice as often as it should.
"""
import argparse
import os
import select
import signal
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from .case import Case
from .cases import CASES, named
from .job import PLAIN, TIME_LIMIT, Failure, Inputs, Job, clean_up_on_signals, missing, send

LIMIT = 1.03
# Each turn stops and wakes jbind's processes too, which no real job pays for. Many turns even out
# the noise, so a turn is this part of the job's time so far, or the shortest.
TURN_PART = 0.02
SHORTEST_TURN_SECONDS = 0.1
TINY_RUNS = 3
CONTROL = "control"
COMPARED = (CONTROL, "profile", "lend")


class TimedJob:
    def __init__(self, inputs: Inputs, name: str, stack: ExitStack) -> None:
        self.name = name
        self.log = inputs.folder.with_name(f"{name}.log")
        self.job = stack.enter_context(Job(
            inputs, PLAIN if name == CONTROL else name, inputs.folder.with_name(name),
            stack.enter_context(self.log.open("wb"))))
        self.seconds = time.perf_counter() - self.job.start
        self.end = os.pidfd_open(self.job.launcher.pid)
        stack.callback(os.close, self.end)
        self.stopped: list[int] = []

    def run(self, most_seconds: float) -> bool:
        """Returns whether the job has ended. One that goes on is stopped."""
        start = time.perf_counter()
        # Children go on first and stop last, so that no parent sees a child stopped.
        send(self.stopped[::-1], signal.SIGCONT)
        ended = bool(select.select([self.end], [], [], most_seconds)[0])
        if not ended:
            send(self.stopped, signal.SIGSTOP)
        self.seconds += time.perf_counter() - start
        if not ended:
            self.stopped = self.job.processes()
            send(self.stopped, signal.SIGSTOP)
        if self.seconds >= TIME_LIMIT or ended and self.job.launcher.wait():
            raise Failure(f"{self.name} failed:\n{self.log.read_text(errors='replace')[-1000:]}")
        return ended


def rotated(names: tuple[str, ...], by: int) -> tuple[str, ...]:
    return names[by % len(names):] + names[:by % len(names)]


def fixed_cost(tiny: Inputs, other: str) -> float:
    """Noise only adds time, so the shortest run counts. That also leaves out a cold cache."""
    times: dict[str, list[float]] = {PLAIN: [], other: []}
    for turn in range(TINY_RUNS):
        for name in rotated(tuple(times), turn):
            with ExitStack() as stack:
                job = TimedJob(tiny, name, stack)
                job.run(TIME_LIMIT)
                times[name].append(job.seconds)
    return min(times[other]) - min(times[PLAIN])


def one_round(inputs: Inputs, number: int, other: str) -> dict[str, float]:
    with ExitStack() as stack:
        jobs = []
        for name in rotated((PLAIN, other), number):
            jobs.append(TimedJob(inputs, name, stack))
            jobs[-1].run(0)
        running = jobs
        while running:
            turn = max(SHORTEST_TURN_SECONDS, TURN_PART * running[0].seconds)
            running = [job for job in running if not job.run(turn)]
    return {job.name: job.seconds for job in jobs}


def measure(case: Case, size: int | str, rounds: int, others: list[str], scratch: Path) -> str:
    tiny = Inputs(case, scratch / "tiny", case.size)
    inputs = Inputs(case, scratch / "long", size)
    plain = []
    row = ""
    for other in others:
        fixed = fixed_cost(tiny, other)
        times = [one_round(inputs, number, other) for number in range(rounds)]
        plain += [each[PLAIN] for each in times]
        ratios = [each[other] / each[PLAIN] for each in times]
        row += (f"{statistics.median(ratios):9.3f} ({min(ratios):.3f} to {max(ratios):.3f})"
                f"{fixed * 1000:+5.0f} ms")
    return f"{statistics.median(plain):5.1f} s{row}"


def main() -> int:
    timed = [case for case in CASES if case.long_size]
    parser = argparse.ArgumentParser(prog="bench/harmless", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", type=named, metavar="CASE",
                        help="a name or a pattern, of: " + ", ".join(case.name for case in timed))
    parser.add_argument("--rounds", type=int, default=1, help="default: 1")
    parser.add_argument("--only", choices=COMPARED, action="append",
                        help="compare only this with the plain job; can be repeated")
    parser.add_argument("--size", help="in place of each case's own, such as a number of steps")
    arguments = parser.parse_args()
    clean_up_on_signals()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    others = arguments.only or list(COMPARED)
    print(f"Time over the plain time: the median, whose limit is {LIMIT}, and the range.")
    print(f"{'':24}{'plain':>7}" + "".join(f"{name:>9}{'fixed':>25}" for name in others))
    failed = False
    for case in sum(arguments.cases, []) or timed:
        print(f"{case.name:24}", end="", flush=True)
        if case.long_size is None:
            print("not run: it has no size for the benchmark")
        elif lacking := missing(case):
            print(f"not run: it needs {', '.join(lacking)}")
        else:
            with tempfile.TemporaryDirectory() as scratch:
                try:
                    print(measure(case, arguments.size or case.long_size, arguments.rounds, others,
                                  Path(scratch)))
                except Failure as failure:
                    print(failure)
                    failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
