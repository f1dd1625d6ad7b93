/* Certificates of random networks and expressions against plain MPFR evaluation. */
#include "tests/support/check.h"
#include "tests/support/exact.h"
#include "tests/support/expressions.h"
#include "tests/support/networks.h"
#include <math.h>
#include <qinet_ref.h>

enum {
    POINTS = 12
};

typedef struct {
    expression drawn;
    qinet_function *function;
    qinet_network *network;
    unsigned derivative;
} trial;

/* f(x) - y, and f(x) - net(x) in *error. */
static double exact_gap(double *error, const trial *t, double x, double y) {
    MPFR_DECL_INIT(point, EXACT_BITS);
    MPFR_DECL_INIT(f, EXACT_BITS);
    mpfr_set_d(point, x, MPFR_RNDN);
    expression_differentiate(f, &t->drawn, t->derivative, point);
    double high = mpfr_get_d(f, MPFR_RNDN);
    if (error) {
        mpfr_sub_d(point, f, high, MPFR_RNDN);
        *error = fabs(exact_network_error(qinet_network_parameters(t->network), t->derivative, x,
                                          high, mpfr_get_d(point, MPFR_RNDN)));
    }
    mpfr_sub_d(f, f, y, MPFR_RNDN);
    return fabs(mpfr_get_d(f, MPFR_RNDN));
}

/* Near the centre of some neuron, or else anywhere. */
static double random_point(const qinet_parameters *p, qinet_random *random) {
    size_t j = qinet_random_bits(random) % p->width;
    double x = (qinet_random_uniform(random, -2, 2) - p->biases[j]) / p->slopes[j];
    if (p->interval.lower <= x && x <= p->interval.upper)
        return x;
    return qinet_random_uniform(random, p->interval.lower, p->interval.upper);
}

static void check(const trial *t, qinet_random *random) {
    /* What the reference itself may be off by, in splitting f into two doubles. */
    const double noise = 0x1p-104;
    const qinet_parameters *p = qinet_network_parameters(t->network);
    const char *text = t->drawn.text;
    qinet_certify_options options = {.derivative = t->derivative, .bound = INFINITY};
    qinet_certificate c;
    qinet_evaluator *evaluator;
    ASSERT_OK(qinet_certify(&c, t->network, t->function, &options, &error));
    ASSERT_OK(qinet_evaluator_new(&evaluator, t->network,
                                  &(qinet_evaluator_options){.derivative = t->derivative}, &error));
    cr_assert_eq(c.verdict, QINET_PROVED, "%s: [%g, %g]", text, c.lower, c.upper);
    cr_assert(p->interval.lower <= c.at && c.at <= p->interval.upper);

    for (int i = 0; i < POINTS; i++) {
        double x = i ? random_point(p, random) : c.at, y = qinet_evaluate_at(evaluator, x), error;
        double gap = exact_gap(&error, t, x, y), slack = noise * (1 + fabs(y));
        if (isnan(gap))
            continue; /* a removable singularity, which the reference does not know */
        cr_assert_leq(error, c.upper + slack, "%s at %a", text, x);
        cr_assert(i > 0 || error + slack >= c.lower, "%s at %a", text, x);
        cr_assert_leq(gap, c.eval_error + slack, "%s at %a", text, x);
        if (t->derivative == 0) {
            qinet_network_forward(&y, t->network, &x, 1);
            cr_assert_leq(exact_gap(NULL, t, x, y), c.forward_error + slack, "%s at %a", text, x);
        }
    }
    qinet_evaluator_free(evaluator);
}

static void draw(trial *t, qinet_random *random, expression_kind kind) {
    expression_random(&t->drawn, random, kind, 2);
    ASSERT_OK(qinet_function_parse(&t->function, t->drawn.text, &error));
}

static void discard(trial *t) {
    qinet_network_free(t->network);
    qinet_function_free(t->function);
}

Test(certify_property, networks_from_elsewhere) {
    qinet_random random = {3};
    for (unsigned i = 0; i < 60; i++) {
        trial t = {.derivative = i % 5};
        draw(&t, &random, t.derivative ? EXPRESSION_SMOOTH : EXPRESSION_SINGULAR);
        qinet_interval interval = {qinet_random_uniform(&random, -1, -0.01),
                                   qinet_random_uniform(&random, 0, 1)};
        t.network = network_random(&random, i % QINET_ACTIVATION_COUNT, interval, 1 + i % 8,
                                   i % 4 ? 30 : 1e9);
        check(&t, &random);
        discard(&t);
    }
}

/* Here the error is at the last bits, so that every remainder counts. */
Test(certify_property, fitted_networks) {
    qinet_random random = {7};
    for (unsigned i = 0; i < 18; i++) {
        trial t = {.derivative = i < 12 ? 0 : 1 + i % 4};
        draw(&t, &random, EXPRESSION_SMOOTH);
        qinet_fit_options options = {.activation = i % QINET_ACTIVATION_COUNT, .width = 60};
        ASSERT_OK(qinet_fit(&t.network, NULL, qinet_function_target(t.function, 0),
                            (qinet_interval){-0.3, 0.7}, &options, &error));
        check(&t, &random);
        discard(&t);
    }
}
