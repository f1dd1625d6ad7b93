/* What the rest of libqinet knows of an activation, and its values in bulk. */
#ifndef QINET_ACTIVATION_ACTIVATION_H
#define QINET_ACTIVATION_ACTIVATION_H

#include "src/support/double_double.h"
#include <qinet/control.h>
#include <qinet/network.h>

/* The line constant + slope z. */
typedef struct {
    double constant, slope;
} qinet_asymptote;

typedef struct {
    const char *name;
    /* The derivative of this order is a bump: 0 for a bump, 1 for a step, 2 for a ramp. */
    unsigned order;
    /* The tail, and the kernel's Fourier transform, fall like exp(-c |z|^decay). */
    unsigned decay;
    /* The bump's integral. The bump divided by it is the quasi-interpolant's kernel K. */
    double mass;
    /* A lambda = slope * spacing at which aliasing and cancellation balance in fp64. */
    double bandwidth;
    /* The tail is the activation less its asymptote: `left` for z < 0, and `right` for z >= 0. */
    qinet_asymptote left, right;
    /* Where |z| >= reach, the tail is below 1e-31 and its first four derivatives below 1e-27. */
    double reach;
} qinet_activation_row;

const qinet_activation_row *qinet_activation_lookup(qinet_activation activation);

/* Sets value[i] = act(z[i]), and first[i] and second[i] to its derivatives. Any output may be
 * NULL, or z itself. With m = max(1, |act(z)|), values are within 2^-51 m and derivatives within
 * 2^-49. The last bit may depend on the instruction set. */
void qinet_activation_values(double *value, double *first, double *second,
                             qinet_activation activation, const double *z, size_t count);

/* The functions in double-double take any derivative up to QINET_MAX_DERIVATIVE, and return the
 * same bits on every machine. */

/* Sets value[i] to the derivative of act at z[i], within 1e-29 max(1, |value|). It may be z. */
void qinet_activation_values_dd(qinet_dd *value, qinet_activation activation, unsigned derivative,
                                const qinet_dd *z, size_t count);

/* The same for the tail. Away from its zeros and above 1e-270, the relative error is below 1e-28.
 */
void qinet_activation_tails_dd(qinet_dd *tail, qinet_activation activation, unsigned derivative,
                               const qinet_dd *z, size_t count);

/* Sets y[i] to the derivative of the network at x[i], within about 1e-28 of the sum of the sizes of
 * its terms. The points are finite, in any order, and may lie outside the interval. A neuron costs
 * one search, and one activation at each point within its reach, so pass all the points at once.
 * The control may be NULL. */
QINET_CHECKED qinet_status qinet_network_values_dd(qinet_dd *y, const qinet_parameters *network,
                                                   unsigned derivative, const double *x,
                                                   size_t count, const qinet_control *control,
                                                   qinet_error *error);

/* The same at the points x[i] + x_low[i], which are normalized double-doubles in ascending order.
 * x_low may be NULL. */
QINET_CHECKED qinet_status qinet_network_values_sorted_dd(
    qinet_dd *y, const qinet_parameters *network, unsigned derivative, const double *x,
    const double *x_low, size_t count, const qinet_control *control, qinet_error *error);

#endif
