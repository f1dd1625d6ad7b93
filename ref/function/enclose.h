/* Enclosures of a function: at points, on cells and on complex boxes.
 *
 * None of these calls fails: where nothing can be proved, the result is not finite. At a removable
 * singularity the function has its limit. All may be called from several threads at once.
 */
#ifndef QINET_FUNCTION_ENCLOSE_H
#define QINET_FUNCTION_ENCLOSE_H

#include "ref/function/model.h"
#include <qinet/function.h>

/* Encloses a derivative at every point of x, which should be exact or narrow: on a wide ball, a
 * model is far tighter. Cancellation costs accuracy; the precision is the caller's to raise. */
void qinet_function_value(arb_t value, const qinet_function *function, unsigned derivative,
                          const arb_t x, slong precision);

/* Likewise, series[k] encloses f^(k)(x) / k! for k < length. */
void qinet_function_series(arb_ptr series, const qinet_function *function, const arb_t x,
                           slong length, slong precision);

/* Models a derivative on a cell, with a degree of at most max_degree.
 *
 * `accuracy` is the remainder that is wanted: the degree is no higher than that needs, and zero
 * asks for the best. The remainder may come out larger, and the caller then halves the cell. On a
 * cell that holds a kink or an end-point singularity the degree is low, and the remainder tends to
 * zero with the radius. A finite model proves that the derivative exists and is continuous on the
 * cell. Rounding errors go into the radii of the coefficients, not into the remainder, and the
 * precision is raised as far as cancellation in the function demands for `accuracy`.
 *
 * Returns the work that it took, where a model at a few hundred bits counts as 1. */
size_t qinet_function_model(qinet_model *model, const qinet_function *function, unsigned derivative,
                            const qinet_cell *cell, slong max_degree, const mag_t accuracy,
                            slong precision);

/* series[k] encloses f^(k)(z) / k! on the whole box z, for k < length and k <= 4.
 *
 * series[0] is finite only if the expression, with principal branches and without its removable
 * singularities, is holomorphic on a
 * neighbourhood of the box. The values on overlapping boxes belong to one holomorphic function,
 * which equals f on the real axis. Never finite for a callback. */
void qinet_function_complex_series(acb_ptr series, const qinet_function *function, const acb_t z,
                                   slong length, slong precision);

#endif
