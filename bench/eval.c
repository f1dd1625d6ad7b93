/* Evaluation: the table beside GSL's Chebyshev series, and the dense sums beside SLEEF and libm.
 * Points are random in [-1, 1]. Errors are the largest seen at them. */
#include "bench/timing.h"
#include "src/activation/activation.h"
#include "src/simd/dispatch.h"
#include "src/support/random.h"

#include <qinet/evaluator.h>
#include <qinet/fit_function.h>
#include <sleef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_X86_KERNELS
#include <immintrin.h>
#endif
#ifdef HAVE_GSL
#include <gsl/gsl_chebyshev.h>
#endif

enum {
    POINTS = 100000,
    DENSE_POINTS = 1000,
    REPEATS = 15,
    HALO = 12,
    MAX_WIDTH = 1024
};

static double x[POINTS], y[POINTS], exact[POINTS], exact_low[POINTS];
static qinet_error error;

static void require(qinet_status status) {
    if (status != QINET_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Prints the time of a job for each point, and the error of its results. Returns the time. */
static double report(const char *name, void (*job)(void *), void *context, size_t count,
                     double best) {
    double time = 1e9 * bench_best(job, context, REPEATS) / (double)count, worst = 0;
    for (size_t i = 0; i < count; i++)
        worst = fmax(worst, fabs((y[i] - exact[i]) - exact_low[i]));
    printf("  %-28s %9.2f ns %7.1fx   error %.1e\n", name, time, best > 0 ? time / best : 1, worst);
    return time;
}

static void compile(void *network) {
    qinet_evaluator *evaluator = NULL;
    require(qinet_evaluator_new(&evaluator, network, NULL, &error));
    qinet_evaluator_free(evaluator);
}

static void table_batch(void *evaluator) {
    require(qinet_evaluate(y, evaluator, x, POINTS, &error));
}

static void table_singly(void *evaluator) {
    for (size_t i = 0; i < POINTS; i++)
        y[i] = qinet_evaluate_at(evaluator, x[i]);
}

#ifdef HAVE_GSL
static double sample(double point, void *function) {
    double value, low;
    require(
        qinet_target_sample(&value, &low, qinet_function_target(function, 0), &point, 1, &error));
    return value;
}

static void chebyshev_series(void *series) {
    for (size_t i = 0; i < POINTS; i++)
        y[i] = gsl_cheb_eval(series, x[i]);
}
#endif

/* The degree is the one at which the function's Chebyshev series reaches machine precision, or 0
 * where it would be too high to time. */
static void compare_tables(const char *expression, size_t degree) {
    qinet_function *function;
    qinet_network *network;
    qinet_certificate certificate;
    require(qinet_function_parse(&function, expression, &error));
    require(qinet_fit_function(&network, &certificate, NULL, function, (qinet_interval){-1, 1},
                               NULL, &error));
    require(qinet_target_sample(exact, exact_low, qinet_function_target(function, 0), x, POINTS,
                                &error));

    qinet_evaluator_options options;
    qinet_evaluator_defaults(&options);
    double best = 0;
    for (int set = qinet_instruction_set_best(); set >= 0; set--) {
        qinet_evaluator *evaluator;
        options.instruction_set = set;
        require(qinet_evaluator_new(&evaluator, network, &options, &error));
        if (best == 0) {
            printf("%s: %zu neurons, %zu pieces compiled in %.2f ms, eval_error %.1e\n", expression,
                   qinet_network_parameters(network)->width,
                   qinet_evaluator_table(evaluator)->count,
                   1e3 * bench_best(compile, network, REPEATS), certificate.eval_error);
            best = report(qinet_instruction_set_name(set), table_batch, evaluator, POINTS, 0);
            report("one point a call", table_singly, evaluator, POINTS, best);
        } else {
            report(qinet_instruction_set_name(set), table_batch, evaluator, POINTS, best);
        }
        qinet_evaluator_free(evaluator);
    }
#ifdef HAVE_GSL
    gsl_cheb_series *series = degree ? gsl_cheb_alloc(degree) : NULL;
    if (series) {
        char name[64];
        snprintf(name, sizeof name, "gsl_cheb_eval, degree %zu", degree);
        gsl_cheb_init(series, &(gsl_function){sample, function}, -1, 1);
        report(name, chebyshev_series, series, POINTS, best);
        gsl_cheb_free(series);
    }
#else
    (void)degree;
#endif
    qinet_network_free(network);
    qinet_function_free(function);
}

static void dense_forward(void *network) {
    qinet_network_forward(y, network, x, DENSE_POINTS);
}

static void dense_rounded(void *network) {
    require(qinet_network_evaluate(y, network, x, DENSE_POINTS, NULL, &error));
}

/* A forward pass that gives `lanes` neurons at a time to a peer's tanh. */
#define DENSE_PEER(name, attributes, type, lanes, function)                                        \
    attributes static void name(void *network) {                                                   \
        const qinet_parameters *p = qinet_network_parameters(network);                             \
        for (size_t i = 0; i < DENSE_POINTS; i++) {                                                \
            type sums = {0}, w, b, v;                                                              \
            for (size_t j = 0; j < p->width; j += (lanes)) {                                       \
                memcpy(&w, p->slopes + j, sizeof w);                                               \
                memcpy(&b, p->biases + j, sizeof b);                                               \
                memcpy(&v, p->weights + j, sizeof v);                                              \
                sums += v * function(w * x[i] + b);                                                \
            }                                                                                      \
            double parts[lanes];                                                                   \
            memcpy(parts, &sums, sizeof parts);                                                    \
            y[i] = p->constant;                                                                    \
            for (int lane = 0; lane < (lanes); lane++)                                             \
                y[i] += parts[lane];                                                               \
        }                                                                                          \
    }

DENSE_PEER(libm, , double, 1, tanh)
DENSE_PEER(sleef_u10_portable, , double, 1, Sleef_tanh_u10)
DENSE_PEER(sleef_u35_portable, , double, 1, Sleef_tanh_u35)

#ifdef HAVE_X86_KERNELS
/* sleef.h declares these only in a file that is compiled for their instruction set throughout. */
#define AVX2 __attribute__((target("avx2,fma")))
#define AVX512 __attribute__((target("avx512f")))
#ifndef __AVX__
AVX2 __m256d Sleef_tanhd4_u10avx2(__m256d), Sleef_tanhd4_u35avx2(__m256d);
#endif
#ifndef __AVX512F__
AVX512 __m512d Sleef_tanhd8_u10avx512f(__m512d), Sleef_tanhd8_u35avx512f(__m512d);
#endif
DENSE_PEER(sleef_u10_avx2, AVX2, __m256d, 4, Sleef_tanhd4_u10avx2)
DENSE_PEER(sleef_u35_avx2, AVX2, __m256d, 4, Sleef_tanhd4_u35avx2)
DENSE_PEER(sleef_u10_avx512, AVX512, __m512d, 8, Sleef_tanhd8_u10avx512f)
DENSE_PEER(sleef_u35_avx512, AVX512, __m512d, 8, Sleef_tanhd8_u35avx512f)
#endif

/* The width is a multiple of 8. Errors are from the network's exact values. */
static void compare_dense(size_t width) {
    static void (*const sleef_u10[])(void *) = QINET_EACH_SET(sleef_u10);
    static void (*const sleef_u35[])(void *) = QINET_EACH_SET(sleef_u35);
    static double w[MAX_WIDTH], b[MAX_WIDTH], v[MAX_WIDTH];
    static qinet_dd values[DENSE_POINTS];
    double spacing = 2.0 / (double)(width - 2 * HALO - 1);
    for (size_t j = 0; j < width; j++) {
        double centre = -1 + spacing * ((double)j - HALO);
        w[j] = 0.25 / spacing;
        b[j] = -w[j] * centre;
        v[j] = M_PI * spacing * cos(2 * M_PI * centre);
    }
    qinet_parameters parameters = {QINET_TANH, {-1, 1}, width, w, b, v, 0, NULL};
    qinet_network *network;
    require(qinet_network_new(&network, &parameters, &error));
    require(qinet_network_values_dd(values, &parameters, 0, x, DENSE_POINTS, NULL, &error));
    for (size_t i = 0; i < DENSE_POINTS; i++) {
        exact[i] = values[i].high;
        exact_low[i] = values[i].low;
    }

    qinet_instruction_set set = qinet_instruction_set_best();
    printf("%zu tanh neurons, summed at each point (%s)\n", width, qinet_instruction_set_name(set));
    double best = report("qinet_network_forward", dense_forward, network, DENSE_POINTS, 0);
    report("qinet_network_evaluate", dense_rounded, network, DENSE_POINTS, best);
    report("SLEEF, 3.5 ulp", sleef_u35[set], network, DENSE_POINTS, best);
    report("SLEEF, 1 ulp", sleef_u10[set], network, DENSE_POINTS, best);
    report("libm", libm, network, DENSE_POINTS, best);
    qinet_network_free(network);
}

int main(void) {
    qinet_random random = {1};
    for (size_t i = 0; i < POINTS; i++)
        x[i] = qinet_random_uniform(&random, -1, 1);
    puts("Evaluation: time for each point, its ratio to the first of the group, and sampled error");
    compare_dense(64);
    compare_dense(256);
    compare_dense(MAX_WIDTH);
    compare_tables("sin(2*pi*x)", 27);
    compare_tables("1/(1+25*x^2)", 184);
    compare_tables("exp(sin(3*pi*x))", 133);
    compare_tables("sin(100*x)", 147);
    compare_tables("atan(1e4*x)", 0);
    return EXIT_SUCCESS;
}
