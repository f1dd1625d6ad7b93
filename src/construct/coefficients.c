/* The cardinal coefficients are the Fourier coefficients of 1 / D, where D is the Fourier series of
 * the kernel's samples: two cosine transforms, with reciprocals between them. Both cancel heavily,
 * so they run in MPFR. */
#include "src/construct/profile.h"
#include "src/construct/stencil.h"

#include <float.h>
#include <stdlib.h>

enum {
    WANTED_BITS = 108,
    /* An error below 2 to this power changes no double. */
    NEGLIGIBLE_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG - 4
};

typedef struct {
    size_t size;      /* n, a power of two */
    mpfr_ptr values;  /* n + 1 of them, which are transformed in place */
    mpfr_ptr cosines; /* 2 cos(pi k / n) for k <= n / 2 */
    mpfr_ptr scratch; /* 2 n + 64 of them, for every level of the recursion */
} workspace;

/* One block holds every number with its digits. The caller frees work->values. */
static bool workspace_init(workspace *work, size_t n, mpfr_prec_t precision) {
    size_t count = (n + 1) + (n / 2 + 1) + (2 * n + 64), bytes = mpfr_custom_get_size(precision);
    mpfr_ptr numbers = malloc(count * (sizeof *numbers + bytes));
    if (!numbers)
        return false;
    char *digits = (char *)(numbers + count);
    for (size_t i = 0; i < count; i++, digits += bytes) {
        mpfr_custom_init(digits, precision);
        mpfr_custom_init_set(numbers + i, MPFR_ZERO_KIND, 0, precision, digits);
    }
    *work = (workspace){n, numbers, numbers + (n + 1), numbers + (n + 1) + (n / 2 + 1)};

    mpfr_ptr c = work->cosines;
    mpfr_set_ui(c, 2, MPFR_RNDN);
    mpfr_const_pi(c + 1, MPFR_RNDN);
    mpfr_div_ui(c + 1, c + 1, n, MPFR_RNDN);
    mpfr_cos(c + 1, c + 1, MPFR_RNDN);
    mpfr_mul_2ui(c + 1, c + 1, 1, MPFR_RNDN);
    for (size_t k = 2; k <= n / 2; k++)
        mpfr_fms(c + k, c + 1, c + k - 1, c + k - 2, MPFR_RNDN);
    return true;
}

/* Replaces x_0 .. x_n by X_k = x_0 + (-1)^k x_n + 2 sum_{0<j<n} x_j cos(pi j k / n).
 *
 * The X_2k are the transform of x_j + x_n-j, and the X_2k+1 + X_2k-1 are the transform of
 * 2 cos(pi j / n) (x_j - x_n-j). */
static void cosine_transform(mpfr_ptr x, size_t n, mpfr_ptr scratch, const workspace *work) {
    if (n == 1) {
        mpfr_sub(scratch, x, x + 1, MPFR_RNDN);
        mpfr_add(x, x, x + 1, MPFR_RNDN);
        mpfr_swap(x + 1, scratch);
        return;
    }
    size_t half = n / 2, stride = work->size / n;
    mpfr_ptr even = scratch, odd = even + half + 1, rest = odd + half + 1;
    for (size_t j = 0; j <= half; j++) {
        mpfr_add(even + j, x + j, x + n - j, MPFR_RNDN);
        mpfr_sub(odd + j, x + j, x + n - j, MPFR_RNDN);
        mpfr_mul(odd + j, odd + j, work->cosines + j * stride, MPFR_RNDN);
    }
    cosine_transform(even, half, rest, work);
    cosine_transform(odd, half, rest, work);
    for (size_t k = 0; k <= half; k++)
        mpfr_swap(x + 2 * k, even + k);
    mpfr_div_2ui(x + 1, odd, 1, MPFR_RNDN);
    for (size_t k = 1; k < half; k++)
        mpfr_sub(x + 2 * k + 1, odd + k, x + 2 * k - 1, MPFR_RNDN);
}

/* A bound on the bits that a transform of size n loses: each level's running sum may lose as many
 * as its own size has, and the table of cosines twice those of n. */
static double transform_loss(size_t n) {
    double levels = log2((double)n);
    return levels * (levels + 5) / 2;
}

/* y = exp(-(a + b lambda) lambda). */
static void decay_over_a_cell(mpfr_t y, double a, double b, double lambda) {
    mpfr_set_d(y, b * lambda, MPFR_RNDN); /* b is 0 or a power of two */
    mpfr_add_d(y, y, a, MPFR_RNDN);
    mpfr_mul_d(y, y, -lambda, MPFR_RNDN);
    mpfr_exp(y, y, MPFR_RNDN);
}

/* Adds each kappa(j) that counts at this precision to its place in a period of 2 n. The ratio of
 * one exponential to the last changes by a constant factor. */
static void sample_kernel(const workspace *work, const qinet_scheme *scheme) {
    const qinet_profile *profile = qinet_profile_of(scheme->activation);
    size_t n = work->size;
    mpfr_ptr y = work->scratch, x = y + 1, e = y + 2, ratio = y + 3, factor = y + 4;
    mpfr_set_ui(e, 1, MPFR_RNDN);
    decay_over_a_cell(ratio, profile->linear, profile->quadratic, scheme->bandwidth);
    decay_over_a_cell(factor, 0, 2 * profile->quadratic, scheme->bandwidth);
    for (size_t j = 0;; j++) {
        mpfr_set_d(x, scheme->bandwidth, MPFR_RNDN);
        mpfr_mul_ui(x, x, j, MPFR_RNDN);
        mpfr_set(y, e, MPFR_RNDN);
        profile->value(y, x, y + 5);
        mpfr_mul(e, e, ratio, MPFR_RNDN);
        mpfr_mul(ratio, ratio, factor, MPFR_RNDN);
        mpfr_mul_d(y, y, scheme->bandwidth, MPFR_RNDN);
        if (!mpfr_zero_p(y) && mpfr_get_exp(y) < -mpfr_get_prec(y))
            return;
        if (j > 0 && j % n == 0) /* j and -j share a place */
            mpfr_mul_2ui(y, y, 1, MPFR_RNDN);
        size_t phase = j % (2 * n);
        mpfr_ptr place = work->values + (phase <= n ? phase : 2 * n - phase);
        mpfr_add(place, place, y, MPFR_RNDN);
    }
}

/* Sets the taps to the sums of b_(j + 2 n l) over l, and returns the least of their exponents. */
static mpfr_exp_t invert_symbol(qinet_stencil *stencil, const workspace *work) {
    size_t n = work->size;
    mpfr_ptr x = work->values;
    cosine_transform(x, n, work->scratch, work);
    for (size_t k = 0; k <= n; k++)
        mpfr_ui_div(x + k, 1, x + k, MPFR_RNDN);
    cosine_transform(x, n, work->scratch, work);

    mpfr_exp_t least = 0;
    for (size_t j = 0; j <= stencil->half_width; j++) {
        mpfr_div_ui(x + j, x + j, 2 * n, MPFR_RNDN);
        mpfr_exp_t exponent = mpfr_zero_p(x + j) ? NEGLIGIBLE_EXPONENT : mpfr_get_exp(x + j);
        least = exponent < least ? exponent : least;
        double high = mpfr_get_d(x + j, MPFR_RNDN);
        mpfr_sub_d(x + j, x + j, high, MPFR_RNDN);
        stencil->taps[j] = (qinet_dd){high, mpfr_get_d(x + j, MPFR_RNDN)};
    }
    return least;
}

/* The bits after the point that are needed if the smallest coefficient has this exponent. */
static double needed_bits(double least_exponent) {
    return -fmax(least_exponent - WANTED_BITS, NEGLIGIBLE_EXPONENT);
}

static qinet_status compute(qinet_stencil *stencil, const qinet_scheme *scheme,
                            qinet_error *error) {
    double last = (double)scheme->stencil;
    double bits_per_tap = qinet_profile_of(scheme->activation)->decay(scheme->bandwidth) / M_LN2;
    double cancelled = qinet_profile_lost_bits(scheme->activation, scheme->bandwidth);

    /* The nearest alias of b_j is b_(2 n - j). */
    size_t n = 2;
    while (2 * ((double)n - last) * bits_per_tap < WANTED_BITS + 8)
        n *= 2;

    /* An error in D is magnified by 1 / D^2. The decay is often faster than promised, and so the
     * precision is checked against the coefficients that come out. */
    double lost = 2 * cancelled + transform_loss(n);
    double wanted = needed_bits(fmin(cancelled - 1.125 * bits_per_tap * last - 8, 0));
    for (;;) {
        workspace work;
        if (!workspace_init(&work, n, (mpfr_prec_t)ceil(wanted + lost)))
            return QINET_OUT_OF_MEMORY(error);
        sample_kernel(&work, scheme);
        mpfr_exp_t least = invert_symbol(stencil, &work);
        free(work.values);
        if (needed_bits((double)least) <= wanted)
            return QINET_OK;
        wanted *= 2;
    }
}

qinet_status qinet_stencil_new(qinet_stencil **stencil, const qinet_scheme *scheme,
                               qinet_error *error) {
    qinet_stencil *made = malloc(sizeof *made + (scheme->stencil + 1) * sizeof *made->taps);
    if (!made)
        return QINET_OUT_OF_MEMORY(error);
    made->half_width = scheme->stencil;
    qinet_status status = compute(made, scheme, error);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* or a thread that ends would leak its pi */
    if (status == QINET_OK)
        *stencil = made;
    else
        free(made);
    return status;
}

qinet_status qinet_scheme_coefficients(double *high, double *low, const qinet_scheme *scheme,
                                       qinet_error *error) {
    qinet_stencil *stencil;
    QINET_TRY(qinet_scheme_check(scheme, error));
    QINET_TRY(qinet_stencil_new(&stencil, scheme, error));
    for (size_t j = 0; j <= scheme->stencil; j++) {
        high[j] = stencil->taps[j].high;
        if (low)
            low[j] = stencil->taps[j].low;
    }
    free(stencil);
    return QINET_OK;
}
