#include "src/construct/profile.h"

#include <float.h>

/* The sigmoid's derivative is e / (1 + e)^2, with e = exp(-x). It leaves 1 + e in `scratch`. */
static void sigmoid_value(mpfr_t y, mpfr_t x, mpfr_t scratch) {
    (void)x;
    mpfr_add_ui(scratch, y, 1, MPFR_RNDN);
    mpfr_div(y, y, scratch, MPFR_RNDN);
    mpfr_div(y, y, scratch, MPFR_RNDN);
}

/* sech(x)^2 / 2 is the sigmoid's kernel, twice as narrow. */
static void sech2_value(mpfr_t y, mpfr_t x, mpfr_t scratch) {
    sigmoid_value(y, x, scratch);
    mpfr_mul_2ui(y, y, 1, MPFR_RNDN);
}

/* The sigmoid's kernel times 2 - x tanh(x / 2), where tanh(x / 2) = 2 / (1 + e) - 1. */
static void silu_value(mpfr_t y, mpfr_t x, mpfr_t scratch) {
    sigmoid_value(y, x, scratch);
    mpfr_ui_div(scratch, 2, scratch, MPFR_RNDN);
    mpfr_sub_ui(scratch, scratch, 1, MPFR_RNDN);
    mpfr_mul(x, x, scratch, MPFR_RNDN);
    mpfr_ui_sub(x, 2, x, MPFR_RNDN);
    mpfr_mul(y, y, x, MPFR_RNDN);
}

/* The normal density. */
static void gaussian_value(mpfr_t y, mpfr_t x, mpfr_t scratch) {
    (void)x;
    mpfr_const_pi(scratch, MPFR_RNDN);
    mpfr_mul_2ui(scratch, scratch, 1, MPFR_RNDN);
    mpfr_sqrt(scratch, scratch, MPFR_RNDN);
    mpfr_div(y, y, scratch, MPFR_RNDN);
}

/* The normal density times 2 - x^2. */
static void gelu_value(mpfr_t y, mpfr_t x, mpfr_t scratch) {
    gaussian_value(y, x, scratch);
    mpfr_sqr(x, x, MPFR_RNDN);
    mpfr_ui_sub(x, 2, x, MPFR_RNDN);
    mpfr_mul(y, y, x, MPFR_RNDN);
}

/* F = y / sinh y, with y = pi xi. */
static double sigmoid_log_transform(double xi) {
    double y = M_PI * xi;
    return y == 0 ? 0 : log(-2 * y / expm1(-2 * y)) - y;
}

static double sech2_log_transform(double xi) {
    return sigmoid_log_transform(xi / 2);
}

/* F = (y / sinh y)^2 cosh y. */
static double silu_log_transform(double xi) {
    double y = M_PI * xi;
    return 2 * sigmoid_log_transform(xi) + y + log((1 + exp(-2 * y)) / 2);
}

static double gaussian_log_transform(double xi) {
    return -xi * xi / 2;
}

static double gelu_log_transform(double xi) {
    return log1p(xi * xi) + gaussian_log_transform(xi);
}

/* The rate of decay is the distance from the real axis to the nearest zero of the symbol D. */

static double sech2_decay(double lambda) {
    return lambda;
}

/* SiLU's too: its transform vanishes at i / 2. */
static double sigmoid_decay(double lambda) {
    return lambda / 2;
}

static double gaussian_decay(double lambda) {
    return lambda * lambda / 2;
}

/* GELU's transform vanishes at i, and for large lambda its symbol has a zero a little lower. */
static double gelu_decay(double lambda) {
    return fmin(gaussian_decay(lambda), lambda / 2);
}

static const qinet_profile profiles[QINET_ACTIVATION_COUNT] = {
    [QINET_TANH] = {2, 0, sech2_value, sech2_log_transform, sech2_decay, 0},
    [QINET_SIGMOID] = {1, 0, sigmoid_value, sigmoid_log_transform, sigmoid_decay, 0},
    [QINET_GELU] = {0, 0.5, gelu_value, gelu_log_transform, gelu_decay, 0},
    [QINET_SILU] = {1, 0, silu_value, silu_log_transform, sigmoid_decay, 0},
    [QINET_GAUSSIAN] = {0, 0.5, gaussian_value, gaussian_log_transform, gaussian_decay,
                        -1.8328579980459167e-16},
    [QINET_SECH2] = {2, 0, sech2_value, sech2_log_transform, sech2_decay, 0},
};

const qinet_profile *qinet_profile_of(qinet_activation activation) {
    return &profiles[activation];
}

double qinet_profile_value(qinet_activation activation, double x) {
    mpfr_t y, point, scratch;
    mpfr_inits2(DBL_MANT_DIG, y, point, scratch, (mpfr_ptr)NULL);
    mpfr_set_d(point, x, MPFR_RNDN);
    const qinet_profile *profile = &profiles[activation];
    mpfr_set_d(y, exp(-(profile->linear + profile->quadratic * x) * x), MPFR_RNDN);
    profile->value(y, point, scratch);
    double value = mpfr_get_d(y, MPFR_RNDN);
    mpfr_clears(y, point, scratch, (mpfr_ptr)NULL);
    return value;
}

/* D(pi) is about 2 F(pi / lambda) where it is small. */
double qinet_profile_lost_bits(qinet_activation activation, double bandwidth) {
    double bits = -profiles[activation].log_transform(M_PI / bandwidth) / M_LN2 - 1;
    return isnan(bits) ? INFINITY : fmax(bits, 0);
}

qinet_dd qinet_profile_factor(qinet_activation activation, double bandwidth) {
    qinet_dd mass = {qinet_activation_lookup(activation)->mass, profiles[activation].mass_low};
    return qinet_dd_div((qinet_dd){bandwidth, 0}, mass);
}
