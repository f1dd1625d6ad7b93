/* The one way in which the benchmarks take a time. */
#ifndef QINET_BENCH_TIMING_H
#define QINET_BENCH_TIMING_H

#include <math.h>
#include <time.h>

static inline double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The least of `repeats` wall-clock times of job(context), in seconds. */
static inline double bench_best(void (*job)(void *), void *context, int repeats) {
    double best = INFINITY;
    for (int i = 0; i < repeats; i++) {
        double start = bench_now();
        job(context);
        best = fmin(best, bench_now() - start);
    }
    return best;
}

#endif
