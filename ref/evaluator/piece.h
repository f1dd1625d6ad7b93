/* The error of one piece of an evaluator's table. */
#ifndef QINET_EVALUATOR_PIECE_H
#define QINET_EVALUATOR_PIECE_H

#include "ref/function/model.h"
#include <qinet/evaluator.h>

/* The most terms of a model that are expanded about a piece. Any more count as error. */
enum {
    QINET_COMPARED_TERMS = 96
};

/* A model, with what its comparisons to many pieces share. */
typedef struct {
    const qinet_cell *cell;
    const qinet_model *model;
    mag_t negligible;
    /* For k < ready: the polynomial's derivative of order k over k!, and a bound for it. */
    slong ready;
    arb_poly_struct derivatives[QINET_COMPARED_TERMS + 1];
    mag_struct sizes[QINET_COMPARED_TERMS + 1];
    arb_ptr powers, difference, piece; /* scratch */
} qinet_comparison;

/* The cell and the model, which is finite, must outlive it. */
void qinet_comparison_init(qinet_comparison *comparison, const qinet_cell *cell,
                           const qinet_model *model);
void qinet_comparison_clear(qinet_comparison *comparison);

/* Bounds |g(x) - the piece at t| in exact arithmetic, where x = centre + 2^exponent t, for each
 * real x in a span within the cell. g is what the model stands for, and the piece is finite. */
void qinet_comparison_distance(mag_t distance, qinet_comparison *comparison,
                               const qinet_eval_piece *piece, const arf_t centre, slong exponent,
                               qinet_interval span);

/* Bounds the rounding error of Horner's rule on a finite piece, for any double |t| <= 1/2, with or
 * without FMA in each step. It is infinite if a step may overflow. */
void qinet_horner_error(mag_t error, const qinet_eval_piece *piece);

#endif
