/* What a qinet_function holds. */
#ifndef QINET_FUNCTION_FUNCTION_H
#define QINET_FUNCTION_FUNCTION_H

#include "ref/function/builtins.h"
#include "ref/function/pool.h"
#include <qinet/activation.h>

/* No enclosure is tried at a higher precision. */
enum {
    QINET_MAX_PRECISION = 1 << 14
};

typedef struct {
    const qinet_function *function;
    unsigned order;
    const qinet_node *tree; /* past order 0: NULL for a callback, or if it is too large */
} qinet_derivative;

struct qinet_function {
    char *expression;
    qinet_builtin callback; /* a user's function is a call of this, at x */
    qinet_pool pool;
    size_t cost; /* that of the pool, without the derivatives */
    qinet_derivative derivatives[QINET_MAX_DERIVATIVE + 1];
};

#endif
