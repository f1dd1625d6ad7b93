/* Networks in closed form, from samples of a derivative of the target on a uniform grid.
 * docs/construction.md has the formulas. */
#ifndef QINET_CONSTRUCT_H
#define QINET_CONSTRUCT_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <qinet/target.h>

QINET_BEGIN_DECLS

#define QINET_MAX_STENCIL ((size_t)1 << 13)
#define QINET_MAX_BANDWIDTH 16.0

/* A quasi-interpolant. On the interval [A, B] its nodes are the real numbers x_m = A + m h, where
 * h = (B - A) / N. Its kernel is kappa(t) = lambda K(lambda t), where K is the activation's r-th
 * derivative scaled to unit mass: r is 0 for a bump, 1 for a step and 2 for a ramp. */
typedef struct {
    qinet_activation activation;
    qinet_interval interval;
    size_t cells;     /* N */
    double bandwidth; /* lambda: the neurons' slope times h */
    size_t halo;      /* R: the kernels lie at m = -R .. N + R */
    size_t stencil;   /* K_c: the cardinal coefficients are cut off beyond |j| = K_c */
} qinet_scheme;

/* Says which parameter is out of range, and why. */
QINET_API QINET_CHECKED qinet_status qinet_scheme_check(const qinet_scheme *scheme,
                                                        qinet_error *error);

/* The order r of the derivative that is sampled. This and the next three take a valid scheme. */
QINET_API unsigned qinet_scheme_order(const qinet_scheme *scheme);

/* N + 2 R + 2 K_c + 1: the samples lie at m = -R - K_c .. N + R + K_c. */
QINET_API size_t qinet_scheme_sample_count(const qinet_scheme *scheme);

/* From the first sample to the last. */
QINET_API qinet_interval qinet_scheme_span(const qinet_scheme *scheme);

/* The double nearest the middle of the interval, where the network is made to meet the target. */
QINET_API double qinet_scheme_anchor(const qinet_scheme *scheme);

/* Numbers high[i] + low[i]. `low` may be NULL, for zeros. */
typedef struct {
    const double *high, *low;
    size_t count;
} qinet_extended;

/* The doubles nearest the nodes of the samples, and, unless low is NULL, what they lack. */
QINET_API QINET_CHECKED qinet_status qinet_scheme_nodes(double *x, double *low,
                                                        const qinet_scheme *scheme,
                                                        qinet_error *error);

/* The cardinal coefficients c_j / h for j = 0 .. K_c, which depend on the activation and lambda
 * alone. high[j] is within one ulp. Unless it is NULL, low[j] adds to that for a relative error
 * below 2^-100, down to where it underflows. */
QINET_API QINET_CHECKED qinet_status qinet_scheme_coefficients(double *high, double *low,
                                                               const qinet_scheme *scheme,
                                                               qinet_error *error);

/* The cardinal function y[i] = L(t[i]) = sum_j (c_j / h) kappa(t[i] - j), with t in cells. But for
 * the stencil's cut, it is 1 at t = 0 and 0 at every other integer. */
QINET_API QINET_CHECKED qinet_status qinet_scheme_cardinal(double *y, const qinet_scheme *scheme,
                                                           const double *t, size_t count,
                                                           qinet_error *error);

/* The two ways to make the infinite sum finite. They are different operators. */
typedef enum {
    QINET_CUT_SAMPLES, /* sum of g(x_k) L(t - k) over k = -R .. N + R: the paper's equation 7 */
    QINET_CUT_KERNELS  /* sum of u_m kappa(t - m) over m = -R .. N + R: its equation 8 */
} qinet_cut;

/* Quasi-interpolates any function g from its samples at qinet_scheme_nodes: y[i] is about g(x[i]).
 * QINET_CUT_SAMPLES does not use the first and the last K_c samples. */
QINET_API QINET_CHECKED qinet_status qinet_scheme_interpolate(double *y, const qinet_scheme *scheme,
                                                              qinet_cut cut, qinet_extended samples,
                                                              const double *x, size_t count,
                                                              qinet_error *error);

/* The network for f, from `samples` of f^(r) at qinet_scheme_nodes and the r values f, f', ... at
 * the anchor. It has N + 2 R + 1 neurons, and two more for the linear term if r is 2. */
QINET_API QINET_CHECKED qinet_status qinet_construct_from_samples(
    qinet_network **network, const qinet_scheme *scheme, qinet_extended samples,
    qinet_extended at_anchor, const qinet_control *control, qinet_error *error);

/* of[k] is the k-th derivative of f. Those up to order r are needed. That of order r + 1 is
 * optional: it corrects the samples at nodes that are not doubles. */
typedef struct {
    qinet_target of[4];
} qinet_derivatives;

/* The search for the cells ends here. */
#define QINET_MAX_CHOSEN_CELLS ((size_t)1 << 16)

/* Nor does it go on once the samples reach out by less than this part of the interval's length,
 * and the target is still undefined there. */
#define QINET_LEAST_CLEARANCE 0.02

/* For a halo or a stencil that is to be chosen. */
#define QINET_AUTOMATIC ((size_t)-1)

typedef struct {
    qinet_activation activation; /* default tanh */
    size_t cells;                /* default 0, to be chosen */
    double bandwidth;            /* default 0, to be chosen */
    size_t halo, stencil;        /* default QINET_AUTOMATIC */
    double tolerance;            /* absolute; default 0, for qinet_default_tolerance */
    size_t min_cells;            /* where a search for the cells starts; default 0, for a guess */
    qinet_control control;
} qinet_construct_options;

QINET_API void qinet_construct_defaults(qinet_construct_options *options);

/* Says which of the given parameters is out of range, and why. qinet_construct does so too. */
QINET_API QINET_CHECKED qinet_status qinet_construct_check(const qinet_construct_options *options,
                                                           qinet_interval interval,
                                                           qinet_error *error);

typedef struct {
    /* What was built. If the cells were chosen, its interval may reach past the network's by less
     * than a cell, so that every node, slope and bias is exact. */
    qinet_scheme scheme;
    double tolerance; /* as given, or the default */
    double estimate;  /* the largest error at some sample points: not a bound */
} qinet_construction;

/* Builds the network for f, which is sampled up to R + K_c cells outside the interval.
 *
 * Parameters left out are chosen from the tolerance. Chosen cells are refined until the estimate
 * meets it; if it never does, the status is QINET_ERROR_TOLERANCE, and the outputs hold the best
 * network found all the same. `construction` may be NULL. */
QINET_API QINET_CHECKED qinet_status qinet_construct(
    qinet_network **network, qinet_construction *construction, const qinet_derivatives *f,
    qinet_interval interval, const qinet_construct_options *options, qinet_error *error);

QINET_END_DECLS

#endif
