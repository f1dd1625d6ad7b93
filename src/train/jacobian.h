/* The derivatives of a network with respect to its parameters.
 *
 * A vector of parameters holds the slopes, the biases, the outer weights and then the constant:
 * 3 width + 1 numbers. Matrices are stored by columns, with one row for each point. */
#ifndef QINET_TRAIN_JACOBIAN_H
#define QINET_TRAIN_JACOBIAN_H

#include <qinet/network.h>

/* Column j of `values` is act(w_j x + b_j), and that of `first` is act' there. `values` is never
 * NULL, and `first` may be. The outer weights are not read. */
void qinet_features(double *values, double *first, const qinet_parameters *network, const double *x,
                    size_t count);

/* The count by (3 width + 1) matrix of the derivatives of net(x[i]). */
void qinet_jacobian(double *jacobian, const qinet_parameters *network, const double *x,
                    size_t count);

#endif
