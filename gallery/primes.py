"""primes.py WORKERS: an ordinary script that counts primes, by itself or with a pool."""
import sys
from multiprocessing import Pool


def count(first: int) -> int:
    numbers = range(first, first + 20000)
    return sum(all(n % d for d in range(2, int(n ** 0.5) + 1)) for n in numbers)


if __name__ == "__main__":
    starts = range(2, 1000000, 20000)
    workers = int(sys.argv[1])
    print(sum(Pool(workers).map(count, starts, 1) if workers > 1 else map(count, starts)))
