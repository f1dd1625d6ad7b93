/* The time to enclose the cardinal coefficients, beside the trapezoid rule on 1 / D in MPFR, which
 * proves nothing; and the time to evaluate the theorem. */
#include "bench/timing.h"

#include <mpfr.h>
#include <qinet_ref.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    REPEATS = 3
};

typedef struct {
    const char *lambda;
    size_t stencil;
    unsigned digits;
} coefficient_job;

static void require(qinet_status status, const qinet_error *error) {
    if (status != QINET_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void enclose(void *context) {
    const coefficient_job *job = context;
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.lambda.decimal = job->lambda;
    options.stencil = job->stencil;
    options.digits = job->digits;
    qinet_cardinal *cardinal;
    qinet_error error;
    require(qinet_cardinal_new(&cardinal, &options, &error), &error);
    qinet_cardinal_free(cardinal);
}

/* D(pi turn) for sech^2, from the images of z / sinh z; `scale` is pi^2 / (2 lambda). */
static void normalizer(mpfr_t sum, const mpfr_t turn, const mpfr_t scale) {
    mpfr_t z, term;
    mpfr_inits2(mpfr_get_prec(sum), z, term, NULL);
    long images = 1 + (long)((double)mpfr_get_prec(sum) * M_LN2 / 2 / mpfr_get_d(scale, MPFR_RNDN));
    mpfr_set_zero(sum, 1);
    for (long m = -images; m <= images; m++) {
        mpfr_add_si(z, turn, 2 * m, MPFR_RNDN);
        mpfr_mul(z, z, scale, MPFR_RNDN);
        mpfr_csch(term, z, MPFR_RNDN);
        mpfr_fma(sum, z, term, sum, MPFR_RNDN);
    }
    mpfr_clears(z, term, NULL);
}

/* With just the nodes and bits that the digits need, on half the period, by a recurrence for cos.
 */
static void integrate(void *context) {
    const coefficient_job *job = context;
    double lambda = strtod(job->lambda, NULL), depth = job->digits * M_LN10 + lambda * job->stencil;
    long nodes = (long)(((double)job->stencil + depth / lambda) / 2);
    mpfr_prec_t precision = (mpfr_prec_t)(depth / M_LN2) + 32;
    mpfr_t *b = malloc((job->stencil + 1) * sizeof *b), scale, turn, cosine, previous, current;
    if (!b)
        exit(EXIT_FAILURE);
    mpfr_inits2(precision, scale, turn, cosine, previous, current, NULL);
    for (size_t j = 0; j <= job->stencil; j++) {
        mpfr_init2(b[j], precision);
        mpfr_set_zero(b[j], 1);
    }
    mpfr_set_str(turn, job->lambda, 10, MPFR_RNDN);
    mpfr_const_pi(scale, MPFR_RNDN);
    mpfr_sqr(scale, scale, MPFR_RNDN);
    mpfr_div(scale, scale, turn, MPFR_RNDN);
    mpfr_div_2ui(scale, scale, 1, MPFR_RNDN);
    for (long i = 0; i < nodes; i++) {
        mpfr_set_d(turn, (double)i + 0.5, MPFR_RNDN);
        mpfr_div_si(turn, turn, nodes, MPFR_RNDN);
        normalizer(current, turn, scale);
        mpfr_mul_si(current, current, nodes, MPFR_RNDN);
        mpfr_ui_div(current, 1, current, MPFR_RNDN);
        mpfr_const_pi(cosine, MPFR_RNDN);
        mpfr_mul(cosine, cosine, turn, MPFR_RNDN);
        mpfr_cos(cosine, cosine, MPFR_RNDN);
        mpfr_mul(previous, current, cosine, MPFR_RNDN);
        mpfr_mul_2ui(cosine, cosine, 1, MPFR_RNDN);
        for (size_t j = 0; j <= job->stencil; j++) {
            mpfr_add(b[j], b[j], current, MPFR_RNDN);
            mpfr_fms(previous, cosine, current, previous, MPFR_RNDN);
            mpfr_swap(previous, current);
        }
    }
    for (size_t j = 0; j <= job->stencil; j++)
        mpfr_clear(b[j]);
    mpfr_clears(scale, turn, cosine, previous, current, NULL);
    free(b);
}

typedef struct {
    const char *target;
    size_t cells;
    double total;
} bound_job;

static void evaluate(void *context) {
    bound_job *job = context;
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, job->cells, 0.25, 70, 220};
    qinet_bound_options options;
    qinet_bound_defaults(&options);
    qinet_function *function;
    qinet_bound bound;
    qinet_error error;
    require(qinet_function_parse(&function, job->target, &error), &error);
    require(qinet_bound_compute(&bound, function, &scheme, &options, &error), &error);
    job->total = bound.network.total;
    qinet_function_free(function);
}

int main(void) {
    coefficient_job coefficients[] = {
        {"0.25", 300, 20}, {"0.25", 300, 100}, {"0.1", 300, 100}, {"0.25", 1000, 300}};
    printf("Cardinal coefficients of sech^2\n%8s %8s %8s %14s %14s %7s\n", "lambda", "stencil",
           "digits", "enclosed, ms", "MPFR, ms", "ratio");
    for (size_t i = 0; i < sizeof coefficients / sizeof coefficients[0]; i++) {
        coefficient_job *job = &coefficients[i];
        double ours = bench_best(enclose, job, REPEATS), peer = bench_best(integrate, job, REPEATS);
        printf("%8s %8zu %8u %14.1f %14.1f %7.1f\n", job->lambda, job->stencil, job->digits,
               1e3 * ours, 1e3 * peer, peer / ours);
    }
    bound_job bounds[] = {{"sin(2*pi*x)", 64, 0},
                          {"1/(1+25*x^2)", 128, 0},
                          {"exp(x)", 256, 0},
                          {"exp(x)", 1000000, 0}};
    printf("\nThe theorem at lambda 0.25, halo 70, stencil 220\n%14s %8s %10s %8s\n", "target",
           "cells", "network", "ms");
    for (size_t i = 0; i < sizeof bounds / sizeof bounds[0]; i++) {
        double seconds = bench_best(evaluate, &bounds[i], REPEATS);
        printf("%14s %8zu %10.2e %8.1f\n", bounds[i].target, bounds[i].cells, bounds[i].total,
               1e3 * seconds);
    }
    return 0;
}
