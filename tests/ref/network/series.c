/* The series in fixed point against those in balls. The claims are on the sum of the errors of the
 * terms, with no truncation to hide behind. */
#include "ref/network/activation.h"
#include "ref/support/ball.h"
#include "tests/support/check.h"
#include "tests/support/networks.h"
#include <math.h>

enum {
    PRECISION = 400
};

/* Somewhere within one unit of the argument, on the side that `last` names. */
static void set_argument(arb_t ball, qinet_fixed argument, int last) {
    qinet_fixed_to_arf(arb_midref(ball), argument, 0);
    mag_zero(arb_radref(ball));
    arb_add_si(ball, ball, last, PRECISION);
    arb_mul_2exp_si(ball, ball, -QINET_ARGUMENT_BITS);
}

/* Close to x, with every bit in use. */
static qinet_fixed near(double x, qinet_random *random) {
    return (qinet_fixed)ldexp(x, QINET_ARGUMENT_BITS) + (int64_t)qinet_random_bits(random);
}

Test(network_series, exponential_obeys_lemma_5) {
    qinet_random random = {8};
    arb_t exact, ours;
    arb_init(exact);
    arb_init(ours);
    for (int trial = 0; trial < 2000; trial++) {
        /* Halfway between two powers of two the series converges worst. */
        double at = trial % 2 ? (trial % 184 + 0.5) * M_LN2 : qinet_random_uniform(&random, 0, 127);
        qinet_fixed y = trial < 3 ? trial - 1 : near(at, &random);
        int halvings;
        qinet_fixed_to_arf(arb_midref(ours), qinet_fixed_exp(&halvings, y), -QINET_EXP_BITS);
        set_argument(exact, -y, 0);
        arb_exp(exact, exact, PRECISION);
        arb_mul_2exp_si(exact, exact, halvings);
        cr_assert(0.7 < qinet_ball_lower(exact) && qinet_ball_upper(exact) < 1.43);
        arb_sub(exact, exact, ours, PRECISION);
        cr_assert_lt(fabs(qinet_ball_nearest(exact)), 0x1p-119, "at %g", at);
    }
    arb_clear(exact);
    arb_clear(ours);
}

/* How far 2^exponent terms is from the series of factor act(z), differentiated in s, in units of
 * 2^exponent. */
static double distance(const qinet_fixed *terms, slong length, slong exponent,
                       qinet_activation activation, qinet_argument z, int last, slong order,
                       double factor) {
    slong full = length + order;
    arb_ptr exact = _arb_vec_init(full);
    arb_t x;
    arb_init(x);
    set_argument(x, z.centre, last);
    qinet_activation_series(exact, activation, x, full, PRECISION);
    set_argument(x, z.extent, last);
    qinet_ball_stretch(exact, full, x, PRECISION);
    for (slong i = 0; i < order; i++)
        _arb_poly_derivative(exact, exact, full - i, PRECISION);
    double total = 0;
    for (slong k = 0; k < length; k++) {
        arb_set_d(x, factor);
        arb_mul_2exp_si(x, x, -exponent);
        arb_mul(exact + k, exact + k, x, PRECISION);
        qinet_fixed_to_arf(arb_midref(x), terms[k], 0);
        arb_sub(x, x, exact + k, PRECISION);
        arb_abs(x, x);
        total += qinet_ball_upper(x);
    }
    arb_clear(x);
    _arb_vec_clear(exact, full);
    return total;
}

static void check(qinet_activation activation, qinet_argument z, slong length, slong order,
                  qinet_random *random) {
    qinet_series series;
    cr_assert(qinet_activation_facts_of(activation)->fixed_series(&series, z, length + order));
    for (slong i = 0; i < order; i++)
        qinet_series_differentiate(&series);
    cr_assert_eq(series.length, length);
    double norm = 0;
    for (slong k = 0; k < length; k++)
        norm += ldexp(fabs((double)series.terms[k]), -QINET_SERIES_BITS);
    int last = qinet_random_bits(random) % 2 ? 1 : -1;
    double seen = distance(series.terms, length, series.exponent - QINET_SERIES_BITS, activation, z,
                           last, order, 1);
    cr_assert(norm < 7 && ldexp(seen, -QINET_SERIES_BITS) <= series.error,
              "activation %d at %g + %g s, %ld terms, order %ld", activation,
              qinet_fixed_estimate(z.centre), qinet_fixed_estimate(z.extent), length, order);

    /* The least tolerance that is accepted is kept. */
    qinet_sum sum;
    qinet_sum_init(&sum, series.exponent - 60 - (slong)(qinet_random_bits(random) % 40), 0);
    double factor = qinet_random_uniform(random, -1, 1);
    slong bits = 0;
    while (!qinet_sum_add_series(&sum, &series, factor, sum.unit + bits))
        cr_assert_lt(bits++, 80);
    cr_assert_leq(distance(sum.fixed, length, sum.unit, activation, z, last, order, factor),
                  ldexp(1, (int)bits));
    qinet_sum_clear(&sum);
}

Test(network_series, errors_are_within_their_bounds) {
    qinet_random random = {2};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        const qinet_activation_facts *facts = qinet_activation_facts_of(a);
        double far = !facts->has_poles ? 15 : facts->radius < 2 ? 63 : QINET_MAX_CENTRE;
        for (int trial = 0; trial < 400; trial++) {
            double centre = far * pow(qinet_random_uniform(&random, -1, 1), trial % 2 ? 3 : 1);
            double widest = fmin(QINET_MAX_RATIO * qinet_activation_radius(facts, fabs(centre)),
                                 facts->max_extent);
            double part = trial % 3 ? pow(qinet_random_uniform(&random, -1, 1), 5) : 1 - 0x1p-50;
            qinet_argument z = {near(centre, &random), near(part * widest, &random)};
            slong order = trial % 5;
            slong length = trial % 7 ? 1 + trial % 11 : QINET_FIXED_LENGTH - order;
            check(a, z, length, order, &random);
        }
        check(a, (qinet_argument){0, 1}, 3, 0, &random);
        check(a, (qinet_argument){-1, -1}, 3, 0, &random);
    }
}

static double units_off(qinet_argument z, slong length) {
    qinet_series series;
    cr_assert(qinet_series_gelu(&series, z, length));
    slong exponent = series.exponent - QINET_SERIES_BITS;
    return distance(series.terms, length, exponent, QINET_GELU, z, 0, 0, 1);
}

/* At a whole number Phi is read from a table, and at zero its slope is 1 / sqrt(2 pi). */
Test(network_series, the_constants_of_the_normal_distribution_are_right) {
    const qinet_fixed one = (qinet_fixed)1 << QINET_ARGUMENT_BITS;
    for (int n = 1; n <= 15; n++)
        cr_assert_lt(units_off((qinet_argument){-n * one, 0}, 1), 8, "at -%d", n);
    cr_assert_lt(units_off((qinet_argument){0, one}, 3), 64);
}
