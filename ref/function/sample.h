/* Values to a fixed accuracy, whatever precision that takes. */
#ifndef QINET_FUNCTION_SAMPLE_H
#define QINET_FUNCTION_SAMPLE_H

#include <qinet/arb.h>
#include <qinet/function.h>

/* Encloses a derivative at a point: to 90 bits, or with a radius below every double. A failure says
 * why there is no value. `inward` is 1 or -1 at the lower or upper end of an interval, or else 0.
 */
QINET_CHECKED qinet_status qinet_function_sample(arb_t value, const qinet_function *function,
                                                 unsigned derivative, const arf_t x, int inward,
                                                 qinet_error *error);

#endif
