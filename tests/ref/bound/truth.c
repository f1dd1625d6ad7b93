#include "tests/ref/bound/truth.h"

#include "ref/bound/constants.h"
#include "ref/function/enclose.h"
#include "ref/network/activation.h"
#include "ref/support/ball.h"
#include "tests/support/check.h"

enum {
    PRECISION = 192,
    DIGITS = 50,
    STEPS = 37 /* a prime, so that the points fall all over their cells */
};

/* Arrays run over the samples, m = -R - K_c .. N + R + K_c. */
typedef struct {
    const qinet_scheme *scheme;
    qinet_function *function;
    slong count, stencil;
    arb_t lambda;
} setting;

static void point_at(arb_t x, const setting *s, double t) {
    arb_set_d(x, t - (double)s->scheme->cells / 2);
    qinet_exact_point(x, s->scheme, x, PRECISION);
}

static double node_place(const setting *s, slong i) {
    return (double)(i - s->stencil) - (double)s->scheme->halo;
}

static bool is_inner(const setting *s, slong i) {
    return i >= s->stencil && i < s->count - s->stencil;
}

/* The kernels' coefficients. One operator drops the outer samples, the other the outer kernels. */
static arb_ptr convolve(const setting *s, const qinet_cardinal *cardinal, qinet_cut cut) {
    arb_ptr u = _arb_vec_init(s->count);
    arb_t sample;
    arb_init(sample);
    for (slong k = 0; k < s->count; k++) {
        point_at(sample, s, node_place(s, k));
        qinet_function_value(sample, s->function, 0, sample, PRECISION);
        for (slong m = FLINT_MAX(0, k - s->stencil); m < s->count && m <= k + s->stencil; m++)
            if (is_inner(s, cut == QINET_CUT_SAMPLES ? k : m))
                arb_addmul(u + m, sample,
                           qinet_cardinal_coefficient_ball(cardinal, FLINT_ABS(m - k)), PRECISION);
    }
    arb_clear(sample);
    return u;
}

/* Takes f(x) from the value, and returns a lower bound on what is left. */
static double miss(arb_t value, const setting *s, const arb_t x) {
    arb_t target;
    arb_init(target);
    qinet_function_value(target, s->function, 0, x, PRECISION);
    arb_sub(value, value, target, PRECISION);
    arb_abs(value, value);
    arb_clear(target);
    cr_assert(arb_is_finite(value));
    return qinet_ball_lower(value);
}

/* The first lies between two nodes at the middle; the others run from end to end. */
static double place_of_step(const setting *s, int step) {
    if (step < 0)
        return floor((double)s->scheme->cells / 2) + 0.5;
    return round(1024.0 * (double)s->scheme->cells * step / STEPS) / 1024;
}

static double operator_error(const setting *s, const qinet_cardinal *cardinal, qinet_cut cut) {
    arb_ptr u = convolve(s, cardinal, cut);
    arb_t x, sum;
    arb_init(x);
    arb_init(sum);
    double largest = 0;
    for (int step = -1; step <= STEPS; step++) {
        arb_zero(sum);
        for (slong m = 0; m < s->count; m++) {
            if (arb_is_zero(u + m))
                continue;
            arb_set_d(x, place_of_step(s, step) - node_place(s, m));
            arb_mul(x, x, s->lambda, PRECISION);
            qinet_kernel_value(x, s->scheme->activation, x, PRECISION);
            arb_addmul(sum, u + m, x, PRECISION);
        }
        arb_mul(sum, sum, s->lambda, PRECISION);
        point_at(x, s, place_of_step(s, step));
        largest = fmax(largest, miss(sum, s, x));
    }
    arb_clear(x);
    arb_clear(sum);
    _arb_vec_clear(u, s->count);
    return largest;
}

/* The value and the slope of the sum of the neurons. */
static void neurons(arb_ptr sum, const setting *s, arb_srcptr weights, const arb_t x) {
    arb_ptr series = _arb_vec_init(2);
    arb_t gamma, z;
    arb_init(gamma);
    arb_init(z);
    qinet_exact_spacing(gamma, s->scheme, PRECISION);
    arb_div(gamma, s->lambda, gamma, PRECISION);
    _arb_vec_zero(sum, 2);
    for (slong m = 0; m < s->count - 2 * s->stencil; m++) {
        point_at(z, s, node_place(s, m + s->stencil));
        arb_sub(z, x, z, PRECISION);
        arb_mul(z, z, gamma, PRECISION);
        qinet_activation_series(series, s->scheme->activation, z, 2, PRECISION);
        _arb_vec_scalar_addmul(sum, series, 2, weights + m, PRECISION);
    }
    arb_mul(sum + 1, sum + 1, gamma, PRECISION);
    arb_clear(gamma);
    arb_clear(z);
    _arb_vec_clear(series, 2);
}

static double network_error(const setting *s) {
    slong order = qinet_scheme_order(s->scheme);
    arb_ptr weights = _arb_vec_init(s->count), sum = _arb_vec_init(2), line = _arb_vec_init(2);
    ASSERT_OK(qinet_bound_weights(weights, s->function, s->scheme, NULL, &error));
    arb_t anchor, x, offset;
    arb_init(anchor);
    arb_init(x);
    arb_init(offset);
    arb_set_d(anchor, qinet_scheme_anchor(s->scheme));
    qinet_function_series(line, s->function, anchor, 2, PRECISION);
    neurons(sum, s, weights, anchor);
    _arb_vec_sub(line, line, sum, 2, PRECISION);
    _arb_vec_zero(line + order, 2 - order);
    double largest = 0;
    for (int step = -1; step <= STEPS; step++) {
        point_at(x, s, place_of_step(s, step));
        neurons(sum, s, weights, x);
        arb_sub(offset, x, anchor, PRECISION);
        arb_add(sum, sum, line, PRECISION);
        arb_addmul(sum, line + 1, offset, PRECISION);
        largest = fmax(largest, miss(sum, s, x));
    }
    arb_clear(anchor);
    arb_clear(x);
    arb_clear(offset);
    _arb_vec_clear(weights, s->count);
    _arb_vec_clear(sum, 2);
    _arb_vec_clear(line, 2);
    return largest;
}

true_errors measure_errors(const char *expression, const qinet_scheme *scheme) {
    setting s = {.scheme = scheme,
                 .count = (slong)qinet_scheme_sample_count(scheme),
                 .stencil = (slong)scheme->stencil};
    ASSERT_OK(qinet_function_parse(&s.function, expression, &error));
    arb_init(s.lambda);
    arb_set_d(s.lambda, scheme->bandwidth);
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.activation = scheme->activation;
    options.lambda.value = scheme->bandwidth;
    options.sigma.value = 0;
    options.stencil = scheme->stencil;
    options.digits = DIGITS;
    qinet_cardinal *cardinal;
    ASSERT_OK(qinet_cardinal_new(&cardinal, &options, &error));
    true_errors errors = {operator_error(&s, cardinal, QINET_CUT_SAMPLES),
                          operator_error(&s, cardinal, QINET_CUT_KERNELS), network_error(&s)};
    qinet_cardinal_free(cardinal);
    qinet_function_free(s.function);
    arb_clear(s.lambda);
    return errors;
}

qinet_bound bound_of(const char *expression, const qinet_scheme *scheme,
                     const qinet_bound_options *options) {
    qinet_function *function;
    qinet_bound bound;
    ASSERT_OK(qinet_function_parse(&function, expression, &error));
    ASSERT_OK(qinet_bound_compute(&bound, function, scheme, options, &error));
    qinet_function_free(function);
    return bound;
}
