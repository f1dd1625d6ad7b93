/* The theorem's terms, as they are gathered from the spectrum of a target. */
#ifndef QINET_BOUND_ESTIMATE_H
#define QINET_BOUND_ESTIMATE_H

#include "ref/bound/constants.h"

enum {
    QINET_OF_CUT_SAMPLES,
    QINET_OF_CUT_KERNELS,
    QINET_OF_NETWORK,
    QINET_SUBJECTS
};

typedef struct {
    qinet_bound_terms terms[QINET_SUBJECTS];
    double coefficient;   /* bounds |u_m|, for the samples of f^(r) */
    double size, size_r;  /* bound the function behind the spectrum, and its r-th derivative */
    double sample, curve; /* estimate |f^(r)| and |f^(r+2)| where their samples bear on a weight */
    double rho, b_rho;    /* as in qinet_bound, but in cells */
} qinet_estimate;

/* (T5), (T6), (T9): adds a band that holds `mass` of f's spectrum and `mass_r` of f^(r)'s. */
void qinet_estimate_add(qinet_estimate *estimate, const qinet_constants *constants,
                        const qinet_cuts *cuts, const qinet_band *band, double mass, double mass_r);

void qinet_estimate_total(qinet_estimate *estimate);

/* Of two totalled estimates for one target, keeps the better for this subject, and the better bound
 * on the coefficients. Returns whether the other's terms were taken. */
bool qinet_estimate_improve(qinet_estimate *best, const qinet_estimate *other, int subject);

/* Bands that cover all frequencies. */
typedef struct {
    qinet_band *bands;
    size_t count;
} qinet_bands;

/* Narrow enough for the spectrum of a function that varies over up to `length` cells. The caller
 * frees bands->bands. */
qinet_status qinet_bands_make(qinet_bands *bands, const qinet_constants *constants, double length,
                              qinet_error *error);

/* The claim that a transform is at most size exp(-height |theta|). */
typedef struct {
    double height, size;
} qinet_decay;

enum {
    QINET_MAX_CLAIMS = 64
};

/* Adds a spectrum of which all these claims hold. The last has a positive height. */
void qinet_estimate_add_density(qinet_estimate *estimate, const qinet_constants *constants,
                                const qinet_bands *bands, const qinet_decay *claims, size_t count);

/* The sources of a spectrum. The first three start from an estimate of zeros, and total it. */

/* Leaves the estimate as it is, and `recognised` false, unless the function is a sum of sines. */
qinet_status qinet_estimate_sines(qinet_estimate *estimate, bool *recognised,
                                  const qinet_constants *constants, const qinet_function *function,
                                  qinet_error *error);

qinet_status qinet_estimate_analytic(qinet_estimate *estimate, const qinet_constants *constants,
                                     const qinet_function *function, qinet_error *error);

/* Refuses an assumption that the function visibly breaks. */
qinet_status qinet_estimate_assumed(qinet_estimate *estimate, const qinet_constants *constants,
                                    const qinet_function *function, double rho, double b_rho,
                                    qinet_error *error);

/* Improves an estimate if the function is made of exponentials, sines and powers of x. `improved`
 * is whether the network's terms gained. */
qinet_status qinet_estimate_exponentials(qinet_estimate *estimate, bool *improved,
                                         const qinet_constants *constants,
                                         const qinet_function *function, qinet_error *error);

/* (T8): sets the envelope, the rounding term and the stored total. */
qinet_status qinet_bound_rounding(qinet_bound *bound, const qinet_estimate *estimate,
                                  const qinet_constants *constants, const qinet_function *function,
                                  qinet_error *error);

#endif
