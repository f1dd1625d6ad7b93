/* What the tests of functions share. */
#ifndef QINET_TESTS_FUNCTION_HELPERS_H
#define QINET_TESTS_FUNCTION_HELPERS_H

#include "tests/support/check.h"
#include <qinet/function.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline qinet_function *parsed(const char *text) {
    qinet_function *function;
    ASSERT_OK(qinet_function_parse(&function, text, &error));
    return function;
}

static inline double constant(const char *text) {
    double value;
    ASSERT_OK(qinet_constant_parse(&value, text, QINET_ROUND_NEAREST, &error));
    return value;
}

/* A derivative at one point, through the target. */
static inline qinet_status sample_text(double *y, const char *text, unsigned derivative, double x,
                                       qinet_error *error) {
    qinet_function *function = parsed(text);
    double low;
    qinet_status status =
        qinet_target_sample(y, &low, qinet_function_target(function, derivative), &x, 1, error);
    qinet_function_free(function);
    return status;
}

#endif
