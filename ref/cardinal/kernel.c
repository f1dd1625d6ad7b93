#include "ref/cardinal/kernel.h"

#include <math.h>
#include <strings.h>

static void sech2_value(arb_t value, const arb_t x, slong precision) {
    arb_sech(value, x, precision);
    arb_sqr(value, value, precision);
    arb_mul_2exp_si(value, value, -1);
}

static void sigmoid_value(arb_t value, const arb_t x, slong precision) {
    arb_mul_2exp_si(value, x, -1);
    sech2_value(value, value, precision);
    arb_mul_2exp_si(value, value, -1);
}

/* (2 - x tanh(x/2)) times the sigmoid's kernel. */
static void silu_value(arb_t value, const arb_t x, slong precision) {
    arb_t factor;
    arb_init(factor);
    arb_mul_2exp_si(factor, x, -1);
    arb_tanh(factor, factor, precision);
    arb_mul(factor, factor, x, precision);
    arb_sub_ui(factor, factor, 2, precision);
    arb_neg(factor, factor);
    sigmoid_value(value, x, precision);
    arb_mul(value, value, factor, precision);
    arb_clear(factor);
}

static void gaussian_value(arb_t value, const arb_t x, slong precision) {
    arb_t mass;
    arb_init(mass);
    arb_const_pi(mass, precision);
    arb_mul_2exp_si(mass, mass, 1);
    arb_sqrt(mass, mass, precision);
    arb_sqr(value, x, precision);
    arb_mul_2exp_si(value, value, -1);
    arb_neg(value, value);
    arb_exp(value, value, precision);
    arb_div(value, value, mass, precision);
    arb_clear(mass);
}

/* (2 - x^2) times the normal density. */
static void gelu_value(arb_t value, const arb_t x, slong precision) {
    arb_t factor;
    arb_init(factor);
    arb_set_ui(factor, 2);
    arb_submul(factor, x, x, precision);
    gaussian_value(value, x, precision);
    arb_mul(value, value, factor, precision);
    arb_clear(factor);
}

/* z / sinh z, for z = pi xi. */
static void sigmoid_transform(acb_t value, const acb_t xi, slong precision) {
    acb_t z;
    mag_t size;
    acb_init(z);
    mag_init(size);
    acb_const_pi(z, precision);
    acb_mul(z, z, xi, precision);
    acb_get_mag(size, z);
    if (mag_cmp_2exp_si(size, 0) < 0) {
        /* A quotient of two balls near zero is far too wide. On the unit disc |sinc'| < 1. */
        bool real = acb_is_real(z);
        mag_hypot(size, arb_radref(acb_realref(z)), arb_radref(acb_imagref(z)));
        acb_get_mid(z, z);
        acb_mul_onei(z, z);
        acb_sinc(value, z, precision);
        acb_add_error_mag(value, size);
        if (real)
            arb_zero(acb_imagref(value));
        acb_inv(value, value, precision);
    } else {
        acb_csch(value, z, precision);
        acb_mul(value, value, z, precision);
    }
    acb_clear(z);
    mag_clear(size);
}

static void sech2_transform(acb_t value, const acb_t xi, slong precision) {
    acb_mul_2exp_si(value, xi, -1);
    sigmoid_transform(value, value, precision);
}

/* cosh(pi xi) times the square of the sigmoid's transform. */
static void silu_transform(acb_t value, const acb_t xi, slong precision) {
    acb_t factor;
    acb_init(factor);
    acb_mul_onei(factor, xi);
    acb_cos_pi(factor, factor, precision);
    sigmoid_transform(value, xi, precision);
    acb_sqr(value, value, precision);
    acb_mul(value, value, factor, precision);
    acb_clear(factor);
}

static void gaussian_transform(acb_t value, const acb_t xi, slong precision) {
    acb_sqr(value, xi, precision);
    acb_mul_2exp_si(value, value, -1);
    acb_neg(value, value);
    acb_exp(value, value, precision);
}

/* (1 + xi^2) times the Gaussian's transform. */
static void gelu_transform(acb_t value, const acb_t xi, slong precision) {
    acb_t factor;
    acb_init(factor);
    acb_one(factor);
    acb_addmul(factor, xi, xi, precision);
    gaussian_transform(value, xi, precision);
    acb_mul(value, value, factor, precision);
    acb_clear(factor);
}

/* The envelopes are those of (K2). A constant that is not a double has slack for its rounding. */
static const qinet_kernel kernels[QINET_ACTIVATION_COUNT] = {
    [QINET_TANH] =
        {1, true, sech2_value, sech2_transform, {2, 0, 2, false}, {3.3, 1, 1.57, false}, 0.01},
    [QINET_SIGMOID] =
        {1, true, sigmoid_value, sigmoid_transform, {1, 0, 1, false}, {6.3, 1, 3.14, false}, 0.02},
    [QINET_GELU] = {2, false, gelu_value, gelu_transform, {0.8, 2, 0, true}, {1, 2, 0, true}, 0.1},
    [QINET_SILU] =
        {2, false, silu_value, silu_transform, {2, 1, 1, false}, {20, 2, 3.14, false}, 0.02},
    [QINET_GAUSSIAN] =
        {0, true, gaussian_value, gaussian_transform, {0.4, 0, 0, true}, {1, 0, 0, true}, 0.1},
    [QINET_SECH2] =
        {0, true, sech2_value, sech2_transform, {2, 0, 2, false}, {3.3, 1, 1.57, false}, 0.01},
};

const qinet_kernel *qinet_kernel_lookup(qinet_activation activation) {
    return (unsigned)activation < QINET_ACTIVATION_COUNT ? &kernels[activation] : NULL;
}

double qinet_kernel_pole(const qinet_kernel *kernel) {
    return kernel->value_envelope.gaussian ? INFINITY : kernel->value_envelope.rate;
}

qinet_status qinet_kernel_parse(qinet_activation *activation, const char *name,
                                qinet_error *error) {
    if (strcasecmp(name, "sinc") == 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the sinc kernel is not covered: it is not integrable, and its "
                          "normalizer is a step function, which is zero near pi for lambda < 1 "
                          "and has no zero-free strip unless lambda is an integer");
    return qinet_activation_parse(activation, name, error);
}

void qinet_kernel_value(arb_t value, qinet_activation activation, const arb_t x, slong precision) {
    const qinet_kernel *kernel = qinet_kernel_lookup(activation);
    if (kernel)
        kernel->value(value, x, precision);
    else
        arb_indeterminate(value);
}

void qinet_kernel_transform(acb_t value, qinet_activation activation, const acb_t xi,
                            slong precision) {
    const qinet_kernel *kernel = qinet_kernel_lookup(activation);
    if (kernel)
        kernel->transform(value, xi, precision);
    else
        acb_indeterminate(value);
}

void qinet_kernel_sample(arb_t value, const qinet_kernel *kernel, const arb_t lambda, slong t,
                         slong precision) {
    /* A decimal lambda comes with far more bits, all of which a product would go through. */
    arb_t rounded;
    arb_init(rounded);
    arb_set_round(rounded, lambda, precision);
    arb_mul_si(value, rounded, t, precision);
    kernel->value(value, value, precision);
    arb_mul(value, value, rounded, precision);
    arb_clear(rounded);
}
