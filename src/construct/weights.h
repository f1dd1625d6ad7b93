/* From samples to a network: equations 11 to 13 of the paper. */
#ifndef QINET_CONSTRUCT_WEIGHTS_H
#define QINET_CONSTRUCT_WEIGHTS_H

#include "src/construct/stencil.h"

/* What a network is made from. */
typedef struct {
    qinet_dd *samples;     /* of f^(r) at the scheme's nodes */
    qinet_dd at_anchor[2]; /* f and f', as far as r needs them */
} qinet_construct_data;

/* Builds the network of a valid scheme, on `interval`. It overwrites the samples. */
QINET_CHECKED qinet_status
qinet_construct_network(qinet_network **network, const qinet_scheme *scheme,
                        const qinet_stencil *stencil, const qinet_construct_data *data,
                        qinet_interval interval, const qinet_control *control, qinet_error *error);

#endif
