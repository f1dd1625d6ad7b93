/* Messages that say why a function was refused. They describe; they prove nothing. */
#ifndef QINET_FUNCTION_EXPLAIN_H
#define QINET_FUNCTION_EXPLAIN_H

#include <qinet/arb.h>
#include <qinet/function.h>

/* Each of these writes its message, and returns QINET_ERROR_DOMAIN. */

/* The derivative has no value at x, or is not continuous there. `inward` is 1 or -1 if x is the
 * lower or the upper end of the interval, and otherwise 0. */
qinet_status qinet_explain_point(const qinet_function *function, unsigned derivative, const arf_t x,
                                 int inward, qinet_error *error);

qinet_status qinet_explain_overflow(unsigned derivative, double x, qinet_error *error);

/* "the function", "the function's first derivative", ... */
const char *qinet_explain_subject(unsigned derivative);

#endif
