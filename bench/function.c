/* Sampling an expression, beside the same formula written out in MPFR at the same precision; and
 * the survey that every fit and certificate begins with. */
#include "bench/timing.h"
#include "ref/function/survey.h"
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POINTS = 20000,
    REPEATS = 5,
    PRECISION = 128
};

static void sine(mpfr_t y, const mpfr_t x) {
    mpfr_const_pi(y, MPFR_RNDN);
    mpfr_mul(y, y, x, MPFR_RNDN);
    mpfr_mul_2si(y, y, 1, MPFR_RNDN);
    mpfr_sin(y, y, MPFR_RNDN);
}

static void exp_sine(mpfr_t y, const mpfr_t x) {
    sine(y, x);
    mpfr_exp(y, y, MPFR_RNDN);
}

static void front(mpfr_t y, const mpfr_t x) {
    mpfr_mul_ui(y, x, 10000, MPFR_RNDN);
    mpfr_atan(y, y, MPFR_RNDN);
}

static void runge(mpfr_t y, const mpfr_t x) {
    mpfr_sqr(y, x, MPFR_RNDN);
    mpfr_mul_ui(y, y, 25, MPFR_RNDN);
    mpfr_add_ui(y, y, 1, MPFR_RNDN);
    mpfr_ui_div(y, 1, y, MPFR_RNDN);
}

static void shifted_gamma(mpfr_t y, const mpfr_t x) {
    mpfr_add_ui(y, x, 3, MPFR_RNDN);
    mpfr_gamma(y, y, MPFR_RNDN);
}

typedef struct {
    void (*formula)(mpfr_t y, const mpfr_t x);
    qinet_function *function;
    size_t pieces;
    double x[POINTS], y[POINTS], low[POINTS];
} job;

static void require(qinet_status status, const qinet_error *error) {
    if (status != QINET_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void sample(void *context) {
    job *j = context;
    qinet_error error;
    qinet_target target = qinet_function_target(j->function, 0);
    require(qinet_target_sample(j->y, j->low, target, j->x, POINTS, &error), &error);
}

static void sample_mpfr(void *context) {
    job *j = context;
    mpfr_t x, y;
    mpfr_inits2(PRECISION, x, y, NULL);
    for (int i = 0; i < POINTS; i++) {
        mpfr_set_d(x, j->x[i], MPFR_RNDN);
        j->formula(y, x);
        j->y[i] = mpfr_get_d(y, MPFR_RNDN);
        mpfr_sub_d(y, y, j->y[i], MPFR_RNDN);
        j->low[i] = mpfr_get_d(y, MPFR_RNDN);
    }
    mpfr_clears(x, y, NULL);
}

static void survey(void *context) {
    job *j = context;
    qinet_error error;
    qinet_survey result;
    require(qinet_function_survey(&result, j->function, 0, -1, 1, NULL, &error), &error);
    j->pieces = result.piece_count;
    qinet_survey_clear(&result);
}

int main(void) {
    static const struct {
        const char *text;
        void (*formula)(mpfr_t y, const mpfr_t x);
    } cases[] = {{"sin(2*pi*x)", sine},
                 {"exp(sin(2*pi*x))", exp_sine},
                 {"atan(1e4*x)", front},
                 {"1/(1+25*x^2)", runge},
                 {"gamma(x+3)", shifted_gamma}};
    static job j;
    for (int i = 0; i < POINTS; i++)
        j.x[i] = (2 * i + 1.0) / POINTS - 1;
    printf("%-18s %14s %14s %7s %12s %7s\n", "expression", "qinet ns/point", "MPFR ns/point",
           "ratio", "survey ms", "pieces");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        qinet_error error;
        require(qinet_function_parse(&j.function, cases[i].text, &error), &error);
        j.formula = cases[i].formula;
        double own = bench_best(sample, &j, REPEATS), peer = bench_best(sample_mpfr, &j, REPEATS);
        double surveying = bench_best(survey, &j, REPEATS);
        printf("%-18s %14.0f %14.0f %7.1f %12.3f %7zu\n", cases[i].text, 1e9 * own / POINTS,
               1e9 * peer / POINTS, peer / own, 1e3 * surveying, j.pieces);
        qinet_function_free(j.function);
    }
    return 0;
}
