#include "hwperf.h"

void hwperf_init(spank_t spank) {
    (void)spank;
}

int hwperf_post_opt(spank_t spank) {
    (void)spank;
    return 0;
}

void hwperf_task_init(spank_t spank) {
    (void)spank;
}
