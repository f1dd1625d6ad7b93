#include "src/fit/piece.h"

#include <float.h>

enum {
    NODES = QINET_PIECE_POINTS,
    DEGREE = NODES - 1
};

/* Where a polynomial of that degree is good to 1e-15 on a radius r, a spacing of this many r
 * is about as good, for waves and for poles alike. */
#define SPACING_PER_RADIUS 0.4
/* How far a piece's tail is trusted to tell of a longer stretch, in its own radii. */
#define MOST_EXTRAPOLATION 4.0
#define OVERLAP 0.3 /* how far past its ends a piece is sampled, in its own radii */

double qinet_piece_half(const qinet_piece *piece) {
    return qinet_dd_difference(piece->upper, piece->lower) / 2;
}

double qinet_piece_spacing(const qinet_piece *piece, double misfit, double aim) {
    double stretching = fmin(pow(aim / misfit, 1.0 / DEGREE), MOST_EXTRAPOLATION);
    return SPACING_PER_RADIUS * piece->radius * stretching;
}

/* Chebyshev's points on [0, 2]. */
static double node(int i) {
    return 1 - cos(M_PI * i / DEGREE);
}

/* The last two Chebyshev coefficients, from divided differences: the points are not quite
 * Chebyshev's once they are rounded. */
static double tail_of(const qinet_batch *b, double radius) {
    double size = 0;
    for (int i = 0; i < NODES; i++)
        size = fmax(size, fabs(b->y[i]));
    int x_exponent, y_exponent;
    double mantissa = frexp(radius, &x_exponent);
    (void)frexp(size, &y_exponent);

    qinet_dd s[NODES], table[NODES];
    for (int i = 0; i < NODES; i++) {
        qinet_dd offset =
            qinet_dd_add((qinet_dd){b->x[i], b->x_low[i]}, (qinet_dd){-b->x[0], -b->x_low[0]});
        s[i] = (qinet_dd){scalbn(offset.high, -x_exponent), scalbn(offset.low, -x_exponent)};
        table[i] = (qinet_dd){scalbn(b->y[i], -y_exponent), scalbn(b->y_low[i], -y_exponent)};
    }
    for (int order = 1; order < DEGREE; order++)
        for (int i = 0; i + order < NODES; i++)
            table[i] = qinet_dd_div(qinet_dd_add(table[i + 1], qinet_dd_neg(table[i])),
                                    qinet_dd_add(s[i + order], qinet_dd_neg(s[i])));
    double odd = fabs(qinet_dd_add(table[0], table[1]).high);
    double even = fabs(qinet_dd_difference(table[1], table[0])) / 2;
    double tail = scalbn(fmax(odd, even) * pow(mantissa / 2, DEGREE - 1), y_exponent);
    return isnan(tail) ? 0
                       : fmin(tail, DBL_MAX); /* NaN: the whole interval holds too few doubles */
}

qinet_status qinet_piece_measure(qinet_piece *piece, qinet_batch *batch, qinet_source *source,
                                 qinet_error *error) {
    qinet_interval whole = source->interval;
    double half = qinet_piece_half(piece);
    double before =
        fmin(OVERLAP * half, qinet_dd_difference(piece->lower, (qinet_dd){whole.lower, 0}));
    double after =
        fmin(OVERLAP * half, qinet_dd_difference((qinet_dd){whole.upper, 0}, piece->upper));
    piece->radius = half + (before + after) / 2;
    for (int i = 0; i < NODES; i++) {
        /* From the nearer end, so that an end of the interval is met exactly. */
        qinet_dd x = 2 * i < NODES
                         ? qinet_dd_shifted(piece->lower, piece->radius * node(i) - before)
                         : qinet_dd_shifted(piece->upper, after - piece->radius * node(DEGREE - i));
        qinet_batch_place(batch, i, x, piece->radius * node(1), source);
    }
    QINET_TRY(qinet_batch_sample(batch, source, error));
    piece->tail = tail_of(batch, piece->radius);
    return QINET_OK;
}
