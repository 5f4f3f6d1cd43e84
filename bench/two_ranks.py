"""Starting two MPI ranks on this machine, for bench/profile and bench/lend."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
INPUTS = CHECKOUT / "container/applications"

# No library is to reach beyond this node.
os.environ.update(GMX_MAXBACKUP="-1", OMPI_MCA_pml="ob1", OMPI_MCA_btl="self,vader",
                  OMPI_MCA_osc="^ucx", OMPI_MCA_oob_tcp_if_include="lo", UCX_TLS="self,sm",
                  OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")


def output(*command: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{sys.argv[0]}: {' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def launch(variables: list[str], command: list[str]) -> str:
    # An MPI that is installed beside a program is the one that it was built for.
    beside = Path(shutil.which(command[0]) or command[0]).resolve().with_name("mpirun")
    return output(str(beside) if beside.exists() else "mpirun", "-n", "2", "env", *variables,
                  str(CHECKOUT / "build/bin/jbind-exec"), *command)


def uneven_argon(steps: int) -> list[str]:
    """The command of a LAMMPS run in which the first rank has three quarters of the box."""
    Path("uneven.in").write_text((INPUTS / "argon.in").read_text().replace(
        "\nrun ", "\nbalance 0.9 x 0.75\nrun ").replace("\nunits ", "\nprocessors 2 1 1\nunits "))
    return f"lmp -log none -var edge 16 -var steps {steps} -in uneven.in".split()
