/* The normalizer D, by whichever side of Poisson's formula (D1) converges without cancelling. */
#include "ref/cardinal/kernel.h"

#include "ref/support/ball.h"

enum {
    MAX_TERMS = 1 << 16,
    TAIL_BELOW_RADIUS_BITS = 6
};

/* Above this lambda the samples of the kernel fall faster than the images of its transform, */
static const double SAMPLES_FROM_LAMBDA = 2;
/* if theta keeps this far below the poles. */
static const double POLE_CLEARANCE = 0.25;

typedef struct {
    const qinet_kernel *kernel;
    arb_srcptr lambda;
    acb_srcptr theta;
    slong precision;
    bool absolute; /* each image is replaced by its modulus */
} point;

/* A sum over the integers. `pair` is the terms k and -k; `tail` bounds those from k outward. */
typedef struct {
    void (*pair)(acb_t pair, const point *at, slong k);
    void (*tail)(mag_t tail, const point *at, slong k);
} lattice_series;

static void sample_pair(acb_t pair, const point *at, slong k) {
    arb_t sample;
    arb_init(sample);
    qinet_kernel_sample(sample, at->kernel, at->lambda, k, at->precision);
    acb_mul_si(pair, at->theta, k, at->precision);
    acb_cos(pair, pair, at->precision);
    acb_mul_arb(pair, pair, sample, at->precision);
    acb_mul_2exp_si(pair, pair, 1);
    arb_clear(sample);
}

static void sample_tail(mag_t tail, const point *at, slong k) {
    mag_t height;
    mag_init(height);
    arb_get_mag(height, acb_imagref(at->theta));
    qinet_kernel_sample_tail(tail, at->kernel, at->lambda, k, height);
    mag_clear(height);
}

/* A decimal lambda comes with far more bits than are in use, and a quotient would read them all. */
static void divide_by_lambda(acb_t z, const point *at, slong precision) {
    arb_t rounded;
    arb_init(rounded);
    arb_set_round(rounded, at->lambda, precision);
    acb_div_arb(z, z, rounded, precision);
    arb_clear(rounded);
}

/* (theta + 2 pi m) / lambda. */
static void image_frequency(acb_t xi, const point *at, slong m) {
    acb_const_pi(xi, at->precision);
    acb_mul_si(xi, xi, 2 * m, at->precision);
    acb_add(xi, xi, at->theta, at->precision);
    divide_by_lambda(xi, at, at->precision);
}

static void image(acb_t value, const point *at, slong m) {
    image_frequency(value, at, m);
    at->kernel->transform(value, value, at->precision);
    if (at->absolute) {
        acb_abs(acb_realref(value), value, at->precision);
        arb_zero(acb_imagref(value));
    }
}

static void image_pair(acb_t pair, const point *at, slong m) {
    acb_t other;
    acb_init(other);
    image(pair, at, m);
    image(other, at, -m);
    acb_add(pair, pair, other, at->precision);
    acb_clear(other);
}

static void image_tail(mag_t tail, const point *at, slong m) {
    acb_t xi, step;
    mag_t height, zero, half;
    acb_init(xi);
    acb_init(step);
    mag_init(height);
    mag_init(zero);
    mag_init(half);
    acb_const_pi(step, QINET_ROUGH_BITS);
    acb_mul_2exp_si(step, step, 1);
    divide_by_lambda(step, at, QINET_ROUGH_BITS);
    mag_zero(tail);
    for (slong side = -1; side <= 1; side += 2) {
        image_frequency(xi, at, side * m);
        acb_mul_si(xi, xi, side, QINET_ROUGH_BITS);
        arb_get_mag(height, acb_imagref(xi));
        /* The envelope holds from x = 1 on (K2). */
        if (qinet_ball_lower(acb_realref(xi)) >= 1)
            qinet_envelope_tail(half, &at->kernel->transform_envelope, acb_realref(xi),
                                acb_realref(step), height, zero);
        else
            mag_inf(half);
        mag_add(tail, tail, half);
    }
    acb_clear(xi);
    acb_clear(step);
    mag_clear(height);
    mag_clear(zero);
    mag_clear(half);
}

static const lattice_series samples = {sample_pair, sample_tail};
static const lattice_series images = {image_pair, image_tail};

/* Adds the terms k != 0, until what is left is lost in the rounding, and then a bound on that. */
static void add_series(acb_t sum, const lattice_series *series, const point *at) {
    acb_t pair;
    mag_t tail, radius, size;
    acb_init(pair);
    mag_init(tail);
    mag_init(radius);
    mag_init(size);
    mag_inf(tail);
    for (slong k = 1; k < MAX_TERMS && acb_is_finite(sum); k++) {
        series->pair(pair, at, k);
        acb_add(sum, sum, pair, at->precision);
        series->tail(tail, at, k + 1);
        mag_max(radius, arb_radref(acb_realref(sum)), arb_radref(acb_imagref(sum)));
        mag_mul_2exp_si(size, tail, TAIL_BELOW_RADIUS_BITS);
        if (mag_cmp(size, radius) <= 0)
            break;
    }
    if (acb_is_real(at->theta) && acb_is_finite(sum))
        arb_add_error_mag(acb_realref(sum), tail);
    else
        acb_add_error_mag(sum, tail);
    acb_clear(pair);
    mag_clear(tail);
    mag_clear(radius);
    mag_clear(size);
}

void qinet_symbol(acb_t value, const qinet_kernel *kernel, const arb_t lambda, const acb_t theta,
                  slong precision) {
    point at = {kernel, lambda, theta, precision, false};
    double bandwidth = qinet_ball_lower(lambda);
    double reach = qinet_kernel_pole(kernel) * bandwidth - POLE_CLEARANCE;
    acb_t sum;
    acb_init(sum);
    if (bandwidth > SAMPLES_FROM_LAMBDA && qinet_ball_upper(acb_imagref(theta)) < reach &&
        qinet_ball_lower(acb_imagref(theta)) > -reach) {
        qinet_kernel_sample(acb_realref(sum), kernel, lambda, 0, precision);
        add_series(sum, &samples, &at);
    } else {
        image(sum, &at, 0);
        add_series(sum, &images, &at);
    }
    acb_swap(value, sum);
    acb_clear(sum);
}

void qinet_symbol_images(arb_t value, const qinet_kernel *kernel, const arb_t lambda,
                         const acb_t theta, slong precision) {
    acb_t sum;
    acb_init(sum);
    add_series(sum, &images, &(point){kernel, lambda, theta, precision, true});
    arb_swap(value, acb_realref(sum));
    acb_clear(sum);
}

void qinet_symbol_own(arb_t value, const qinet_kernel *kernel, const arb_t lambda,
                      const acb_t theta, slong precision) {
    acb_t term;
    acb_init(term);
    image(term, &(point){kernel, lambda, theta, precision, true}, 0);
    arb_swap(value, acb_realref(term));
    acb_clear(term);
}

void qinet_symbol_on_axis(arb_t value, const qinet_kernel *kernel, const arb_t lambda, int axis,
                          const arb_t y, slong precision) {
    acb_t theta;
    acb_init(theta);
    if (axis)
        acb_const_pi(theta, precision);
    arb_set(acb_imagref(theta), y);
    qinet_symbol(theta, kernel, lambda, theta, precision);
    arb_swap(value, acb_realref(theta));
    acb_clear(theta);
}

void qinet_kernel_normalizer(acb_t value, qinet_activation activation, const arb_t lambda,
                             const acb_t theta, slong precision) {
    const qinet_kernel *kernel = qinet_kernel_lookup(activation);
    if (!kernel || !arb_is_positive(lambda) || !acb_is_finite(theta)) {
        acb_indeterminate(value);
        return;
    }
    /* Any whole number of periods may be taken off; fewer left make a shorter series. */
    arb_t period, turns;
    arb_init(period);
    arb_init(turns);
    arb_const_pi(period, precision);
    arb_mul_2exp_si(period, period, 1);
    arb_div(turns, acb_realref(theta), period, precision);
    arf_floor(arb_midref(turns), arb_midref(turns));
    mag_zero(arb_radref(turns));
    acb_set(value, theta);
    arb_submul(acb_realref(value), turns, period, precision);
    qinet_symbol(value, kernel, lambda, value, precision);
    arb_clear(period);
    arb_clear(turns);
}
