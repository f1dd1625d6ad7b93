#include "tests/support/networks.h"

#include "tests/support/check.h"
#include <math.h>
#include <stdlib.h>

enum {
    TERMS = QINET_MAX_DERIVATIVE + 3
};

/* Derivatives as polynomials, lowest power first: of tanh in tanh, of the sigmoid in the sigmoid,
 * and of the Gaussian in z, over the Gaussian. */
static const int tanh_derivatives[][TERMS] = {{0, 1},
                                              {1, 0, -1},
                                              {0, -2, 0, 2},
                                              {-2, 0, 8, 0, -6},
                                              {0, 16, 0, -40, 0, 24},
                                              {16, 0, -136, 0, 240, 0, -120}};
static const int sigmoid_derivatives[][TERMS] = {
    {0, 1}, {0, 1, -1}, {0, 1, -3, 2}, {0, 1, -7, 12, -6}, {0, 1, -15, 50, -60, 24}};
static const int gaussian_derivatives[][TERMS] = {
    {1}, {0, -1}, {-1, 0, 1}, {0, 3, 0, -1}, {3, 0, -6, 0, 1}};

static void polynomial(mpfr_t value, const int *coefficients, const mpfr_t x) {
    mpfr_set_zero(value, 1);
    for (int k = TERMS - 1; k >= 0; k--) {
        mpfr_mul(value, value, x, MPFR_RNDN);
        mpfr_add_si(value, value, coefficients[k], MPFR_RNDN);
    }
}

/* The derivative of the normal distribution function, using t as scratch. */
static void normal(mpfr_t value, unsigned derivative, const mpfr_t z, mpfr_t t) {
    if (derivative == 0) {
        mpfr_sqrt_ui(t, 2, MPFR_RNDN);
        mpfr_div(t, z, t, MPFR_RNDN);
        mpfr_erf(value, t, MPFR_RNDN);
        mpfr_add_ui(value, value, 1, MPFR_RNDN);
        mpfr_div_ui(value, value, 2, MPFR_RNDN);
    } else {
        reference_activation(value, QINET_GAUSSIAN, derivative - 1, z);
        mpfr_const_pi(t, MPFR_RNDN);
        mpfr_mul_ui(t, t, 2, MPFR_RNDN);
        mpfr_sqrt(t, t, MPFR_RNDN);
        mpfr_div(value, value, t, MPFR_RNDN);
    }
}

/* Leibniz's rule for z times a gate. */
static void ramp(mpfr_t value, qinet_activation activation, unsigned derivative, const mpfr_t z,
                 mpfr_t t) {
    mpfr_t gate;
    mpfr_init2(gate, mpfr_get_prec(value));
    mpfr_set_zero(value, 1);
    for (unsigned k = derivative ? derivative - 1 : 0; k <= derivative; k++) {
        if (activation == QINET_GELU)
            normal(gate, k, z, t);
        else
            reference_activation(gate, QINET_SIGMOID, k, z);
        if (k == derivative)
            mpfr_fma(value, gate, z, value, MPFR_RNDN);
        else
            mpfr_mul_ui(value, gate, derivative, MPFR_RNDN);
    }
    mpfr_clear(gate);
}

void reference_activation(mpfr_t value, qinet_activation activation, unsigned derivative,
                          const mpfr_t z) {
    mpfr_t t;
    mpfr_init2(t, mpfr_get_prec(value));
    if (activation == QINET_TANH || activation == QINET_SECH2) {
        mpfr_tanh(t, z, MPFR_RNDN);
        polynomial(value, tanh_derivatives[derivative + (activation == QINET_SECH2)], t);
    } else if (activation == QINET_SIGMOID) {
        mpfr_neg(t, z, MPFR_RNDN);
        mpfr_exp(t, t, MPFR_RNDN);
        mpfr_add_ui(t, t, 1, MPFR_RNDN);
        mpfr_ui_div(t, 1, t, MPFR_RNDN);
        polynomial(value, sigmoid_derivatives[derivative], t);
    } else if (activation == QINET_GAUSSIAN) {
        mpfr_sqr(t, z, MPFR_RNDN);
        mpfr_div_si(t, t, -2, MPFR_RNDN);
        mpfr_exp(t, t, MPFR_RNDN);
        polynomial(value, gaussian_derivatives[derivative], z);
        mpfr_mul(value, value, t, MPFR_RNDN);
    } else {
        ramp(value, activation, derivative, z, t);
    }
    mpfr_clear(t);
}

void reference_network(mpfr_t value, const qinet_network *network, unsigned derivative, double x) {
    const qinet_parameters *p = qinet_network_parameters(network);
    mpfr_t z, term;
    mpfr_inits2(mpfr_get_prec(value), z, term, NULL);
    mpfr_set_d(value, derivative ? 0 : p->constant, MPFR_RNDN);
    for (size_t j = 0; j < p->width; j++) {
        mpfr_set_d(z, x, MPFR_RNDN);
        mpfr_mul_d(z, z, p->slopes[j], MPFR_RNDN);
        mpfr_add_d(z, z, p->biases[j], MPFR_RNDN);
        reference_activation(term, p->activation, derivative, z);
        mpfr_mul_d(term, term, p->weights[j], MPFR_RNDN);
        for (unsigned k = 0; k < derivative; k++)
            mpfr_mul_d(term, term, p->slopes[j], MPFR_RNDN);
        mpfr_add(value, value, term, MPFR_RNDN);
    }
    mpfr_clears(z, term, NULL);
}

qinet_network *network_make(qinet_parameters parameters) {
    qinet_network *network = NULL;
    ASSERT_OK(qinet_network_new(&network, &parameters, &error));
    return network;
}

qinet_network *network_random(qinet_random *random, qinet_activation activation,
                              qinet_interval interval, size_t width, double sharpness) {
    double *w = malloc(3 * width * sizeof *w), *b = w + width, *v = b + width;
    cr_assert_not_null(w);
    double radius = (interval.upper - interval.lower) / 2;
    for (size_t j = 0; j < width; j++) {
        double centre = interval.lower + radius * qinet_random_uniform(random, -0.2, 2.2);
        double size = exp(qinet_random_uniform(random, log(0.1), log(sharpness))) / radius;
        double kind = qinet_random_uniform(random, -1, 1);
        w[j] = fabs(kind) < 0.05 ? 0 : copysign(size, kind);
        b[j] = w[j] == 0 ? 40 * kind : -w[j] * centre;
        v[j] = qinet_random_uniform(random, -1, 1);
    }
    double constant = qinet_random_uniform(random, -1, 1);
    qinet_network *network =
        network_make((qinet_parameters){activation, interval, width, w, b, v, constant, NULL});
    free(w);
    return network;
}
