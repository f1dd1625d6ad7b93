/* Training on 256 samples: the time of a step beside PyTorch's and SciPy's, and what each optimizer
 * reaches with its default budget. The peers run in $PYTHON, from the sources in $SRCDIR. */
#include "bench/peer.h"
#include "bench/timing.h"

#include <qinet_ref.h>
#include <stdio.h>
#include <stdlib.h>

#define SINE "sin(2*pi*x)"
#define RUNGE "1/(1+25*x^2)"

typedef struct {
    qinet_function *function;
    qinet_train_options options;
    qinet_network *network;
    qinet_train_report report;
} job;

static qinet_error error;

static void require(qinet_status status) {
    if (status != QINET_OK) {
        fprintf(stderr, "bench/train: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static job job_for(const char *expression, qinet_optimizer optimizer, size_t width) {
    job j = {0};
    require(qinet_function_parse(&j.function, expression, &error));
    qinet_train_defaults(&j.options);
    j.options.optimizer = optimizer;
    j.options.width = width;
    return j;
}

static void job_clear(job *j) {
    qinet_network_free(j->network);
    qinet_function_free(j->function);
}

static void train(void *context) {
    job *j = context;
    qinet_network_free(j->network);
    require(qinet_train(&j->network, &j->report, qinet_function_target(j->function, 0),
                        (qinet_interval){-1, 1}, &j->options, &error));
}

/* NaN if the peer is not installed. */
static double peer_step(qinet_optimizer optimizer, size_t width) {
    char script[64];
    snprintf(script, sizeof script, "train_peers.py %s %zu", qinet_optimizer_name(optimizer),
             width);
    double seconds;
    bench_peer(&seconds, 1, script);
    return seconds;
}

/* Our time includes the sampling and the start. */
static void compare_step(qinet_optimizer optimizer, size_t width, size_t steps, const char *peer) {
    job j = job_for(SINE, optimizer, width);
    j.options.iterations = steps;
    double ours = bench_best(train, &j, 5);
    ours /= (double)j.report.iterations;
    double theirs = peer_step(optimizer, width);
    printf("%-9s %5zu %9.1f  %-8s", qinet_optimizer_name(optimizer), width, 1e6 * ours, peer);
    if (isnan(theirs))
        printf(" not installed\n");
    else
        printf(" %9.1f %6.1fx\n", 1e6 * theirs, theirs / ours);
    job_clear(&j);
}

static void show_accuracy(const char *expression, qinet_optimizer optimizer, size_t width) {
    job j = job_for(expression, optimizer, width);
    double seconds = bench_best(train, &j, 1), test;
    require(qinet_relative_l2(&test, j.network, qinet_function_target(j.function, 0), &error));
    printf("%-16s %-14s %5zu %6zu %8.1e %8.1e %6zu %8.3f  %s\n", expression,
           qinet_optimizer_name(optimizer), width, j.report.active, j.report.start_error, test,
           j.report.iterations, seconds, qinet_stop_name(j.report.stop));
    job_clear(&j);
}

int main(void) {
    printf("Training: microseconds per step\n%-9s %5s %9s  %-8s %9s %7s\n", "optimizer", "width",
           "qinet", "peer", "", "ratio");
    compare_step(QINET_OPTIMIZER_ADAM, 64, 2000, "PyTorch");
    compare_step(QINET_OPTIMIZER_BFGS, 256, 200, "SciPy");

    printf(
        "\nTraining: relative L2 error at the start (samples) and at the end (4096 other points)\n"
        "%-16s %-14s %5s %6s %8s %8s %6s %8s  %s\n",
        "target", "optimizer", "width", "active", "start", "end", "steps", "seconds", "stop");
    for (size_t width = 16; width <= 2048; width *= 2)
        show_accuracy(SINE, QINET_OPTIMIZER_GRID, width);
    for (size_t width = 32; width <= 256; width *= 2)
        show_accuracy(RUNGE, QINET_OPTIMIZER_GRID, width);
    for (qinet_optimizer o = QINET_OPTIMIZER_LM; o < QINET_OPTIMIZER_COUNT; o++) {
        show_accuracy(SINE, o, 64);
        show_accuracy(RUNGE, o, 64);
    }
    return EXIT_SUCCESS;
}
