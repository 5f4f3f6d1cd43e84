/* OpenMP's ways to hand code to its runtime. Each result must be the same under the library. */
#include <omp.h>
#include <stdio.h>

static long fibonacci(int n) {
    long first = n;
    long second = 0;
    if (n > 1) {
#pragma omp task shared(first)
        first = fibonacci(n - 1);
#pragma omp task shared(second) untied
        second = fibonacci(n - 2);
#pragma omp taskwait
    }
    return first + second;
}

static long many_arguments(long a, long b, long c, long d, long e, double f, double g, long h) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 3) firstprivate(f, h)
    for (int i = 0; i < 100; i++) {
        sum += a + 2 * b + 3 * c + 4 * d + 5 * e + (long)(f * g * i) + h;
    }
    return sum;
}

static long within_one_region(void) {
    long sum = 0;
#pragma omp parallel num_threads(3)
    {
        long copied = 0;
#pragma omp single copyprivate(copied)
        copied = fibonacci(15);
#pragma omp for reduction(+ : sum) schedule(guided)
        for (int i = 0; i < 50; i++) {
            sum += copied;
        }
#pragma omp parallel num_threads(2)
#pragma omp atomic
        sum += 1000000;
#pragma omp barrier
#pragma omp single
#pragma omp taskloop reduction(+ : sum) grainsize(4)
        for (int i = 0; i < 40; i++) {
            sum += i;
        }
    }
    return sum;
}

static long other_regions(void) {
    long sum = 0;
#pragma omp parallel sections reduction(+ : sum)
    {
        sum += 1;
#pragma omp section
        sum += 20;
    }
#pragma omp parallel reduction(task, + : sum) num_threads(2)
#pragma omp task in_reduction(+ : sum)
    sum += 300;
#pragma omp teams num_teams(1) reduction(+ : sum)
    sum += 4000;
#pragma omp parallel num_threads(1)
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 5; i++) {
        sum += 10000;
    }
    return sum;
}

int main(void) {
    omp_set_max_active_levels(2);
    printf("%ld %ld %ld\n", many_arguments(1, 2, 3, 4, 5, 0.5, 6, 7), within_one_region(),
           other_regions());
    return 0;
}
