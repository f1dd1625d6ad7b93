/* A first look at a network, which finds its scale and overlooks no neuron, however sharp. */
#ifndef QINET_EVAL_PROBE_H
#define QINET_EVAL_PROBE_H

#include "src/support/double_double.h"
#include <qinet/control.h>
#include <qinet/network.h>

typedef struct {
    double *x;   /* ascending: some all along the interval, and some around each neuron's centre */
    qinet_dd *y; /* the derivative of the network there */
    size_t count;
    /* Of the derivative, and of the network itself: the largest size seen, or else the least of
     * which double-double resolves a small part of an ulp, given how the terms cancel. */
    double scale, network_scale;
} qinet_probes;

/* Whatever it returns, the probes are to be cleared. */
QINET_CHECKED qinet_status qinet_probes_take(qinet_probes *probes, const qinet_parameters *network,
                                             unsigned derivative, const qinet_control *control,
                                             qinet_error *error);

void qinet_probes_clear(qinet_probes *probes);

#endif
