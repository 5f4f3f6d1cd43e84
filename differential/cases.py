"""The programs, and the ways to run each."""
import argparse
import os
import signal
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from .case import Case

OPEN_MPI = "mpirun.openmpi"
MPICH = "mpirun.mpich"
MPIS = {"openmpi": OPEN_MPI, "mpich": MPICH}
# differential/install-conda fills these.
CONDA = Path(__file__).resolve().parent / "target/conda/bin"
JULIA = Path(__file__).resolve().parent / "target/julia/bin/julia"
WHEELS = os.environ.get("DIFFERENTIAL_PYTHON") or "a Python with wheels in $DIFFERENTIAL_PYTHON"


def threaded(case: Case) -> Case:
    """Each rank has more threads than cores, which gives `lend` something to move."""
    return replace(case, name=f"{case.name}-threads",
                   variables=case.variables | {"OMP_NUM_THREADS": "2"})


def with_libomp(case: Case) -> Case:
    """LLVM's runtime has all of libgomp's functions, so it can stand in under that name."""
    prepare = f"""{case.prepare}
        mkdir llvm
        ln -s "$(realpath -e "$(clang -print-file-name=libomp.so.5)")" llvm/libgomp.so.1
        LD_LIBRARY_PATH=llvm ldd "$(command -v {case.command.split()[0]})" | grep llvm/libgomp"""
    return replace(
        case, name=f"{case.name}-libomp", needs=(*case.needs, "clang"), prepare=prepare,
        long_size=None, variables=threaded(case).variables | {"LD_LIBRARY_PATH": "llvm"})


def untimed(case: Case) -> Case:
    return replace(case, long_size=None)


GROMACS = Case(
    "gromacs", OPEN_MPI, "gmx_mpi -quiet mdrun -s water.tpr -reprod -pin off",
    needs=("gmx", "gmx_mpi"), inputs=("water.mdp", "water.top"), size=20, long_size=26000,
    prepare="gmx solvate -cs spc216 -box 2.4 -p water.top -o water.gro\n"
            "gmx grompp -f water.mdp -c water.gro -p water.top -o water.tpr",
    variables={"OMP_NUM_THREADS": "1"}, results=r" Potential .*\n.*\d", varying_files=("*.cpt",),
    varying=(r"^Process ID.*", r"^(Started mdrun|Writing checkpoint).*", r"^DD  step.*\n+",
             r"^Dynamic load balancing report:(?s:.*)"))

LAMMPS = Case(
    "lammps", OPEN_MPI, "lmp -in argon.in", needs=("lmp",), inputs=("argon.in",),
    size=50, long_size=20000, quick=True,
    varying=(r"CPU = .*", r"^Loop time of \S+", r"^Performance: .*", r"^.*% CPU use",
             r"^\w+ +\|.*", r"^Total wall time.*", r"rebalancing time: .*",
             # Binding sets this variable, with or without the options.
             r"^OMP_NUM_THREADS environment is not set.*\n"))

CP2K = Case(
    "cp2k", OPEN_MPI, "cp2k.psmp -i water.inp", needs=("cp2k.psmp",), inputs=("water.inp",),
    long_size=180, results=r"ENERGY\| Total.*", tolerance=1e-7, varying_files=("*.wfn*",),
    varying=(r"PROGRAM (STARTED AT|ENDED AT|PROCESS ID).*", r"^.*(?i:memory).*", r"CPU time.*",
             r"(?<=Diag\.)( +\S+){2}", r"^ -\s+T I M I N G(?s:.*?)\n\n", r"current date.*",
             r"AVECPU.*", r"(?<=\.\d{9}) +\d+\.\d{8}\d?$"))

ELK = Case(
    "elk", OPEN_MPI, "elk-lapw", needs=("elk-lapw",), inputs=("elk.in",), size=2, long_size=56,
    results=r"total energy +:.*", tolerance=1e-7, varying_files=("EV*.OUT", "OCC*", "STATE*"),
    varying=(r"^(Date|Time) \(.*", r"^Timings \(CPU(?s:.*?)\n\n"))

ESPRESSO = Case(
    "espresso", OPEN_MPI, "pw.x -in silicon.in", needs=("pw.x", "ld1.x"),
    inputs=("silicon.in", "silicon-atom.in"), prepare="ld1.x <silicon-atom.in", size=2,
    long_size=32, results=r"^! +total energy.*",
    varying=(r"(starts on|terminated on|cpu time spent|DATE=|<cpu>|<wall>).*", r"\s+\S+s CPU.*WALL",
             r"^.*MiB available memory.*"))

PETSC = Case(
    "petsc", OPEN_MPI, "./poisson @SIZE@ @VALUE@ -ksp_type cg -ksp_monitor",
    needs=("mpicc.openmpi", "/usr/lib/petsc/include/petscksp.h"), inputs=("poisson.c",),
    prepare="mpicc.openmpi poisson.c -o poisson $(pkg-config --cflags --libs petsc)",
    size=60, long_size=1300)

COARRAYS = Case(
    "coarrays", MPICH, "./heat", inputs=("heat.f90",), size=20, long_size=700000,
    needs=("mpifort.mpich", "/usr/lib/x86_64-linux-gnu/libcaf_mpich.so"),
    prepare="mpifort.mpich -O2 -fcoarray=lib heat.f90 -o heat -lcaf_mpich")

PH5DIFF = Case(
    "ph5diff", str(CONDA / "mpiexec"), f"'{CONDA}/ph5diff' -v first.h5 second.h5",
    needs=(f"{CONDA}/ph5diff",), results=r"^\[ \d+ \].*",
    prepare=f"""seq 1 9 >first.txt; seq @VALUE@1 @VALUE@9 >second.txt
        for name in first second; do
            '{CONDA}/h5import' $name.txt -dims 9 -type TEXTIN -size 32 -o $name.h5
        done""")

JULIA_BY_HANDLE = Case(
    "julia", MPICH, f"'{JULIA}' --startup-file=no handle.jl @SIZE@ @VALUE@", needs=(str(JULIA),),
    inputs=("handle.jl",), size=3, long_size=10000,
    # Julia's collector stops threads with SIGSEGV, so MPI.jl too keeps UCX from catching that.
    variables={"UCX_ERROR_SIGNALS": "SIGILL,SIGBUS,SIGFPE"})

# These two have threads and no MPI: the first through OpenMP, and the second its own.
MAGICK = Case(
    "graphicsmagick", "",
    "gm convert -size @SIZE@ gradient:red-blue -swirl @VALUE@00 -median 2 -write swirl.ppm "
    "-format 'result %#' info:-",
    needs=("gm",), size="300x300", long_size="4000x4000", results=r"^result \w{64}")

XZ = Case(
    "xz", "", "xz -T2 --block-size=100000 --verbose numbers", needs=("xz",), size=50000,
    long_size=26000000, prepare="seq @VALUE@000 @SIZE@ >numbers", results=r"KiB / .* = [\d.]+",
    quick=True, varying=(r"(?<== \d\.\d{3}),.*",))


def hdf5(mpi: str) -> Case:
    return Case(f"hdf5-{mpi}", MPIS[mpi], "./table @SIZE@ @VALUE@", needs=(f"h5pcc.{mpi}",),
                inputs=("table.c",), size=2, long_size=110000 if mpi == "mpich" else None,
                prepare=f"mpicc.{mpi} table.c -o table $(pkg-config --cflags --libs hdf5-{mpi})")


def numpy(name: str, launcher: str, python: str) -> Case:
    return Case(f"numpy-{name}", launcher, f"'{python}' spectra.py @SIZE@ @VALUE@",
                needs=(python,), inputs=("spectra.py",), size=5)


def scikit_learn(name: str, launcher: str, python: str) -> Case:
    return Case(f"sklearn-{name}", launcher, f"'{python}' clusters.py @SIZE@ @VALUE@",
                needs=(python,), inputs=("clusters.py",), size=2, tolerance=1e-9)


def ending(mpi: str, how: str, status: int) -> Case:
    """Open MPI's program has GCC's OpenMP, and MPICH's has LLVM's."""
    compiler = "clang" if mpi == "mpich" else "gcc"
    return Case(
        f"{how}-{mpi}", MPIS[mpi], f"./ending {how} @SIZE@ @VALUE@", inputs=("ending.c",), size=5,
        needs=(f"mpicc.{mpi}", compiler), status=status,
        prepare=f"MPICH_CC={compiler} mpicc.{mpi} -O1 -fopenmp ending.c -o ending",
        terminate_at="waiting" if how == "sigterm" else "", racy=how != "return")


def alone(how: str, script: str, status: int) -> Case:
    """Without a launcher in between, no ending depends on a race."""
    return Case(f"{how}-alone", "", f"sh -c 'echo result $((@VALUE@ * 7)); {script}'",
                needs=("sh",), status=status, terminate_at="waiting" * ("waiting" in script),
                quick=True)


CASES = [
    GROMACS, threaded(GROMACS), with_libomp(GROMACS),
    LAMMPS,
    CP2K, untimed(threaded(CP2K)), with_libomp(CP2K),
    ELK, threaded(ELK), with_libomp(ELK),
    ESPRESSO, PETSC, COARRAYS, hdf5("openmpi"), hdf5("mpich"), PH5DIFF, JULIA_BY_HANDLE,
    MAGICK, with_libomp(MAGICK), XZ,
    replace(numpy("debian", OPEN_MPI, "/usr/bin/python3"), quick=True),
    replace(numpy("conda", f"{CONDA}/mpiexec", f"{CONDA}/python"), long_size=26000),
    numpy("wheels", OPEN_MPI, WHEELS),
    threaded(scikit_learn("debian", OPEN_MPI, "/usr/bin/python3")),
    replace(scikit_learn("conda", f"{CONDA}/mpiexec", f"{CONDA}/python"), long_size=600),
    threaded(scikit_learn("conda", f"{CONDA}/mpiexec", f"{CONDA}/python")),
    scikit_learn("wheels", OPEN_MPI, WHEELS), threaded(scikit_learn("wheels", OPEN_MPI, WHEELS)),
    *(ending(mpi, "return", 0) for mpi in MPIS),
    *(replace(threaded(ending(mpi, "return", 0)), quick=True) for mpi in MPIS),
    ending("openmpi", "exit-3", 3), ending("mpich", "exit-3", 3),
    ending("openmpi", "no-finalize", 3), ending("mpich", "no-finalize", 3),
    ending("openmpi", "abort", 5), ending("mpich", "abort", 5),
    ending("openmpi", "crash", 128 + signal.SIGSEGV), ending("mpich", "crash", signal.SIGSEGV),
    ending("openmpi", "sigterm", 1),
    replace(ending("mpich", "sigterm", signal.SIGTERM), other_status=0),
    alone("exit-3", "exit 3", 3), alone("crash", "kill -SEGV $$", -signal.SIGSEGV),
    alone("sigterm", ": >waiting; exec sleep 600", -signal.SIGTERM),
]


def named(pattern: str) -> list[Case]:
    found = [case for case in CASES if fnmatch(case.name, pattern)]
    if not found:
        raise argparse.ArgumentTypeError(f"no case is named {pattern}; --help lists them")
    return found
