/* count INSTRUCTIONS: runs so many, and prints the hardware's count or why it was refused. */
#include "container/arm64/loop.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        return 2;
    }
    long instructions = strtol(argv[1], NULL, 10);
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_HARDWARE,
                                    .config = PERF_COUNT_HW_INSTRUCTIONS,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    int counter = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (counter < 0) {
        printf("%m\n");
        return 1;
    }
    run_instructions(instructions);
    long counted = 0;
    if (read(counter, &counted, sizeof counted) != sizeof counted) {
        perror("read");
        return 1;
    }
    printf("%ld\n", counted);
    return 0;
}
