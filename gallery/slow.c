/* slow STEPS PHASE:AMOUNT...: goes through the phases in each step, and prints the share of its
 * cores' time that each phase lost. That is all the time but the CPU time of real work.
 *
 * Built with -DWITH_MPI, its ranks meet after each phase. WAIT=poll makes them spin on MPI_Test
 * there, and WAIT=nap makes them sleep between polls. CORES has the cores of all ranks. */
#ifdef WITH_MPI
#include <mpi.h>
#endif
#include <fcntl.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { MOST_PHASES = 8, PAGE = 4096, MIB = 1 << 20 };

static int rank;
static int size = 1;
static int step;
static int file;
static char data[2 * MIB];
static double useful;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void require(int holds) {
    if (!holds) {
        perror("slow");
        exit(1);
    }
}

static void compute(double ms) {
    double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    double spent = 0;
    for (volatile double sum = 1; spent < ms / 1000;) {
        for (int i = 0; i < 4000; i++) {
            sum = sum * 0.999 + 1;
        }
        spent = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
    }
#pragma omp atomic
    useful += spent;
}

/* The amount is for the whole team. */
static void work(double ms) {
#pragma omp parallel
    compute(ms / omp_get_num_threads());
}

static void tasks(double ms) {
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 40; i++) {
#pragma omp task
        compute(ms / 40);
    }
}

static void single(double ms) {
#pragma omp parallel
    {
#pragma omp single
        compute(ms);
        compute(0.1);
    }
}

static void lopsided(double ms) {
#pragma omp parallel
    compute(omp_get_thread_num() == 1 ? ms : ms / 10);
}

static void uneven(double ms) {
    work(rank == size - 1 ? ms : 0);
}

static void turns(double ms) {
    work(rank == step % size ? ms : 0);
}

static void nap(double ms) {
    usleep((useconds_t)(ms * 1000));
}

static void one_naps(double ms) {
    nap(rank == 0 ? ms : 0);
}

/* A disk's speed is anybody's guess, so these repeat for a given time. */
static void repeat(double ms, void (*action)(void)) {
    for (double end = seconds_on(CLOCK_MONOTONIC) + ms / 1000; seconds_on(CLOCK_MONOTONIC) < end;) {
        action();
    }
}

static void write_through(void) {
    require(pwrite(file, data, PAGE, 0) == PAGE && fdatasync(file) == 0);
}

static void write_bytes(void) {
    for (int i = 0; i < 100; i++) {
        require(write(file, data, 8) == 8);
    }
}

static void read_from_disk(void) {
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    require(pread(file, data, sizeof data, 0) > 0);
}

static void all_sync(double ms) {
    repeat(ms, write_through);
}

static void one_syncs(double ms) {
    repeat(rank == 0 ? ms : 0, write_through);
}

static void one_scribbles(double ms) {
    repeat(rank == 0 ? ms : 0, write_bytes);
}

static void all_read(double ms) {
    require(step > 0 || (write(file, data, sizeof data) > 0 && fsync(file) == 0));
    repeat(ms, read_from_disk);
}

/* Under a memory limit below the size of the file "swept", each pass fetches its pages again. */
static void sweep(double mib) {
    static char *pages;
    size_t bytes = (size_t)mib * MIB;
    if (!pages) {
        pages = mmap(NULL, bytes, PROT_READ, MAP_SHARED, open("swept", O_RDONLY), 0);
        require(pages != MAP_FAILED && madvise(pages, bytes, MADV_RANDOM) == 0);
    }
    static size_t at;
    for (int i = 0; i < 1000; i++, at = (at + PAGE) % bytes) {
        data[0] = ((volatile char *)pages)[at];
    }
}

static void hold(double mib) {
    static char *memory;
    if (!memory) {
        memory = malloc((size_t)mib * MIB);
        require(memory != NULL);
        explicit_bzero(memory, (size_t)mib * MIB);
    }
}

#ifdef WITH_MPI
static void chat(double count) {
    for (int i = 0; i < (int)count; i++) {
        MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    }
}

static void swap(double count) {
    for (int i = 0; i < (int)count; i++) {
        MPI_Sendrecv(data, MIB, MPI_BYTE, (rank + 1) % size, 0, data + MIB, MIB, MPI_BYTE,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void mpi_io(double count) {
    MPI_File shared;
    MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &shared);
    for (int i = 0; i < (int)count; i++) {
        MPI_File_write_at_all(shared, (MPI_Offset)rank * MIB, data, MIB, MPI_BYTE,
                              MPI_STATUS_IGNORE);
        MPI_File_sync(shared);
    }
    MPI_File_close(&shared);
}

static void meet(void) {
    const char *how = getenv("WAIT");
    if (!how) {
        MPI_Barrier(MPI_COMM_WORLD);
        return;
    }
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    int naps = strcmp(how, "nap") == 0;
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) {
        if (naps) {
            nap(0.5);
        }
    }
}
#else
static void meet(void) {
}
#endif

static void nothing(double ms) {
    (void)ms;
}

static const struct {
    const char *name;
    void (*run)(double amount);
} PHASES[] = {
#ifdef WITH_MPI
    {"chat", chat},           {"swap", swap},
    {"mpi-io", mpi_io},
#endif
    {"work", work},           {"tasks", tasks},
    {"alone", compute},       {"single", single},
    {"lopsided", lopsided},   {"uneven", uneven},
    {"turns", turns},         {"nap", nap},
    {"one-naps", one_naps},   {"sync", all_sync},
    {"one-syncs", one_syncs}, {"one-scribbles", one_scribbles},
    {"read", all_read},       {"sweep", sweep},
    {"hold", hold},           {"early", nothing},
    {"early-work", nothing},
};

static double amount_in(const char *word) {
    return strtod(strchr(word, ':') + 1, NULL);
}

static void run(const char *word) {
    for (size_t i = 0; i < sizeof PHASES / sizeof *PHASES; i++) {
        if (strncmp(word, PHASES[i].name, strlen(PHASES[i].name)) == 0 &&
            word[strlen(PHASES[i].name)] == ':') {
            PHASES[i].run(amount_in(word));
            return;
        }
    }
    require(0);
}

int main(int argc, char **argv) {
    const char *cores_text = getenv("CORES");
    require(argc > 2 && argc - 2 <= MOST_PHASES && cores_text);
    char **words = argv + 2;
    double start = seconds_on(CLOCK_MONOTONIC);
    nap(strstr(*words, "early:") ? amount_in(*words) : 0);
    compute(strstr(*words, "early-work:") ? amount_in(*words) : 0);
#ifdef WITH_MPI
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
#endif
    char name[32];
    snprintf(name, sizeof name, "data.%d", rank);
    file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    double cores = strtod(cores_text, NULL) / size;
    double lost[MOST_PHASES] = {0};
    lost[0] = strstr(*words, "early") ? cores * (seconds_on(CLOCK_MONOTONIC) - start) : 0;
    for (step = 0; step < strtol(argv[1], NULL, 10); step++) {
        for (int i = 0; words[i]; i++) {
            double before = seconds_on(CLOCK_MONOTONIC);
            useful = 0;
            run(words[i]);
            meet();
            lost[i] += cores * (seconds_on(CLOCK_MONOTONIC) - before) - useful;
        }
    }
#ifdef WITH_MPI
    MPI_Allreduce(MPI_IN_PLACE, lost, MOST_PHASES, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
#endif
    for (int i = 0; rank == 0 && words[i]; i++) {
        printf("lost %.*s %.4f\n", (int)strcspn(words[i], ":"), words[i],
               lost[i] / (size * cores * (seconds_on(CLOCK_MONOTONIC) - start)));
    }
    return 0;
}
