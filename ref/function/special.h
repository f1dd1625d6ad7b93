/* The special functions behind gamma, lgamma, besselj and airyai. */
#ifndef QINET_FUNCTION_SPECIAL_H
#define QINET_FUNCTION_SPECIAL_H

#include "ref/function/builtins.h"

/* log |gamma(x)|, as in C. */
void qinet_lgamma(arb_t y, const arb_t x, slong precision);

/* The Bessel-Clifford function C_n(z) is the sum of z^k / (k! gamma(n + k + 1)). It is entire,
 * C_n' = C_(n+1), and J_n(x) = (x/2)^n C_n(-x^2/4). */
void qinet_complex_clifford(acb_t y, const acb_t order, const acb_t z, slong precision);

void qinet_complex_airy(acb_t y, const acb_t z, slong precision);
void qinet_complex_airy_slope(acb_t y, const acb_t z, slong precision);

qinet_builtin_series qinet_polygamma_series, qinet_clifford_series, qinet_airy_series,
    qinet_airy_slope_series;

#endif
