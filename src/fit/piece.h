/* A part of the interval, and how well a polynomial of low degree does there. */
#ifndef QINET_FIT_PIECE_H
#define QINET_FIT_PIECE_H

#include "src/fit/source.h"

#define QINET_PIECE_POINTS 17

/* A piece is sampled a little beyond its ends, so that a kink at an end shows. */
typedef struct {
    qinet_dd lower, upper;
    double radius; /* of the stretch that was sampled */
    double tail;   /* the size of the last Chebyshev coefficients there */
    double swing;  /* half the range of the values there */
    bool rough;    /* halving gained little, as it does at a singular point */
    size_t halves; /* the index of the left half, which the right one follows; or 0 */
    double misfit; /* the error of the polynomial, or of a worse one on a part of the piece */
    /* Of the samples within the piece: the first and last values, and the variation. */
    double first, last, variation;
} qinet_piece;

/* Half its length. */
double qinet_piece_half(const qinet_piece *piece);

/* Samples a piece whose ends are given into a batch of QINET_PIECE_POINTS, and sets its radius and
 * tail. */
QINET_CHECKED qinet_status qinet_piece_measure(qinet_piece *piece, qinet_batch *batch,
                                               qinet_source *source, qinet_error *error);

/* The spacing of the centres that brings the error to `aim` on a piece with this misfit. */
double qinet_piece_spacing(const qinet_piece *piece, double misfit, double aim);

#endif
