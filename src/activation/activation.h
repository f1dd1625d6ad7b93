/* What the rest of libqinet knows of an activation, and its values in bulk. */
#ifndef QINET_ACTIVATION_ACTIVATION_H
#define QINET_ACTIVATION_ACTIVATION_H

#include "src/support/double_double.h"
#include <qinet/network.h>

typedef struct {
    const char *name;
    /* The derivative of this order is a bump: 0 for a bump, 1 for a step, 2 for a ramp. */
    unsigned order;
    /* The bump's integral. The bump divided by it is the quasi-interpolant's kernel K. */
    double mass;
    /* A lambda = slope * spacing at which aliasing and cancellation balance in fp64. */
    double bandwidth;
} qinet_activation_row;

const qinet_activation_row *qinet_activation_lookup(qinet_activation activation);

#endif
