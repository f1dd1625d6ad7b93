/* The cardinal function and the two finite operators. Each is a sum of kernels whose coefficients
 * may be huge and alternate in sign, so the sum is formed in double-double. */
#include "src/construct/operators.h"

#include "src/construct/profile.h"
#include "src/construct/scheme.h"
#include "src/construct/stencil.h"
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 128
};

/* 2^exponent times the sum over i < count of coefficients[i] kappa(t - (first + i)). */
typedef struct {
    const qinet_dd *coefficients;
    double first;
    size_t count;
    int exponent;
} kernel_sum;

void qinet_scheme_kernel_values(qinet_dd *values, const qinet_scheme *scheme, qinet_dd t,
                                double first, size_t count) {
    qinet_dd bandwidth = {scheme->bandwidth, 0};
    qinet_dd factor = qinet_profile_factor(scheme->activation, scheme->bandwidth);
    for (size_t i = 0; i < count; i++)
        values[i] = qinet_dd_mul(bandwidth, qinet_dd_add(t, (qinet_dd){-(first + (double)i), 0}));
    qinet_activation_values_dd(values, scheme->activation, qinet_scheme_order(scheme), values,
                               count);
    for (size_t i = 0; i < count; i++)
        values[i] = qinet_dd_mul(values[i], factor);
}

static double sum_at(const kernel_sum *sum, const qinet_scheme *scheme, qinet_dd t) {
    double reach = qinet_activation_lookup(scheme->activation)->reach / scheme->bandwidth;
    double nearest = t.high - sum->first, count = (double)sum->count;
    size_t begin = (size_t)fmin(fmax(floor(nearest - reach), 0), count);
    size_t end = (size_t)fmin(fmax(ceil(nearest + reach), 0), count);
    qinet_dd total = {0, 0}, values[BLOCK];
    for (; begin < end; begin += BLOCK) {
        size_t length = end - begin < BLOCK ? end - begin : BLOCK;
        qinet_scheme_kernel_values(values, scheme, t, sum->first + (double)begin, length);
        for (size_t i = 0; i < length; i++)
            total = qinet_dd_add(total, qinet_dd_mul(sum->coefficients[begin + i], values[i]));
    }
    return ldexp(total.high, sum->exponent);
}

qinet_status qinet_scheme_cardinal(double *y, const qinet_scheme *scheme, const double *t,
                                   size_t count, qinet_error *error) {
    qinet_stencil *stencil;
    QINET_TRY(qinet_scheme_check(scheme, error));
    QINET_TRY(qinet_check_finite("point", t, count, error));
    QINET_TRY(qinet_stencil_new(&stencil, scheme, error));
    size_t half = scheme->stencil;
    qinet_dd *taps = malloc((2 * half + 1) * sizeof *taps);
    if (taps) {
        for (size_t j = 0; j <= half; j++)
            taps[half + j] = taps[half - j] = stencil->taps[j];
        kernel_sum sum = {taps, -(double)half, 2 * half + 1, 0};
        for (size_t i = 0; i < count; i++)
            y[i] = sum_at(&sum, scheme, (qinet_dd){t[i], 0});
    }
    qinet_status status = taps ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    free(taps);
    free(stencil);
    return status;
}

/* Equation 7 is equation 8 for samples that vanish past the halo, with K_c more kernels at each
 * end. So `g` has that many more entries, `margin`, and arrives as zeros. */
static qinet_status convolve_samples(kernel_sum *sum, qinet_dd *u, qinet_dd *g, size_t margin,
                                     const qinet_scheme *scheme, qinet_extended samples,
                                     qinet_error *error) {
    size_t count = qinet_scheme_sample_count(scheme);
    qinet_stencil *stencil;
    QINET_TRY(qinet_extended_read(g + margin, samples, count, "samples", error));
    memset(g + margin, 0, margin * sizeof *g);
    memset(g + count, 0, margin * sizeof *g);
    *sum = (kernel_sum){.coefficients = u,
                        .first = -(double)(scheme->halo + margin),
                        .count = qinet_scheme_kernel_count(scheme) + 2 * margin,
                        .exponent = qinet_extended_normalize(g + margin, count)};
    QINET_TRY(qinet_stencil_new(&stencil, scheme, error));
    qinet_stencil_apply(u, stencil, g, sum->count);
    free(stencil);
    return QINET_OK;
}

qinet_status qinet_scheme_interpolate(double *y, const qinet_scheme *scheme, qinet_cut cut,
                                      qinet_extended samples, const double *x, size_t count,
                                      qinet_error *error) {
    QINET_TRY(qinet_scheme_check(scheme, error));
    QINET_TRY(qinet_check_finite("point", x, count, error));
    if (cut != QINET_CUT_SAMPLES && cut != QINET_CUT_KERNELS)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no cut number %d", (int)cut);
    size_t margin = cut == QINET_CUT_SAMPLES ? scheme->stencil : 0;
    size_t length = qinet_scheme_sample_count(scheme) + 2 * margin;
    qinet_dd *g = calloc(2 * length, sizeof *g);
    if (!g)
        return QINET_OUT_OF_MEMORY(error);
    kernel_sum sum;
    qinet_status status = convolve_samples(&sum, g + length, g, margin, scheme, samples, error);
    for (size_t i = 0; i < count && status == QINET_OK; i++)
        y[i] = sum_at(&sum, scheme, qinet_scheme_place(scheme, x[i]));
    free(g);
    return status;
}
