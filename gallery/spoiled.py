"""Spoils real applications, and runs each again as jbind's advice says."""
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from differential.cases import CP2K, GROMACS
from differential.job import Inputs

from .cases import BUSY_LOOP, MPIS, Case
from .gallery import BUILT, run

ROUNDS = 3
TWO_RANKS = f"{MPIS['openmpi']} -n 2 jbind-exec"
NEIGHBOUR = (BUSY_LOOP,)


def pairs(inputs: Path) -> list[tuple[Case, Case]]:
    """The first of each pair is spoiled, and names the cause that is expected."""
    def pair(name: str, cause: str, command: str, before: str, after: str,
             neighbours: tuple[str, ...] = ()) -> tuple[Case, Case]:
        return (Case(name, command.replace("@", before), {"": cause}, neighbours),
                Case(name, command.replace("@", after), {}))
    water = f"-quiet mdrun -s {inputs}/gromacs/water.tpr -pin off"
    dumps = f"{TWO_RANKS} lmp -in $SOURCES/dumps.in -var every @ -var buffer"
    return [
        pair("GROMACS, 8 threads on 2 cores", "crowded",
             f"jbind run -n 1 env OMP_NUM_THREADS=@ gmx {water} -ntmpi 1", "8", "2"),
        pair("LAMMPS, frequent dumps", "files", f"{dumps} yes", "2", "200"),
        pair("LAMMPS, frequent dumps by rank 0", "files", f"{dumps} no", "2", "200"),
        pair("LAMMPS, a half-empty box", "imbalance",
             f"{TWO_RANKS} lmp -in $SOURCES/half.in -var balance @", "0", "1"),
        pair("CP2K, a busy neighbour", "neighbours",
             f"{TWO_RANKS} cp2k.psmp -i {inputs}/cp2k/water.inp", "", "", NEIGHBOUR),
        pair("CP2K, OpenMP and OpenBLAS", "crowded",
             f"jbind run -n 1 env @ cp2k.psmp -i {inputs}/cp2k/water.inp", "",
             "OPENBLAS_NUM_THREADS=1"),
        pair("A serial Python script", "serial", "jbind run -n 1 python3 $SOURCES/primes.py @",
             "1", "2"),
    ]


def compare(spoiled: Case, mended: Case) -> bool:
    rounds = [(run(spoiled).summary, run(mended).summary) for _ in range(ROUNDS)]
    firsts = [(before["causes"] or [{"name": "nothing", "share": 0}])[0] for before, _ in rounds]
    seconds = [statistics.median(each[i]["elapsed_seconds"] for each in rounds) for i in (0, 1)]
    left = sorted({cause["name"] for _, after in rounds for cause in after["causes"]})
    print(f"{spoiled.name}: {seconds[0]:.1f} s, then {seconds[1]:.1f} s, "
          f"{seconds[0] / seconds[1]:.1f} times as fast, with causes left: {left or 'none'}")
    for cause in firsts:
        print(f"    {cause['share']:.0%} {cause['name']}:", cause.get("evidence"))
        print("       ", cause.get("advice"))
    return all(cause["name"] == spoiled.causes[""] for cause in firsts) and seconds[1] < seconds[0]


def main() -> int:
    if lacking := [name for name in ("gmx", "lmp", "cp2k.psmp") if not shutil.which(name)]:
        print(f"not run: it needs {', '.join(lacking)}, which `make differential` installs")
        return 0
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    BUILT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        Inputs(GROMACS, Path(scratch, "gromacs"), 4000)
        Inputs(CP2K, Path(scratch, "cp2k"), 50)
        return 0 if all([compare(*pair) for pair in pairs(Path(scratch))]) else 1


if __name__ == "__main__":
    sys.exit(main())
