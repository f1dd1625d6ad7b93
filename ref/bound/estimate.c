#include "ref/bound/estimate.h"

#include "ref/support/ball.h"
#include <stdlib.h>

/* A band is at most this wide, and at most this share of its frequency. */
static const double BAND_WIDTH = M_PI / 256, BAND_SHARE = 0.125;

static void raise_by(double *bound, double term) {
    *bound = SUM(*bound, term);
}

void qinet_estimate_add(qinet_estimate *estimate, const qinet_constants *constants,
                        const qinet_cuts *cuts, const qinet_band *band, double mass,
                        double mass_r) {
    double nearest_image = rounded_down(2 * PI_BELOW - band->upper);
    double integrals = SUM(qinet_constants_integral(constants, band->lower),
                           qinet_constants_integral(constants, nearest_image));
    const struct {
        double mass, leak, halo, stencil;
    } factors[QINET_SUBJECTS] = {
        [QINET_OF_CUT_SAMPLES] = {mass, 2 * band->leak, cuts->sample_halo, cuts->stencil},
        [QINET_OF_CUT_KERNELS] = {mass, 2 * band->leak, PRODUCT(cuts->kernel_halo, band->gain),
                                  cuts->stencil},
        [QINET_OF_NETWORK] = {mass_r, PRODUCT(integrals, band->leak),
                              PRODUCT(cuts->network_halo, band->gain),
                              PRODUCT(qinet_constants_integral(constants, 0), cuts->stencil)}};
    for (int i = 0; i < QINET_SUBJECTS; i++) {
        qinet_bound_terms *terms = &estimate->terms[i];
        raise_by(band->lower < M_PI / 2 ? &terms->aliasing : &terms->resolution,
                 PRODUCT(factors[i].mass, factors[i].leak));
        raise_by(&terms->halo, PRODUCT(factors[i].mass, factors[i].halo));
        raise_by(&terms->stencil, PRODUCT(factors[i].mass, factors[i].stencil));
    }
    raise_by(&estimate->coefficient,
             PRODUCT(mass_r, cuts->outermost, SUM(band->gain, cuts->stencil_sum)));
    raise_by(&estimate->size, mass);
    raise_by(&estimate->size_r, mass_r);
}

void qinet_estimate_total(qinet_estimate *estimate) {
    for (qinet_bound_terms *t = estimate->terms; t < estimate->terms + QINET_SUBJECTS; t++)
        t->total = SUM(t->resolution, t->aliasing, t->halo, t->stencil);
}

bool qinet_estimate_improve(qinet_estimate *best, const qinet_estimate *other, int subject) {
    best->coefficient = fmin(best->coefficient, other->coefficient);
    if (!(other->terms[subject].total < best->terms[subject].total))
        return false;
    best->terms[subject] = other->terms[subject];
    if (subject == QINET_OF_NETWORK) {
        best->rho = other->rho;
        best->b_rho = other->b_rho;
    }
    return true;
}

static double next_frequency(double theta, double length) {
    if (theta >= M_PI)
        return INFINITY;
    return theta + fmin(BAND_WIDTH, BAND_SHARE * fmax(theta, 1 / length));
}

qinet_status qinet_bands_make(qinet_bands *bands, const qinet_constants *constants, double length,
                              qinet_error *error) {
    double theta = next_frequency(0, length);
    for (bands->count = 1; isfinite(theta); bands->count++)
        theta = next_frequency(theta, length);
    bands->bands = malloc(bands->count * sizeof *bands->bands);
    if (!bands->bands)
        return QINET_OUT_OF_MEMORY(error);
    theta = 0;
    for (size_t i = 0; i < bands->count; i++) {
        bands->bands[i] = qinet_constants_band(constants, theta, next_frequency(theta, length), 0);
        theta = bands->bands[i].upper;
    }
    return QINET_OK;
}

/* The integral of theta^r exp(-height (theta - lower)) over the band, or else beyond its start. */
static double band_moment(const qinet_band *band, double height, unsigned r) {
    double reach = quotient(1, height);
    return fmin(PRODUCT(rounded_up(band->upper - band->lower), power(band->upper, r)),
                PRODUCT(reach, power(SUM(band->lower, PRODUCT(r, reach)), r)));
}

/* The claim that gives the band the least mass. Any would do, so this need not be exact. */
static const qinet_decay *best_claim(const qinet_band *band, const qinet_decay *claims,
                                     const double *logarithms, size_t count) {
    size_t best = count - 1;
    for (size_t i = 0; i < count; i++)
        if ((claims[i].height > 0 || isfinite(band->upper)) &&
            logarithms[i] - claims[i].height * band->lower <
                logarithms[best] - claims[best].height * band->lower)
            best = i;
    return &claims[best];
}

void qinet_estimate_add_density(qinet_estimate *estimate, const qinet_constants *constants,
                                const qinet_bands *bands, const qinet_decay *claims, size_t count) {
    double logarithms[QINET_MAX_CLAIMS];
    for (size_t i = 0; i < count; i++)
        logarithms[i] = log(claims[i].size);
    for (const qinet_band *band = bands->bands; band < bands->bands + bands->count; band++) {
        const qinet_decay *claim = best_claim(band, claims, logarithms, count);
        /* Both signs of theta, over the 2 pi of the inverse transform. */
        double density =
            quotient(PRODUCT(claim->size, decay(claim->height, band->lower)), PI_BELOW);
        qinet_estimate_add(estimate, constants, &constants->cuts, band,
                           PRODUCT(density, band_moment(band, claim->height, 0)),
                           PRODUCT(density, band_moment(band, claim->height, constants->order)));
    }
}
