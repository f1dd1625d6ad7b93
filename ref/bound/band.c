/* What the operator does to a band of frequencies. */
#include "ref/bound/constants.h"

#include "ref/support/ball.h"

enum {
    MAX_PIECES = 8 /* along each side of a box of frequencies */
};

static const slong precision = QINET_ROUGH_BITS;
/* Of such a piece, over lambda: on a wider one the enclosure of F may reach zero. */
static const double PIECE_WIDTH = 0.125;

/* Bounds |F| from below at theta, and encloses the sum of its images, over a box. */
static void split_symbol(double *own, double *least, double *most, const qinet_normalizer *n,
                         qinet_interval real, qinet_interval imaginary) {
    acb_t theta;
    arb_t size;
    acb_init(theta);
    arb_init(size);
    qinet_ball_between(acb_realref(theta), real.lower, real.upper);
    qinet_ball_between(acb_imagref(theta), imaginary.lower, imaginary.upper);
    qinet_symbol_own(size, n->kernel, n->lambda, theta, precision);
    *own = fmax(0, qinet_ball_lower(size));
    qinet_symbol_images(size, n->kernel, n->lambda, theta, precision);
    *least = fmax(0, qinet_ball_lower(size));
    *most = qinet_ball_upper(size);
    acb_clear(theta);
    arb_clear(size);
}

/* On the real axis 0 <= M, 1 / D <= B, and D is a sum of positive terms. */
static qinet_band real_band(const qinet_constants *c, double lower, double upper) {
    qinet_band band = {lower, upper, 1, c->named.coefficient_sum};
    if (lower >= M_PI || upper > 2 * M_PI)
        return band;
    double own, least, most;
    split_symbol(&own, &least, &most, &c->normalizer, (qinet_interval){lower, upper},
                 (qinet_interval){0, 0});
    band.leak = fmin(band.leak, quotient(most, rounded_down(own + most)));
    band.gain = fmin(band.gain, quotient(1, rounded_down(own + least)));
    return band;
}

static int count_pieces(const qinet_constants *c, double width) {
    return (int)fmin(MAX_PIECES, 1 + width / (PIECE_WIDTH * c->lambda));
}

/* Neighbours share an end, however it is rounded. */
static qinet_interval piece_of(double lower, double upper, int index, int count) {
    double step = (upper - lower) / count;
    return (qinet_interval){fma(index, step, lower),
                            index + 1 < count ? fma(index + 1, step, lower) : upper};
}

/* Off the axis the images may cancel, but not to below d_0. By symmetry, Im theta >= 0. */
static qinet_band complex_band(const qinet_constants *c, double lower, double upper,
                               double growth) {
    if (upper > 2 * M_PI)
        return (qinet_band){lower, upper, INFINITY, quotient(1, c->named.d0)};
    qinet_band band = {lower, upper, 0, 0};
    int columns = count_pieces(c, upper - lower), rows = count_pieces(c, growth);
    for (int i = 0; i < columns * rows; i++) {
        double own, least, most;
        split_symbol(&own, &least, &most, &c->normalizer,
                     piece_of(lower, upper, i % columns, columns),
                     piece_of(0, growth, i / columns, rows));
        double gain = quotient(1, fmax(c->named.d0, rounded_down(own - most)));
        band.gain = fmax(band.gain, gain);
        band.leak = fmax(band.leak, PRODUCT(most, gain));
    }
    return band;
}

qinet_band qinet_constants_band(const qinet_constants *constants, double lower, double upper,
                                double growth) {
    return growth > 0 ? complex_band(constants, lower, upper, growth)
                      : real_band(constants, lower, upper);
}
