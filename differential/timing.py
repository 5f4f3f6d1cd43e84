"""The time of real programs with `profile` and with plain `lend`, over their time without jbind.

A machine's speed can wander by more than the limit from one run to the next. So a round starts
the jobs together, and lets them take turns of 50 ms on the same two cores while the others are
stopped. All meet the same noise, and no spinning rank disturbs another job. A job's time is the
sum of its turns. A second plain job is the control, which shows the noise that is left.

A sleep goes on while its job is stopped, so turns count too little of it. The launch's fixed cost
is therefore also measured apart, on tiny runs that are never stopped. On the other hand, what
jbind does by the clock falls into turns four times as often as it should, or twice as often
with --pair.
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
TURN_SECONDS = 0.05
# Each turn stops and wakes jbind's processes too, so longer turns are fairer, though noisier.
PAIRS_TURN_SECONDS = 0.25
TINY_RUNS = 3
OPTIONS = ("profile", "lend")
CONTROL = "control"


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


def fixed_costs(tiny: Inputs) -> dict[str, float]:
    """Noise only adds time, so the shortest run counts. That also leaves out a cold cache."""
    times: dict[str, list[float]] = {name: [] for name in (PLAIN, *OPTIONS)}
    for turn in range(TINY_RUNS):
        for name in rotated(tuple(times), turn):
            with ExitStack() as stack:
                job = TimedJob(tiny, name, stack)
                job.run(TIME_LIMIT)
                times[name].append(job.seconds)
    return {name: min(times[name]) - min(times[PLAIN]) for name in OPTIONS}


def one_round(inputs: Inputs, number: int, names: tuple[str, ...]) -> dict[str, float]:
    with ExitStack() as stack:
        jobs = []
        for name in rotated(names, number):
            jobs.append(TimedJob(inputs, name, stack))
            jobs[-1].run(0)
        running = jobs
        turn = PAIRS_TURN_SECONDS if len(jobs) == 2 else TURN_SECONDS
        while running:
            running = [job for job in running if not job.run(turn)]
    return {job.name: job.seconds for job in jobs}


def verdict(ratio: float, noise: float) -> str:
    if ratio + noise <= LIMIT:
        return "within"
    return "OVER" if ratio - noise > LIMIT else "unsure"


def measure(case: Case, size: int | str, rounds: int, scratch: Path) -> str:
    fixed = fixed_costs(Inputs(case, scratch / "tiny", case.size))
    inputs = Inputs(case, scratch / "long", size)
    names = (PLAIN, OPTIONS[0], CONTROL, OPTIONS[1])
    times = [one_round(inputs, number, names) for number in range(rounds)]
    plain = [(each[PLAIN] + each[CONTROL]) / 2 for each in times]
    controls = [each[CONTROL] / each[PLAIN] for each in times]
    noise = statistics.median(abs(control - 1) for control in controls)
    row = f"{statistics.median(plain):5.1f} s{statistics.median(controls):9.3f}"
    for name in OPTIONS:
        ratio = statistics.median(each[name] / base for each, base in zip(times, plain))
        row += f"{ratio:10.3f} {verdict(ratio, noise):6}{fixed[name] * 1000:+6.0f} ms"
    return row


def measure_pair(case: Case, size: int | str, rounds: int, scratch: Path, other: str) -> str:
    inputs = Inputs(case, scratch / "long", size)
    times = [one_round(inputs, number, (PLAIN, other)) for number in range(rounds)]
    ratio = statistics.median(each[other] / each[PLAIN] for each in times)
    return f"{statistics.median(each[PLAIN] for each in times):5.1f} s{ratio:9.3f}"


def main() -> int:
    timed = [case for case in CASES if case.long_size]
    parser = argparse.ArgumentParser(prog="bench/harmless", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", type=named, metavar="CASE",
                        help="a name or a pattern, of: " + ", ".join(case.name for case in timed))
    parser.add_argument("--rounds", type=int, default=1, help="default: 1")
    parser.add_argument("--pair", choices=(*OPTIONS, CONTROL),
                        help="let only this job take turns with the plain one")
    parser.add_argument("--size", help="in place of each case's own, such as a number of steps")
    arguments = parser.parse_args()
    clean_up_on_signals()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"Time over the plain time. The limit is {LIMIT}, and a ratio that is nearer to it than "
          "the control is to 1 is unsure.")
    print(f"{'':24}{'plain':>7}{arguments.pair or CONTROL:>9}",
          *(f"{name:>9}{'fixed':>16}" for name in OPTIONS if not arguments.pair))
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
                    how = (case, arguments.size or case.long_size, arguments.rounds, Path(scratch))
                    print(measure_pair(*how, arguments.pair) if arguments.pair else measure(*how))
                except Failure as failure:
                    print(failure)
                    failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
