/* Taylor models: the form in which functions and networks are enclosed on a cell. */
#ifndef QINET_FUNCTION_MODEL_H
#define QINET_FUNCTION_MODEL_H

#include <qinet/arb.h>
#include <stdbool.h>

/* The real interval centre + radius [-1, 1]. Both numbers are exact, so that a cell never reaches
 * past the end of a domain, and can be narrower than the gap between two doubles. */
typedef struct {
    arf_t centre, radius;
} qinet_cell;

/* Models g on a cell if, for each s in [-1, 1], g(centre + radius s) lies within `remainder` of
 * some point of the ball polynomial(s). An infinite remainder says nothing. */
typedef struct {
    arb_poly_t polynomial;
    mag_t remainder;
} qinet_model;

void qinet_cell_init(qinet_cell *cell);
void qinet_cell_clear(qinet_cell *cell);
void qinet_cell_set(qinet_cell *cell, const qinet_cell *other);

/* Exactly [lower, upper]. */
void qinet_cell_set_ends(qinet_cell *cell, const arf_t lower, const arf_t upper);
void qinet_cell_set_interval(qinet_cell *cell, double lower, double upper);

/* Exactly centre + radius s: the ends are s = -1 and s = 1. */
void qinet_cell_point(arf_t x, const qinet_cell *cell, double s);

/* The lower half for side = -1, the upper half for side = 1. The two cells may be the same. */
void qinet_cell_half(qinet_cell *half, const qinet_cell *cell, int side);

/* A ball that holds the cell, and may reach a little past it. */
void qinet_cell_ball(arb_t ball, const qinet_cell *cell);

/* A new model is that of zero. */
void qinet_model_init(qinet_model *model);
void qinet_model_clear(qinet_model *model);

bool qinet_model_is_finite(const qinet_model *model);

#endif
