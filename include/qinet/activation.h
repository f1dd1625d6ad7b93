/* The activation functions. */
#ifndef QINET_ACTIVATION_H
#define QINET_ACTIVATION_H

#include <qinet/status.h>

QINET_BEGIN_DECLS

typedef enum {
    QINET_TANH,     /* tanh z */
    QINET_SIGMOID,  /* 1 / (1 + exp(-z)) */
    QINET_GELU,     /* z (1 + erf(z / sqrt 2)) / 2, not its tanh approximation */
    QINET_SILU,     /* z / (1 + exp(-z)) */
    QINET_GAUSSIAN, /* exp(-z^2 / 2) */
    QINET_SECH2,    /* 1 / cosh(z)^2 */
    QINET_ACTIVATION_COUNT
} qinet_activation;

/* The highest derivative of a network that can be evaluated or certified. */
#define QINET_MAX_DERIVATIVE 4

/* "tanh", "sigmoid", "gelu", "silu", "gaussian" or "sech2"; NULL for no activation. */
QINET_API const char *qinet_activation_name(qinet_activation activation);

/* The inverse of qinet_activation_name, in any letter case. */
QINET_API QINET_CHECKED qinet_status qinet_activation_parse(qinet_activation *activation,
                                                            const char *name, qinet_error *error);

QINET_END_DECLS

#endif
