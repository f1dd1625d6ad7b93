/* The kernel kappa on the grid, in extended precision. */
#ifndef QINET_CONSTRUCT_OPERATORS_H
#define QINET_CONSTRUCT_OPERATORS_H

#include "src/support/double_double.h"
#include <qinet/construct.h>

/* Sets values[i] = kappa(t - (first + i)) for i < count, where `first` is a whole number. */
void qinet_scheme_kernel_values(qinet_dd *values, const qinet_scheme *scheme, qinet_dd t,
                                double first, size_t count);

#endif
