/* Fitting with the geometry fixed: f(x) is about sum_k w_k L((x - x_k) / h), where L is a cardinal
 * function and only the w_k are unknown. See docs/construction.md. */
#ifndef QINET_BASIS_H
#define QINET_BASIS_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>

QINET_BEGIN_DECLS

/* The design matrix is dense: this many functions, and this many entries, at most. */
#define QINET_MAX_BASIS_SIZE ((size_t)1 << 12)
#define QINET_MAX_BASIS_ENTRIES ((size_t)1 << 26)

typedef enum {
    QINET_BASIS_SECH2,
    QINET_BASIS_GAUSSIAN,
    QINET_BASIS_SINC /* sin(pi t) / (pi t), which is its own cardinal function at lambda = 1 */
} qinet_basis_kernel;

/* The N + 2 R + 1 functions at x_k = A + k (B - A) / N, for k = -R .. N + R. */
typedef struct {
    qinet_basis_kernel kernel;
    qinet_interval interval; /* [A, B] */
    size_t cells;            /* N */
    size_t halo;             /* R */
    double bandwidth;        /* lambda, or 0 for one that suits fp64 */
} qinet_basis;

typedef enum {
    QINET_BASIS_LEAST_SQUARES,   /* the least coefficients that fit best */
    QINET_BASIS_GRADIENT_DESCENT /* from zero, with Nesterov's momentum */
} qinet_basis_method;

typedef struct {
    qinet_basis_method method; /* default least squares */
    size_t steps;              /* of gradient descent, at most; default 10000 */
    qinet_control control;
} qinet_basis_options;

QINET_API void qinet_basis_defaults(qinet_basis_options *options);

/* Sets the N + 2 R + 1 coefficients that minimise the squared error at the samples, which lie in
 * the interval. Well inside it, w_k comes out near f(x_k). */
QINET_API QINET_CHECKED qinet_status qinet_basis_fit(double *coefficients, const qinet_basis *basis,
                                                     qinet_samples samples,
                                                     const qinet_basis_options *options,
                                                     qinet_error *error);

/* y[i] = sum_k w_k L((x[i] - x_k) / h). */
QINET_API QINET_CHECKED qinet_status qinet_basis_evaluate(double *y, const qinet_basis *basis,
                                                          const double *coefficients,
                                                          const double *x, size_t count,
                                                          qinet_error *error);

QINET_END_DECLS

#endif
