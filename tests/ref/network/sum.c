/* Sums start with no remainder here, so that each rounding has to be accounted for by itself. */
#include "ref/network/sum.h"
#include "tests/support/check.h"
#include "tests/support/networks.h"

enum {
    PRECISION = 2000,
    LENGTH = 20
};

/* The sum is `original` on a cell whose ends are s = lower and s = upper. */
static void check_ends(const qinet_sum *sum, const arb_poly_t original, double lower,
                       double upper) {
    arb_t s, exact, value;
    arb_init(s);
    arb_init(exact);
    arb_init(value);
    for (int side = -1; side <= 1; side += 2) {
        arb_set_d(s, side < 0 ? lower : upper);
        arb_poly_evaluate_horner(exact, original, s, PRECISION);
        arb_set_si(s, side);
        qinet_sum_value(value, sum, s);
        cr_assert(arb_contains(value, exact), "on [%g, %g]", lower, upper);
    }
    arb_clear(s);
    arb_clear(exact);
    arb_clear(value);
}

/* Each coefficient is about 2^-decay times the last. */
static void add_and_halve(slong accuracy_exponent, slong decay, qinet_random *random) {
    arb_poly_t original;
    arb_poly_init2(original, LENGTH);
    _arb_poly_set_length(original, LENGTH);
    for (slong k = 0; k < LENGTH; k++) {
        arb_set_ui(original->coeffs + k, qinet_random_bits(random));
        arb_mul_2exp_si(original->coeffs + k, original->coeffs + k, -64 - decay * k);
    }
    qinet_sum sum;
    qinet_sum_init(&sum, accuracy_exponent, 1);
    qinet_sum_add_balls(&sum, original->coeffs, LENGTH);
    qinet_sum_settle(&sum);
    double ends[2] = {-1, 1};
    for (int level = 0; level < 12; level++) {
        check_ends(&sum, original, ends[0], ends[1]);
        int moved = (int)(qinet_random_bits(random) % 2);
        ends[moved] = (ends[0] + ends[1]) / 2;
        qinet_sum_halve(&sum, moved ? -1 : 1);
    }
    cr_assert_leq(mag_cmp_2exp_si(sum.remainder, accuracy_exponent), 0);
    qinet_sum_clear(&sum);
    arb_poly_clear(original);
}

Test(network_sum, cutting_dropping_and_halving_are_accounted_for) {
    /* Coefficients that are cut, that are whole units, and that are too large for fixed point. */
    static const slong accuracies[] = {-30, -50, -110};
    qinet_random random = {9};
    for (int trial = 0; trial < 36; trial++)
        add_and_halve(accuracies[trial % 3], trial % 4, &random);
}
