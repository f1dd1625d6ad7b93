/* Ranges and series of elementary functions, in forms that stay tight on wide balls. */
#ifndef QINET_FUNCTION_ELEMENTARY_H
#define QINET_FUNCTION_ELEMENTARY_H

#include "ref/function/builtins.h"

/* Encloses g on x, or on its nonnegative part. Not finite unless g is defined on all of that. */
void qinet_range(arb_t y, void (*g)(arb_t y, const arb_t x, const void *context, slong precision),
                 const void *context, qinet_shape shape, bool nonnegative, const arb_t x,
                 slong precision);

/* The coefficient of s^k, which is zero past the end of the polynomial. */
arb_srcptr qinet_coefficient(const arb_poly_t series, slong k);

/* The series operations below give `length` terms, and no output may be an input. */

/* a / b, where the constant term of b excludes zero. */
void qinet_series_divide(arb_poly_t y, const arb_poly_t a, const arb_poly_t b, slong length,
                         slong precision);

/* The solution of y' = rate, or of y' = rate y if `relative`, that starts at `value`. */
void qinet_series_integrate(arb_poly_t y, const arb_t value, const arb_poly_t rate, bool relative,
                            slong length, slong precision);

/* u^p for a power node, with p enclosed. Returns how many terms are valid. */
slong qinet_power_series(arb_poly_t y, const qinet_node *power, const arb_poly_t u, const arb_t p,
                         slong length, slong precision);

void qinet_abs(arb_t y, const arb_t x, slong precision);
void qinet_cbrt(arb_t y, const arb_t x, slong precision);

/* These two continue the real function into each half-plane, left and right. */
void qinet_complex_abs(acb_t y, const acb_t z, slong precision);
void qinet_complex_cbrt(acb_t y, const acb_t z, slong precision);

qinet_builtin_series qinet_abs_series, qinet_sin_series, qinet_cos_series, qinet_sinh_series,
    qinet_cosh_series, qinet_tanh_series;

#endif
