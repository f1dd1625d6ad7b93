/* Values to a fixed accuracy, whatever precision that takes. */
#ifndef QINET_FUNCTION_SAMPLE_H
#define QINET_FUNCTION_SAMPLE_H

#include <qinet/arb.h>
#include <qinet/function.h>
#include <stdbool.h>

/* Encloses a derivative at a point: to 90 bits, or with a radius below every double. Returns false,
 * with a ball that is wider or not finite, if no precision achieves that. */
bool qinet_function_sample(arb_t value, const qinet_function *function, unsigned derivative,
                           const arf_t x);

/* The same, but a failure says why. `inward` is 1 or -1 at the lower or upper end of an interval,
 * and otherwise 0. */
QINET_CHECKED qinet_status qinet_function_require(arb_t value, const qinet_function *function,
                                                  unsigned derivative, const arf_t x, int inward,
                                                  qinet_error *error);

#endif
