#include "ref/bound/lattice.h"

#include "ref/support/ball.h"

enum {
    OFFSETS = 16, /* into which a cell is cut, for each unit of lambda */
    MAX_TERMS = 1 << 14
};

static const slong precision = QINET_ROUGH_BITS;
static const double TAIL_SHARE = 0x1p-6;

/* The sum's term for a t - m between two distances. */
static double term(const qinet_constants *c, unsigned moment, double growth, double near,
                   double far) {
    double low = rounded_down(rounded_down(c->lambda_below * near) - QINET_MAX_DISPLACEMENT);
    double high = SUM(PRODUCT(c->lambda, far), QINET_MAX_DISPLACEMENT);
    arb_t z;
    arb_init(z);
    qinet_ball_between(z, low, high);
    c->normalizer.kernel->value(z, z, precision);
    arb_abs(z, z);
    double size = qinet_ball_upper(z);
    arb_clear(z);
    return PRODUCT(size, power(SUM(1, high), moment), qinet_exp_upper(PRODUCT(growth, high)));
}

/* The sum of the terms at a distance of `first` or more, on one side. */
static double tail(const qinet_constants *c, unsigned moment, double growth, double first) {
    qinet_envelope weighted = c->normalizer.kernel->value_envelope;
    weighted.power += moment;
    weighted.rate = -rounded_up(growth - weighted.rate);
    arb_t x;
    mag_t zero, sum;
    arb_init(x);
    mag_init(zero);
    mag_init(sum);
    arb_set_d(x, rounded_down(rounded_down(c->lambda_below * first) - QINET_MAX_DISPLACEMENT));
    qinet_envelope_tail(sum, &weighted, x, c->normalizer.lambda, zero, zero);
    double result = qinet_mag_upper(sum);
    arb_clear(x);
    mag_clear(zero);
    mag_clear(sum);
    return result;
}

double qinet_lattice_sum(const qinet_constants *constants, unsigned moment, double growth) {
    /* A power of two, so that the distances are exact. By symmetry, t is in [0, 1/2]. */
    int offsets = OFFSETS << (int)fmax(0, ceil(log2(constants->lambda)));
    double most = 0;
    for (int i = 0; i < offsets / 2; i++) {
        double low = (double)i / offsets, high = (double)(i + 1) / offsets;
        double sum = 0, rest = INFINITY;
        for (int k = 0; k < MAX_TERMS && rest > TAIL_SHARE * sum; k++) {
            sum = SUM(sum, term(constants, moment, growth, k + low, k + high),
                      term(constants, moment, growth, k + 1 - high, k + 1 - low));
            rest = PRODUCT(2, tail(constants, moment, growth, k + 1));
        }
        most = fmax(most, SUM(sum, rest));
    }
    return PRODUCT(constants->lambda, most);
}

void qinet_lattice_halo(double *size, double *rate, const qinet_constants *constants,
                        double growth) {
    const qinet_normalizer *n = &constants->normalizer;
    slong first = (slong)constants->scheme->halo + 1;
    arb_t x, alpha;
    mag_t height, both_sides;
    arb_init(x);
    arb_init(alpha);
    mag_init(height);
    mag_init(both_sides);
    mag_set_d(height, growth); /* rounds up */
    qinet_kernel_sample_tail(both_sides, n->kernel, n->lambda, first, height);
    *size = PRODUCT(qinet_mag_upper(both_sides), 0.5);
    arb_mul_si(x, n->lambda, first, precision);
    qinet_envelope_decay(alpha, &n->kernel->value_envelope, x);
    arb_mul(alpha, alpha, n->lambda, precision);
    *rate = fmax(0, qinet_ball_lower(alpha));
    arb_clear(x);
    arb_clear(alpha);
    mag_clear(height);
    mag_clear(both_sides);
}
