/* A function of your own, written with Arb's power series, to be fitted and proved against.
 *
 * This header needs Arb's, so qinet_ref.h leaves it out.
 */
#ifndef QINET_SERIES_H
#define QINET_SERIES_H

#include <qinet/arb.h>
#include <qinet/function.h>

QINET_BEGIN_DECLS

/* Sets y to the power series of f(x), to `length` terms, where x is a series a + b s. Arb's own
 * series functions have this form: for the sine, call arb_poly_sin_series(y, x, length, precision).
 *
 * The ball a may be wide, and each term must hold for every point in it. A finite term k promises
 * that f has k continuous derivatives on that ball; where it may not, make the term indeterminate.
 * Certificates are only as true as these promises. Several threads may call at once. */
typedef void qinet_series_callback(arb_poly_t y, const arb_poly_t x, slong length, slong precision,
                                   void *context);

/* The context must live as long as the function. */
QINET_API QINET_CHECKED qinet_status qinet_function_from_series(qinet_function **function,
                                                                qinet_series_callback *callback,
                                                                void *context, qinet_error *error);

QINET_END_DECLS

#endif
