/* Activations and networks in MPFR, straight from their definitions. Derivatives are central
 * differences, so that they share no formula with the libraries. */
#ifndef QINET_TESTS_EXACT_H
#define QINET_TESTS_EXACT_H

#include <mpfr.h>
#include <qinet/network.h>

/* A step of 2^-70 gives 140 bits of a derivative, and loses 70 bits for each order. */
enum {
    EXACT_BITS = 704,
    EXACT_STEP_BITS = 70
};

static inline void exact_activation_value(mpfr_t y, qinet_activation activation, const mpfr_t z) {
    switch (activation) {
    case QINET_SIGMOID:
    case QINET_SILU:
        mpfr_neg(y, z, MPFR_RNDN);
        mpfr_exp(y, y, MPFR_RNDN);
        mpfr_add_ui(y, y, 1, MPFR_RNDN);
        mpfr_ui_div(y, 1, y, MPFR_RNDN);
        break;
    case QINET_GELU:
        mpfr_sqrt_ui(y, 2, MPFR_RNDN);
        mpfr_div(y, z, y, MPFR_RNDN);
        mpfr_erf(y, y, MPFR_RNDN);
        mpfr_add_ui(y, y, 1, MPFR_RNDN);
        mpfr_div_ui(y, y, 2, MPFR_RNDN);
        break;
    case QINET_GAUSSIAN:
        mpfr_sqr(y, z, MPFR_RNDN);
        mpfr_div_si(y, y, -2, MPFR_RNDN);
        mpfr_exp(y, y, MPFR_RNDN);
        break;
    case QINET_SECH2:
        mpfr_sech(y, z, MPFR_RNDN);
        mpfr_sqr(y, y, MPFR_RNDN);
        break;
    default:
        mpfr_tanh(y, z, MPFR_RNDN);
    }
    if (activation == QINET_SILU || activation == QINET_GELU)
        mpfr_mul(y, y, z, MPFR_RNDN);
}

/* y is not z. */
static inline void exact_activation(mpfr_t y, qinet_activation activation, unsigned derivative,
                                    const mpfr_t z) {
    MPFR_DECL_INIT(point, EXACT_BITS);
    MPFR_DECL_INIT(value, EXACT_BITS);
    mpfr_set_zero(y, 1);
    for (long i = 0, k = derivative, binomial = 1; i <= k; i++) {
        mpfr_set_si_2exp(point, k - 2 * i, -EXACT_STEP_BITS - 1, MPFR_RNDN);
        mpfr_add(point, point, z, MPFR_RNDN);
        exact_activation_value(value, activation, point);
        mpfr_mul_si(value, value, binomial, MPFR_RNDN);
        mpfr_add(y, y, value, MPFR_RNDN);
        binomial = -binomial * (k - i) / (i + 1);
    }
    mpfr_mul_2ui(y, y, derivative * EXACT_STEP_BITS, MPFR_RNDN);
}

/* high + low minus the network's derivative at x. */
static inline double exact_network_error(const qinet_parameters *network, unsigned derivative,
                                         double x, double high, double low) {
    MPFR_DECL_INIT(sum, EXACT_BITS);
    MPFR_DECL_INIT(term, EXACT_BITS);
    MPFR_DECL_INIT(z, EXACT_BITS);
    mpfr_set_d(sum, derivative ? 0 : network->constant, MPFR_RNDN);
    for (size_t j = 0; j < network->width; j++) {
        mpfr_set_d(z, x, MPFR_RNDN);
        mpfr_mul_d(z, z, network->slopes[j], MPFR_RNDN);
        mpfr_add_d(z, z, network->biases[j], MPFR_RNDN);
        exact_activation(term, network->activation, derivative, z);
        mpfr_mul_d(term, term, network->weights[j], MPFR_RNDN);
        for (unsigned k = 0; k < derivative; k++)
            mpfr_mul_d(term, term, network->slopes[j], MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_d_sub(sum, high, sum, MPFR_RNDN);
    mpfr_add_d(sum, sum, low, MPFR_RNDN);
    return mpfr_get_d(sum, MPFR_RNDN);
}

#endif
