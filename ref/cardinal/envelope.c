/* Tails of lattice sums, from the envelopes of a kernel and of its transform. */
#include "ref/cardinal/kernel.h"

static const slong precision = QINET_ROUGH_BITS;

void qinet_envelope_value(arb_t value, const qinet_envelope *envelope, const arb_t x,
                          const mag_t y) {
    arb_t height, exponent, factor;
    arb_init(height);
    arb_init(exponent);
    arb_init(factor);
    arf_set_mag(arb_midref(height), y);
    if (envelope->gaussian) {
        arb_sqr(exponent, height, precision);
        arb_submul(exponent, x, x, precision);
        arb_mul_2exp_si(exponent, exponent, -1);
    }
    arb_set_d(factor, envelope->rate);
    arb_submul(exponent, factor, x, precision);
    arb_add(factor, x, height, precision);
    arb_add_ui(factor, factor, 1, precision);
    arb_pow_ui(factor, factor, envelope->power, precision);
    arb_exp(value, exponent, precision);
    arb_mul(value, value, factor, precision);
    arb_set_d(factor, envelope->scale);
    arb_mul(value, value, factor, precision);
    arb_clear(height);
    arb_clear(exponent);
    arb_clear(factor);
}

void qinet_envelope_decay(arb_t rate, const qinet_envelope *envelope, const arb_t x) {
    arb_t term;
    arb_init(term);
    arb_add_ui(term, x, 1, precision);
    arb_ui_div(term, envelope->power, term, precision);
    arb_set_d(rate, envelope->rate);
    arb_sub(rate, rate, term, precision);
    if (envelope->gaussian)
        arb_add(rate, rate, x, precision);
    arb_clear(term);
}

void qinet_envelope_tail(mag_t tail, const qinet_envelope *envelope, const arb_t x,
                         const arb_t step, const mag_t y, const mag_t growth) {
    arb_t term, exponent;
    mag_t factor;
    arb_init(term);
    arb_init(exponent);
    mag_init(factor);
    qinet_envelope_decay(term, envelope, x);
    arf_set_mag(arb_midref(exponent), growth);
    arb_submul(exponent, term, step, precision);
    arb_exp(term, exponent, precision);
    arb_get_mag(factor, term);
    mag_geom_series(factor, factor, 0); /* infinite for a ratio of 1 or more */
    qinet_envelope_value(term, envelope, x, y);
    arb_get_mag(tail, term);
    mag_mul(tail, tail, factor);
    arb_clear(term);
    arb_clear(exponent);
    mag_clear(factor);
}

void qinet_kernel_sample_tail(mag_t tail, const qinet_kernel *kernel, const arb_t lambda,
                              slong first, const mag_t height) {
    arb_t x;
    mag_t zero, factor;
    arb_init(x);
    mag_init(zero);
    mag_init(factor);
    arb_mul_si(x, lambda, first, precision);
    qinet_envelope_tail(tail, &kernel->value_envelope, x, lambda, zero, height);
    mag_mul_ui(factor, height, first);
    mag_exp(factor, factor);
    mag_mul(tail, tail, factor);
    arb_get_mag(factor, lambda);
    mag_mul(tail, tail, factor);
    mag_mul_2exp_si(tail, tail, 1);
    arb_clear(x);
    mag_clear(zero);
    mag_clear(factor);
}
