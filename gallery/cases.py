"""The cases. Each runs on two cores, for two to three seconds."""
from dataclasses import dataclass

MPIS = {
    "openmpi": "mpirun.openmpi --oversubscribe --bind-to none",
    "mpich": "mpirun.mpich -localhost 127.0.0.1",
}
RUNTIMES = ("gcc", "clang")
BUSY_LOOP = "sh -c 'while :; do :; done'"


@dataclass(frozen=True)
class Case:
    name: str
    command: str
    # The cause of what each of the program's phases lost. A healthy case has none.
    causes: dict[str, str]
    # Commands that run beside the job.
    neighbours: tuple[str, ...] = ()
    # The megabytes, or the percent of one CPU, that a cgroup of its own allows the job.
    memory_limit: int = 0
    quota: int = 0


def mpi_cases(mpi: str) -> list[Case]:
    def case(name: str, phases: str, causes: dict[str, str], before: str = "", ranks: int = 2,
             neighbours: tuple[str, ...] = ()) -> Case:
        return Case(f"{name}-{mpi}",
                    f"{before} {MPIS[mpi]} -n {ranks} jbind-exec $GALLERY/{mpi} {phases}",
                    causes, neighbours)
    return [
        case("healthy", "100 work:20", {}),
        case("healthy-fine", "4000 work:0.5 chat:2", {}),
        case("uneven", "40 work:10 uneven:40", {"uneven": "imbalance"}),
        case("uneven-slightly", "40 work:30 uneven:20", {"uneven": "imbalance"}),
        case("uneven-polling", "40 work:10 uneven:40", {"uneven": "imbalance"}, "WAIT=poll"),
        case("uneven-napping", "40 work:10 uneven:40", {"uneven": "imbalance"}, "WAIT=nap"),
        case("turns-slowly", "6 work:100 turns:300", {"turns": "imbalance"}),
        case("turns-quickly", "400 work:1 turns:4", {"turns": "imbalance"}),
        case("turns-polling", "100 work:5 turns:15", {"turns": "imbalance"}, "WAIT=poll"),
        case("chatty", "100 work:5 chat:25000", {"chat": "communication"}),
        case("bulky", "100 work:12 swap:80", {"swap": "communication"}),
        case("one-syncs", "20 work:40 one-syncs:60", {"one-syncs": "files"}),
        case("all-sync", "20 work:70 sync:30", {"sync": "files"}),
        case("one-scribbles", "20 work:50 one-scribbles:50", {"one-scribbles": "files"}),
        case("mpi-io", "30 work:40 mpi-io:15", {"mpi-io": "files"}),
        case("late", "10 early:1500 work:100", {"early": "start-up"}),
        case("late-and-busy", "10 early-work:1500 work:100", {"early-work": "start-up"}),
        case("one-naps", "20 work:40 one-naps:60", {"one-naps": "idle"}),
        case("four-ranks", "100 work:5", {"work": "crowded"},
             "OMPI_MCA_mpi_yield_when_idle=0", ranks=4),
        case("one-neighbour", "50 work:20", {"work": "neighbours"},
             neighbours=(f"taskset -c $SECOND_CPU {BUSY_LOOP}",)),
        case("uneven-and-syncs", "16 work:20 uneven:90 one-syncs:25",
             {"uneven": "imbalance", "one-syncs": "files"}),
        case("naps-and-chats", "20 work:30 one-naps:55 chat:35000",
             {"one-naps": "idle", "chat": "communication"}),
        case("hybrid-serial", "40 work:20 alone:40", {"alone": "serial"},
             "JBIND=on,profile OMP_WAIT_POLICY=active", ranks=1),
    ]


def openmp_cases(runtime: str, policy: str) -> list[Case]:
    def case(name: str, phases: str, causes: dict[str, str], before: str = "",
             neighbours: tuple[str, ...] = ()) -> Case:
        return Case(f"{name}-{runtime}-{policy}",
                    f"OMP_WAIT_POLICY={policy} jbind run -n 1 env {before} $GALLERY/{runtime} "
                    + phases, causes, neighbours)
    cases = [
        case("healthy", "200 work:20", {}),
        case("healthy-tasks", "20 tasks:200", {}),
        case("mostly-serial", "40 work:20 alone:40", {"alone": "serial"}),
        case("partly-serial", "400 work:6 alone:2", {"alone": "serial"}),
        case("single", "40 work:20 single:40", {"single": "serial"}),
        case("lopsided", "50 lopsided:40", {"lopsided": "serial"}),
        case("naps", "20 work:80 nap:60", {"nap": "idle"}),
        case("syncs", "20 work:80 sync:60", {"sync": "files"}),
        case("32-threads", "600 work:4" if policy == "active" else "200 work:20",
             {"work": "crowded"}, "OMP_NUM_THREADS=32"),
        case("piled", "100 work:20", {"work": "crowded"},
             "OMP_PLACES={$FIRST_CPU},{$FIRST_CPU} OMP_PROC_BIND=true".replace("{", "\\{")),
        case("neighbours", "100 work:20", {"work": "neighbours"},
             neighbours=tuple(f"taskset -c ${cpu}_CPU {BUSY_LOOP}" for cpu in ("FIRST", "SECOND"))),
        case("serial-and-naps", "20 work:20 alone:70 nap:18", {"alone": "serial", "nap": "idle"}),
    ]
    return cases


def python_case(form: str, cause: str = "") -> Case:
    return Case(form, f"jbind run -n 1 python3 $SOURCES/slow.py {form}",
                {form: cause} if cause else {})


ONE_CORE = "jbind run -n 1 -o cores:1,profile $GALLERY/gcc"
BOTH_CORES = "jbind run -n 1 $GALLERY/gcc"

CASES = [
    *(case for mpi in MPIS for case in mpi_cases(mpi)),
    *(case for runtime in RUNTIMES for policy in ("active", "passive")
      for case in openmp_cases(runtime, policy)),
    python_case("free-threads"), python_case("pool"), python_case("short-commands"),
    python_case("script", "serial"), python_case("locked-threads", "serial"),
    python_case("pool-of-one", "serial"), python_case("pool-with-a-long-task", "serial"),
    python_case("pipeline", "serial"), python_case("sleeping-pool", "idle"),
    python_case("sleeping-script", "idle"), python_case("writing-pool", "files"),
    Case("reads", f"{BOTH_CORES} 20 work:80 read:60", {"read": "files"}),
    Case("one-core-of-two", f"{ONE_CORE} 100 work:20", {"work": "unused"}),
    Case("paging", "dd if=/dev/urandom of=swept bs=1M count=200 oflag=sync status=none; "
         f"{BOTH_CORES} 60 work:30 sweep:200", {"sweep": "paging"}, memory_limit=120),
    Case("quota", f"{BOTH_CORES} 100 work:20".replace("$GALLERY", "env OMP_NUM_THREADS=2 $GALLERY"),
         {"work": "neighbours"}, quota=100),
]
