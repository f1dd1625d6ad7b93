/* The a priori error theorem for quasi-interpolants and their networks, evaluated rigorously.
 * proofs/theorem.md states and proves it; docs/reference.md says how to read the figures. */
#ifndef QINET_BOUND_H
#define QINET_BOUND_H

#include <qinet/construct.h>
#include <qinet/function.h>

QINET_BEGIN_DECLS

typedef struct {
    /* A decimal such as "0.2", or NULL, the default. It replaces the scheme's bandwidth by its
     * nearest double, and every figure then holds for both that double and the exact decimal. */
    const char *lambda;
    /* If both are positive, it is assumed, and not proved, that the target's Fourier transform is
     * at most b_rho exp(-rho |omega|). Default 0: all is derived from the expression. An assumption
     * that the target's values refute is refused with QINET_ERROR_ARGUMENT. */
    double rho, b_rho;
    qinet_control control;
} qinet_bound_options;

QINET_API void qinet_bound_defaults(qinet_bound_options *options);

/* Where the knowledge of the target's spectrum comes from. */
typedef enum {
    QINET_SPECTRUM_TRIGONOMETRIC, /* it is a finite sum of sines */
    QINET_SPECTRUM_ANALYTIC,      /* it is proved analytic and bounded around the interval */
    QINET_SPECTRUM_ASSUMED,       /* rho and b_rho, on which every total then rests */
    QINET_SPECTRUM_EXPONENTIAL    /* it is made of exponentials, sines and powers of x */
} qinet_bound_source;

/* Upper bounds on the error over the interval, in exact arithmetic. */
typedef struct {
    double resolution; /* from frequencies above half of Nyquist's, and from localizing f */
    double aliasing;   /* from the images of the frequencies below that */
    double halo;       /* from the samples or kernels left out beyond R */
    double stencil;    /* from the coefficients left out beyond K_c */
    double total;
} qinet_bound_terms;

/* With b_j = c_j / h, t in cells, L the cardinal function and M the multiplier F / D. All but the
 * first two are upper bounds. */
typedef struct {
    double sigma, d0; /* the strip that was chosen, and a lower bound on |D| there */
    double c_c;       /* |c_j| <= c_c exp(-sigma |j|) */
    double c_q;       /* the norm of the uncut operator */
    double c_l;       /* |L(t)| <= c_l exp(-sigma |t|) */
    double c_alias;   /* 1 - M(theta) <= c_alias exp(-alias_exponent) for |theta| <= pi / 2 */
    double alias_exponent;
    double kernel_sum;      /* S: of |kappa(t - m)| over all m */
    double coefficient_sum; /* B: of |b_j| over all j */
    double stencil_sum;     /* T: of |b_j| over |j| > K_c */
    double halo_sum;        /* H: of |kappa(t - m)| over the kernels left out */
} qinet_bound_constants;

/* How far a stored network may be from the exact one, for the rounding term to hold. With e for
 * `relative`, gamma = lambda / h, and v_m the exact weight at the node x_m:
 *     |slope - gamma|      <= e gamma
 *     |bias + slope x_m|   <= e gamma max(|x_m|, |x_0|, |x_N|)
 *     |weight - v_m|       <= e |v_m| + weight_floor
 *     |net^(k) - f^(k)|    <= anchor[k] at the scheme's anchor, for k < r. */
typedef struct {
    double relative, weight_floor, anchor[2];
} qinet_bound_envelope;

/* Every figure is rounded to its safe side. An upper bound past the largest double is infinite. */
typedef struct {
    qinet_scheme scheme;
    qinet_bound_source spectrum;
    /* As assumed; or as proved for the localized target behind `network`; or else 0. */
    double rho, b_rho;
    qinet_bound_terms cut_samples; /* f less its quasi-interpolant, by the paper's equation 7 */
    qinet_bound_terms cut_kernels; /* the same by its equation 8, which a network implements */
    qinet_bound_terms network;     /* f less the network with exact weights */
    double rounding;               /* that network less any that lies within the envelope */
    double stored_total;           /* network.total + rounding */
    qinet_bound_constants constants;
    qinet_bound_envelope envelope;
} qinet_bound;

/* QINET_ERROR_DOMAIN, with the place, if the function is not analytic wherever it is sampled.
 * A function that is a callback needs rho and b_rho. */
QINET_API QINET_CHECKED qinet_status qinet_bound_compute(qinet_bound *bound,
                                                         const qinet_function *function,
                                                         const qinet_scheme *scheme,
                                                         const qinet_bound_options *options,
                                                         qinet_error *error);

/* Proves that the network lies within the envelope, so that stored_total bounds its error; or
 * returns QINET_ERROR_TOLERANCE and names a number that does not. The neurons are in the order of
 * their nodes. For a ramp, any may be mirrored, and (w, b, v) and (-w, -b, -v) follow them. */
QINET_API QINET_CHECKED qinet_status qinet_bound_check(const qinet_bound *bound,
                                                       const qinet_function *function,
                                                       const qinet_network *network,
                                                       const qinet_control *control,
                                                       qinet_error *error);

QINET_END_DECLS

#endif
