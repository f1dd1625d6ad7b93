/* The series against MPFR, and the table's constants against the series. */
#include "ref/network/activation.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"
#include <math.h>

enum {
    PRECISION = 512,
    LENGTH = 120
};

static double magnitude(const arb_t x) {
    return fabs(arf_get_d(arb_midref(x), ARF_RND_NEAR));
}

static arb_ptr series_at(qinet_activation activation, double z, slong length) {
    arb_ptr series = _arb_vec_init(length);
    arb_t point;
    arb_init(point);
    arb_set_d(point, z);
    qinet_activation_series(series, activation, point, length, PRECISION);
    arb_clear(point);
    return series;
}

Test(network_activation, series_match_differences) {
    MPFR_DECL_INIT(z, EXACT_BITS);
    MPFR_DECL_INIT(exact, EXACT_BITS);
    MPFR_DECL_INIT(ours, EXACT_BITS);
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        for (int step = -6; step <= 6; step++) {
            mpfr_set_d(z, 0.9 * step, MPFR_RNDN);
            arb_ptr series = series_at(a, 0.9 * step, QINET_MAX_DERIVATIVE + 1);
            for (unsigned k = 0, factorial = 1; k <= QINET_MAX_DERIVATIVE; factorial *= ++k) {
                exact_activation(exact, a, k, z);
                arf_get_mpfr(ours, arb_midref(series + k), MPFR_RNDN);
                mpfr_mul_ui(ours, ours, factorial, MPFR_RNDN);
                mpfr_sub(ours, ours, exact, MPFR_RNDN);
                cr_assert_lt(fabs(mpfr_get_d(ours, MPFR_RNDN)), 1e-38, "%d, order %u", a, k);
            }
            _arb_vec_clear(series, QINET_MAX_DERIVATIVE + 1);
        }
    }
}

Test(network_activation, coefficients_obey_lemma_1) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        const qinet_activation_facts *facts = qinet_activation_facts_of(a);
        for (int step = -30; step <= 30; step++) {
            double z = step * abs(step) / 20.0, radius = qinet_activation_radius(facts, fabs(z));
            arb_ptr series = series_at(a, z, LENGTH);
            for (int k = 2; k < LENGTH; k++) {
                double bound = (facts->size + facts->growth * radius) / pow(radius, k);
                bound *= facts->base_order ? (k + 1) / radius : 1;
                cr_assert_leq(magnitude(series + k), bound, "%d at %g, term %d", a, z, k);
            }
            _arb_vec_clear(series, LENGTH);
        }
    }
}

static void check_truncation(qinet_activation activation, double z, double ratio,
                             unsigned derivative, slong bits) {
    const qinet_activation_facts *facts = qinet_activation_facts_of(activation);
    double radius = qinet_activation_radius(facts, z), extent = ratio * radius;
    int terms = (int)qinet_activation_terms(facts, derivative, radius, extent, bits);
    int order = (int)(derivative + facts->base_order);
    cr_assert_geq(terms + order, 2);
    double lemma = (facts->size + facts->growth * radius) * pow(ratio, terms) / (1 - ratio);
    for (int i = 1; i <= order; i++)
        lemma *= (terms + i) / (radius * (1 - ratio));
    cr_assert_leq(lemma, ldexp(1, (int)-bits), "%d at %g, %d terms", activation, z, terms);
    cr_assert(terms <= 2 || lemma > ldexp(ratio * ratio * ratio, (int)-bits), "%d terms", terms);
}

Test(network_activation, terms_are_enough_for_lemma_3_and_hardly_more) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (unsigned trial = 0; trial < 500; trial++)
            check_truncation(a, trial % 9, QINET_MAX_RATIO * pow(0.93, trial % 101), trial % 5,
                             (slong)(trial % 127) - 10);
}

static void check_tail(qinet_activation activation, double z, slong bits) {
    const qinet_activation_facts *facts = qinet_activation_facts_of(activation);
    arb_ptr series = series_at(activation, z, QINET_MAX_DERIVATIVE + 1);
    arb_t line;
    arb_init(line);
    arb_set_d(line, z < 0 ? facts->left : facts->is_ramp ? z : facts->right);
    arb_sub(series, series, line, PRECISION);
    arb_sub_ui(series + 1, series + 1, z > 0 && facts->is_ramp, PRECISION);
    for (int k = 0, factorial = 1; k <= QINET_MAX_DERIVATIVE; factorial *= ++k)
        cr_assert_leq(magnitude(series + k) * factorial, ldexp(1, (int)-bits), "%d at %g, order %d",
                      activation, z, k);
    arb_clear(line);
    _arb_vec_clear(series, QINET_MAX_DERIVATIVE + 1);
}

Test(network_activation, tails_obey_lemma_2) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        for (slong bits = 0; bits < 400; bits += 1 + bits / 8) {
            double reach = qinet_activation_reach(qinet_activation_facts_of(a), bits);
            check_tail(a, reach, bits);
            check_tail(a, -reach, bits);
        }
    }
}
