"""Runs the cases with the option profile, and holds jbind's causes against their own timings."""
import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from .cases import CASES, MPIS, RUNTIMES, Case

SOURCES = Path(__file__).resolve().parent
BUILT = SOURCES / "target"
SAVED = SOURCES.parent / "helper/src/test/resources/jbind/gallery"
TOLERANCE = 0.1
LEAST_RIGHT = 0.95
MOST_SECONDS = 120


@dataclass(frozen=True)
class Run:
    """`lost` has the program's own share for each cause, the largest first."""
    lost: dict[str, float]
    summary: dict[str, Any]
    log: str
    samples: bytes

    def fault(self) -> str:
        """GalleryTest has the same rule for saved runs."""
        told = {cause["name"]: cause["share"] for cause in self.summary["causes"]}
        if list(told)[:1] != list(self.lost)[:1]:
            return "wrong cause"
        missed = any(abs(told.get(name, 0) - lost) > TOLERANCE for name, lost in self.lost.items())
        return "wrong share" if missed else ""


def build() -> None:
    BUILT.mkdir(exist_ok=True)
    compilers = {**{mpi: f"mpicc.{mpi} -DWITH_MPI" for mpi in MPIS}, **{cc: cc for cc in RUNTIMES}}
    for name, compiler in compilers.items():
        subprocess.run([*compiler.split(), "-D_GNU_SOURCE", "-O1", "-fopenmp", "-o", BUILT / name,
                        SOURCES / "slow.c"], check=True)


def variables(folder: Path) -> dict[str, str]:
    first, second = sorted(os.sched_getaffinity(0))
    return {
        **os.environ, "PATH": f"{SOURCES.parent}/build/bin:{os.environ['PATH']}",
        "GALLERY": str(BUILT), "SOURCES": str(SOURCES), "CORES": "2",
        "FIRST_CPU": str(first), "SECOND_CPU": str(second), "JBIND": "profile",
        "JBIND_PROFILE_DIR": str(folder), "JBIND_PROFILE_SUMMARY": str(folder / "summary.json"),
        "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_osc": "^ucx", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
        "UCX_TLS": "self,sm",
    }


def limit(case: Case, stack: ExitStack) -> str:
    """Returns a command that puts its shell in a cgroup with the case's limit, if it has one."""
    if not case.memory_limit and not case.quota:
        return ":"
    controller, name, value = (
        ("memory", "memory.limit_in_bytes", case.memory_limit << 20) if case.memory_limit
        else ("cpu", "cpu.cfs_quota_us", case.quota * 1000))
    own = [line.split(":")[2] for line in Path("/proc/self/cgroup").read_text().splitlines()
           if controller in line.split(":")[1].split(",")]
    if not own:
        raise PermissionError(f"needs version 1 of the {controller} cgroup")
    group = Path(f"/sys/fs/cgroup/{controller}{own[0]}/jbind-gallery-{os.getpid()}")
    group.mkdir()
    stack.callback(group.rmdir)
    (group / name).write_text(str(value))
    return f"echo $$ >{group}/cgroup.procs"


def run(case: Case) -> Run:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=BUILT)))
        settings = variables(folder)
        for command in case.neighbours:
            neighbour = subprocess.Popen(["bash", "-c", f"exec {command}"], env=settings)
            stack.callback(neighbour.wait)
            stack.callback(neighbour.kill)
        job = subprocess.Popen(["bash", "-c", f"{limit(case, stack)}; {case.command}"], cwd=folder,
                               env=settings, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                               stderr=subprocess.PIPE, text=True)
        stack.callback(job.kill)
        # The launch removes its node's file, so that is held open.
        while not (files := list(folder.glob("*/*/running/*"))) and job.poll() is None:
            time.sleep(0.2)
        node_file = stack.enter_context(files[0].open("rb")) if files else None
        output, log = job.communicate(timeout=MOST_SECONDS)
        if job.returncode or not node_file:
            sys.exit(f"{case.name} failed:\n{output}{log}")
        phases = dict(line.split()[1:] for line in output.splitlines() if line.startswith("lost "))
        lost = {cause: round(float(phases[phase]), 3) for phase, cause in case.causes.items()
                if phase}
        summary = folder / "summary.json"
        result = Run(dict(sorted(lost.items(), key=lambda item: -item[1])),
                     json.loads(summary.read_text()), log, node_file.read())
    return result


def save(case: Case, result: Run) -> None:
    """The first line is what the program timed, and the others are its node's file."""
    SAVED.mkdir(exist_ok=True)
    text = json.dumps(result.lost).encode() + b"\n" + result.samples
    (SAVED / f"{case.name}.jsonl.gz").write_bytes(gzip.compress(text, mtime=0))


def shares(pairs: list[tuple[str, Any]]) -> str:
    return ", ".join(f"{name} {share:.2f}" for name, share in pairs) or "healthy"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="names of cases, as in 'turns*'")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--save", action="store_true", help="keep the samples for the unit tests")
    parser.add_argument("--verbose", action="store_true", help="show each summary")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    build()
    faults = []
    chosen = [case for case in CASES if any(fnmatch(case.name, p) for p in arguments.patterns)]
    for case in chosen * arguments.rounds:
        try:
            result = run(case)
        except PermissionError as refusal:
            print(f"{case.name:32} skipped: it needs root and a cgroup of its own ({refusal})")
            continue
        faults.append(result.fault())
        told = [(cause["name"], cause["share"] or 0) for cause in result.summary["causes"]]
        print(f"{case.name:32} timed {shares(list(result.lost.items())):34} "
              f"told {shares(told):34} {faults[-1].upper()}", flush=True)
        if arguments.verbose:
            account = result.summary["account"]
            print(result.log, {use: share for use, share in account.items() if share})
        if arguments.save:
            save(case, result)
    print(f"{faults.count('')} of {len(faults)} runs are right; {faults.count('wrong cause')} have "
          f"the wrong cause first, and {faults.count('wrong share')} a share that is off")
    return 0 if faults and faults.count("") >= LEAST_RIGHT * len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
