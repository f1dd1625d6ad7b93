/* The theorem for a sum of sines, and for one of exponentials that grow slowly enough (T9). */
#include "ref/bound/estimate.h"

#include "ref/bound/modes.h"
#include "ref/support/ball.h"

enum {
    /* The circles that are tried for a power of x. The first has the least mass; each of the others
     * is half as wide, and so grows less over the halo. */
    CIRCLES = 6
};

/* Exponentials alone, in cells: lower <= |Re theta| <= upper and |Im theta| <= growth. */
typedef struct {
    double lower, upper, growth, mass;
} patch;

/* (T10): y^k is k! times an integral of exp(w y) / w^(k+1), here round |w| = share k. */
static patch spread_out(const qinet_mode *mode, double arm, double share,
                        const qinet_constants *c) {
    double circle = share * mode->degree, radius = quotient(circle, arm);
    double h = qinet_ball_upper(c->spacing);
    double slowest = rounded_down(qinet_ball_lower(mode->frequency) - radius);
    patch p = {.lower = rounded_down(slowest * qinet_ball_lower(c->spacing)),
               .upper = PRODUCT(SUM(qinet_ball_upper(mode->frequency), radius), h),
               .growth = PRODUCT(SUM(mode->growth, radius), h),
               .mass = PRODUCT(mode->mass, qinet_exp_upper(circle))};
    for (unsigned k = 1; k <= mode->degree; k++)
        p.mass = PRODUCT(p.mass, quotient(k, circle));
    return p;
}

static double fastest_growth(const qinet_modes *modes, double share, const qinet_constants *c) {
    double growth = 0;
    for (size_t i = 0; i < modes->count; i++)
        growth = fmax(growth, spread_out(&modes->modes[i], modes->arm, share, c).growth);
    return growth;
}

/* For a growth below sigma. */
static qinet_estimate estimate_modes(const qinet_modes *modes, double share,
                                     const qinet_constants *c) {
    qinet_estimate estimate = {0};
    qinet_cuts cuts = qinet_constants_cuts(c, fastest_growth(modes, share, c));
    for (size_t i = 0; i < modes->count; i++) {
        patch p = spread_out(&modes->modes[i], modes->arm, share, c);
        qinet_band band = qinet_constants_band(c, p.lower, p.upper, p.growth);
        double mass_r = PRODUCT(p.mass, power(SUM(p.upper, p.growth), c->order));
        qinet_estimate_add(&estimate, c, &cuts, &band, p.mass, mass_r);
        estimate.sample += mass_r;
        estimate.curve += mass_r * p.upper * p.upper;
    }
    qinet_estimate_total(&estimate);
    return estimate;
}

qinet_status qinet_estimate_sines(qinet_estimate *estimate, bool *recognised,
                                  const qinet_constants *constants, const qinet_function *function,
                                  qinet_error *error) {
    qinet_modes *modes;
    QINET_TRY(qinet_modes_read(&modes, function, constants->scheme->interval, error));
    *recognised = modes && fastest_growth(modes, 1, constants) == 0;
    if (*recognised)
        *estimate = estimate_modes(modes, 1, constants);
    qinet_modes_free(modes);
    return QINET_OK;
}

qinet_status qinet_estimate_exponentials(qinet_estimate *estimate, bool *improved,
                                         const qinet_constants *constants,
                                         const qinet_function *function, qinet_error *error) {
    qinet_modes *modes;
    QINET_TRY(qinet_modes_read(&modes, function, constants->scheme->interval, error));
    *improved = false;
    for (int i = 0; modes && i < CIRCLES; i++) {
        double share = ldexp(1, -i);
        if (fastest_growth(modes, share, constants) >= constants->named.sigma)
            continue;
        qinet_estimate other = estimate_modes(modes, share, constants);
        qinet_estimate_improve(estimate, &other, QINET_OF_CUT_SAMPLES);
        qinet_estimate_improve(estimate, &other, QINET_OF_CUT_KERNELS);
        *improved |= qinet_estimate_improve(estimate, &other, QINET_OF_NETWORK);
    }
    qinet_modes_free(modes);
    return QINET_OK;
}
