/* The time to construct a network from an expression, with nothing computed beforehand. */
#include "bench/timing.h"
#include <qinet_ref.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *expression;
    qinet_activation activation;
    size_t cells; /* or 0, to be chosen */
    bool prove;
    size_t width;
    double error;
} job;

static void require(qinet_status status, const qinet_error *error) {
    if (status == QINET_OK)
        return;
    fprintf(stderr, "construct: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static void run(void *context) {
    job *j = context;
    qinet_error error;
    qinet_function *function;
    require(qinet_function_parse(&function, j->expression, &error), &error);
    qinet_derivatives f = qinet_function_derivatives(function);
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    options.activation = j->activation;
    options.cells = j->cells;

    qinet_interval on = {-1, 1};
    qinet_network *network;
    qinet_construction built;
    qinet_certificate proof;
    require(j->prove
                ? qinet_construct_function(&network, &proof, &built, function, on, &options, &error)
                : qinet_construct(&network, &built, &f, on, &options, &error),
            &error);
    j->width = qinet_network_parameters(network)->width;
    j->error = j->prove ? proof.upper : built.estimate;
    qinet_network_free(network);
    qinet_function_free(function);
}

static void measure(const char *expression, qinet_activation activation, size_t cells) {
    job j = {.expression = expression, .activation = activation, .cells = cells};
    double first = bench_best(run, &j, 1), best = cells ? first : bench_best(run, &j, 5);
    printf("%-18s %-9s %8zu %10.2f %10.2f", expression, qinet_activation_name(activation), j.width,
           1e3 * first, 1e3 * best);
    j.prove = cells == 0;
    if (j.prove)
        printf(" %10.1f", 1e3 * bench_best(run, &j, 1));
    else
        printf(" %10s", "-");
    printf(" %9.2e %s\n", j.error, j.prove ? "proved" : "sampled");
}

int main(void) {
    printf("Construction: milliseconds to choose the parameters and build the weights, the first\n"
           "time and at best, and to do both and prove the error\n");
    printf("%-18s %-9s %8s %10s %10s %10s %9s\n", "f", "", "width", "first", "best", "proved",
           "error");
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        measure("sin(2*pi*x)", a, 0);
    measure("exp(x)", QINET_TANH, 0);
    measure("1/(1+25*x^2)", QINET_TANH, 0);
    measure("sin(100*x)", QINET_TANH, 0);
    for (size_t cells = 10000; cells <= 1000000; cells *= 10)
        measure("sin(2*pi*x)", QINET_TANH, cells);
    return EXIT_SUCCESS;
}
