"""slow.py FORM: a Python program, or a shell's pipeline, that prints the share of time it lost."""
import hashlib
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

BLOCK = bytes(1 << 18)


def interpret(seconds: float) -> None:
    """It holds the interpreter's lock."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(5000))


def digest(seconds: float) -> None:
    """It leaves the interpreter's lock to other threads."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(BLOCK).digest()


def fetch(seconds: float) -> None:
    interpret(seconds / 4)
    time.sleep(seconds)


def store(seconds: float) -> None:
    interpret(seconds / 4)
    end = time.monotonic() + seconds
    with open(f"data.{os.getpid()}", "wb", buffering=0) as file:
        while time.monotonic() < end:
            file.write(b"a line\n")
            os.fsync(file.fileno())


def pool(task: Callable[[float], None], workers: int, seconds: list[float]) -> None:
    with multiprocessing.Pool(workers) as processes:
        processes.map(task, seconds, chunksize=1)
        processes.close()
        processes.join()


def threads(task: Callable[[float], None], seconds: list[float]) -> None:
    with ThreadPoolExecutor(2) as executor:
        list(executor.map(task, seconds))


def shell(script: str) -> None:
    subprocess.run(["sh", "-c", script], check=True, stdout=subprocess.DEVNULL)


FORMS: dict[str, Callable[[], None]] = {
    "script": lambda: interpret(2),
    "locked-threads": lambda: threads(interpret, [0.05] * 40),
    "free-threads": lambda: threads(digest, [0.05] * 80),
    "pool": lambda: pool(interpret, 2, [0.05] * 80),
    "pool-of-one": lambda: pool(interpret, 1, [0.05] * 40),
    "pool-with-a-long-task": lambda: pool(interpret, 2, [2] + [0.05] * 10),
    "sleeping-pool": lambda: pool(fetch, 2, [0.03, 0.05, 0.07] * 20),
    "writing-pool": lambda: pool(store, 2, [0.03, 0.05, 0.07] * 20),
    "pipeline": lambda: shell("seq 3000000 | xz -3 -T1 | cksum"),
    "short-commands": lambda: shell(
        "seq 200 | xargs -P2 -I. awk 'BEGIN { for (i = 0; i < 500000; i++) x += i }'"),
    "sleeping-script": lambda: shell("for i in 1 2 3 4 5 6 7 8; do sleep 0.25; done"),
}


def main(form: str) -> None:
    start = time.monotonic()
    FORMS[form]()
    usage = [resource.getrusage(whom) for whom in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    useful = sum(each.ru_utime + (0 if "writing" in form else each.ru_stime) for each in usage)
    print("lost", form, 1 - useful / (int(os.environ["CORES"]) * (time.monotonic() - start)))


if __name__ == "__main__":
    main(sys.argv[1])
