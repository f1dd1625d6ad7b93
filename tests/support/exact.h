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

typedef void exact_function(mpfr_t y, const void *context, const mpfr_t x);

/* The central difference of f at x with a step of 2^-step_bits, from values of this precision. */
static inline void exact_difference(mpfr_t y, exact_function *f, const void *context, long order,
                                    const mpfr_t x, long step_bits, mpfr_prec_t precision) {
    mpfr_t point, value;
    mpfr_init2(point, precision + mpfr_get_prec(x));
    mpfr_init2(value, precision);
    mpfr_set_zero(y, 1);
    for (long i = 0, binomial = 1; i <= order; i++) {
        mpfr_set_si_2exp(point, order - 2 * i, -step_bits - 1, MPFR_RNDN);
        mpfr_add(point, point, x, MPFR_RNDN);
        f(value, context, point);
        mpfr_mul_si(value, value, binomial, MPFR_RNDN);
        mpfr_add(y, y, value, MPFR_RNDN);
        binomial = -binomial * (order - i) / (i + 1);
    }
    mpfr_mul_2si(y, y, order * step_bits, MPFR_RNDN);
    mpfr_clear(point);
    mpfr_clear(value);
}

static inline void exact_activation_at(mpfr_t y, const void *activation, const mpfr_t z) {
    exact_activation_value(y, *(const qinet_activation *)activation, z);
}

/* y is not z. */
static inline void exact_activation(mpfr_t y, qinet_activation activation, unsigned derivative,
                                    const mpfr_t z) {
    exact_difference(y, exact_activation_at, &activation, derivative, z, EXACT_STEP_BITS,
                     EXACT_BITS);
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
