/* Forward passes in plain C, in many orders, against MPFR. */
#include "ref/certify/forward.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"
#include "tests/support/networks.h"
#include <math.h>

enum {
    MAX_WIDTH = 64
};

static double activate(qinet_activation activation, double z) {
    switch (activation) {
    case QINET_SIGMOID:
        return 1 / (1 + exp(-z));
    case QINET_GELU:
        return 0.5 * z * (1 + erf(z * M_SQRT1_2));
    case QINET_SILU:
        return z / (1 + exp(-z));
    case QINET_GAUSSIAN:
        return exp(-z * z / 2);
    case QINET_SECH2:
        return 1 / (cosh(z) * cosh(z));
    default:
        return tanh(z);
    }
}

/* Adds random pairs, or keeps adding to one sum. `push` is an error of the activation, of the sign
 * that does most harm. */
static double forward(const qinet_parameters *p, double x, double push, qinet_random *random) {
    uint64_t style = qinet_random_bits(random);
    double terms[MAX_WIDTH + 1] = {p->constant};
    for (size_t j = 0; j < p->width; j++) {
        double z = style & 1 ? fma(p->slopes[j], x, p->biases[j]) : p->slopes[j] * x + p->biases[j];
        terms[j + 1] = p->weights[j] * (activate(p->activation, z) + copysign(push, p->weights[j]));
    }
    for (size_t last = p->width; last > 0; last--) {
        size_t taken = 1 + qinet_random_bits(random) % last;
        double term = terms[taken];
        terms[taken] = terms[last];
        terms[style & 2 ? 0 : qinet_random_bits(random) % last] += term;
    }
    return terms[0];
}

static double rounding_bound(const qinet_network *network, double activation_error) {
    double bound;
    ASSERT_OK(qinet_forward_rounding(&bound, network, activation_error, NULL, &error));
    return bound;
}

static double worst_seen(const qinet_network *network, double push, qinet_random *random) {
    const qinet_parameters *p = qinet_network_parameters(network);
    double worst = 0;
    for (size_t i = 0; i < 24; i++) {
        size_t j = i % p->width;
        double x = (qinet_random_uniform(random, -1, 1) - p->biases[j]) / p->slopes[j];
        if (!(p->interval.lower <= x && x <= p->interval.upper))
            x = qinet_random_uniform(random, p->interval.lower, p->interval.upper);
        double first = forward(p, x, push, random), error = exact_network_error(p, 0, x, first, 0);
        for (int order = 0; order < 30; order++)
            worst = fmax(worst, fabs(forward(p, x, push, random) - first + error));
    }
    return worst;
}

Test(certify_forward, every_order_stays_inside_and_some_come_near) {
    static const qinet_interval intervals[] = {{-1, 1}, {1e8, 1e8 + 1}, {0, 1e-200}, {-1e50, 3e50}};
    qinet_random random = {4};
    for (unsigned trial = 0; trial < 48; trial++) {
        qinet_network *network =
            network_random(&random, trial % QINET_ACTIVATION_COUNT, intervals[trial / 12],
                           3 + trial % 11, trial % 5 ? 20 : 1e6);
        double bound = rounding_bound(network, 0), seen = worst_seen(network, 0, &random);
        cr_assert(seen <= bound && bound < 100 * seen, "trial %u: %g, %g", trial, seen, bound);
        qinet_network_free(network);
    }
}

Test(certify_forward, a_stated_accuracy_of_the_activation_is_used) {
    qinet_random random = {5};
    qinet_network *network = network_random(&random, QINET_TANH, (qinet_interval){-1, 1}, 20, 10);
    double bound = rounding_bound(network, 1e-9), seen = worst_seen(network, 0.999e-9, &random);
    cr_assert(seen <= bound && bound < 1.01 * seen);
    qinet_network_free(network);
}

static double bound_for(qinet_interval interval, double w, double b, double v) {
    qinet_network *network =
        network_make((qinet_parameters){QINET_TANH, interval, 1, &w, &b, &v, 0, NULL});
    qinet_random random = {6};
    double bound = rounding_bound(network, 0);
    if (isfinite(bound))
        cr_assert_leq(worst_seen(network, 0, &random), bound);
    qinet_network_free(network);
    return bound;
}

Test(certify_forward, the_bound_is_local) {
    /* w x is rounded to 2^-24, which a neuron feels only near its centre. */
    qinet_interval far = {1e8, 1e8 + 1};
    double active = bound_for(far, 3.3, -3.3e8 - 1, 1);
    cr_assert(0x1p-25 <= active && active < 0x1p-24);
    cr_assert_lt(bound_for(far, 3.3, -3.3e8 + 100, 1), 2e-15);
    /* A sharp step at zero is computed as well as a gentle one, and so is a nearly linear tanh. */
    cr_assert_lt(bound_for((qinet_interval){-1, 1}, 1e32, 0.5, 1), 2e-15);
    cr_assert_lt(bound_for((qinet_interval){-1, 1}, 1e-9, 0, 1e9), 2e-15);
    /* Elsewhere it may come out on the wrong side, but no worse. */
    double step = bound_for((qinet_interval){-1, 1}, 1e32, -0.3e32, 1);
    cr_assert(1 < step && step < 2.1);
}

Test(certify_forward, underflow_and_overflow) {
    qinet_interval unit = {-1, 1};
    cr_assert_lt(bound_for(unit, 1, 0.1, 1e-310), 1e-321);
    cr_assert_lt(bound_for(unit, 1e-320, 0, 1e300), 1e-21);
    cr_assert_lt(bound_for(unit, 1, 0.1, 1e300), 2e285);
    cr_assert(isinf(bound_for((qinet_interval){0, 1e10}, 1e300, 0, 0)));
}
