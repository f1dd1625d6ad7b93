/* Taylor models: the form in which functions and networks are enclosed on a cell. */
#ifndef QINET_FUNCTION_MODEL_H
#define QINET_FUNCTION_MODEL_H

#include <qinet/arb.h>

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

#endif
