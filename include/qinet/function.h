/* A function of x that can be enclosed, and so proved against. */
#ifndef QINET_FUNCTION_H
#define QINET_FUNCTION_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>

QINET_BEGIN_DECLS

/* Immutable. Made from an expression, or from a Taylor-series callback (qinet/series.h). */
typedef struct qinet_function qinet_function;

/* Reads an expression such as "sin(2*pi*x)". Decimal constants are exact. A syntax error names
 * its column. */
QINET_API QINET_CHECKED qinet_status qinet_function_parse(qinet_function **function,
                                                          const char *expression,
                                                          qinet_error *error);

QINET_API void qinet_function_free(qinet_function *function);

/* The text that it was read from, or NULL for a callback. */
QINET_API const char *qinet_function_expression(const qinet_function *function);

/* The function, or its derivative of an order up to QINET_MAX_DERIVATIVE, as a target for
 * libqinet, with low-order corrections. It lives as long as the function. */
QINET_API qinet_target qinet_function_target(const qinet_function *function, unsigned derivative);

/* Proves the function continuous on the interval, which sampling it cannot. QINET_ERROR_DOMAIN
 * names a pole, a jump or an undefined stretch, and QINET_ERROR_UNDECIDED where the work ran out.
 * `control` may be NULL. */
QINET_API QINET_CHECKED qinet_status qinet_function_check(const qinet_function *function,
                                                          qinet_interval interval,
                                                          const qinet_control *control,
                                                          qinet_error *error);

typedef enum {
    QINET_ROUND_NEAREST,
    QINET_ROUND_DOWN,
    QINET_ROUND_UP
} qinet_rounding;

/* The value of an expression without x, such as "2*pi", rounded to a finite double. */
QINET_API QINET_CHECKED qinet_status qinet_constant_parse(double *value, const char *expression,
                                                          qinet_rounding rounding,
                                                          qinet_error *error);

QINET_END_DECLS

#endif
