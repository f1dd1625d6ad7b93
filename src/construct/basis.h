/* The linear system of a fit in the cardinal basis. */
#ifndef QINET_CONSTRUCT_BASIS_H
#define QINET_CONSTRUCT_BASIS_H

#include <qinet/basis.h>

/* The number of functions of a valid basis. */
QINET_CHECKED qinet_status qinet_basis_size(size_t *size, const qinet_basis *basis,
                                            qinet_error *error);

/* Row i of the matrix, which is stored by rows, holds the functions at x[i]. */
QINET_CHECKED qinet_status qinet_basis_matrix(double *matrix, const qinet_basis *basis,
                                              const double *x, size_t count,
                                              const qinet_control *control, qinet_error *error);

#endif
