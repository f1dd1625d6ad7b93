#include "src/eval/patch.h"

#include <string.h>

enum {
    /* The series has converged if it can be cut this many terms short. */
    SPARE_TERMS = 3,
    /* A piece is economized from this many Taylor terms; the rest are negligible. */
    TAYLOR_TERMS = 12,
    /* The spacing is tried at this many steps along the span. */
    SPACING_STEPS = 12
};

/* The margin on each side, as a share of the span. No piece is longer. */
#define MARGIN 0.0625

/* T_k(2 t) / 2^(2k - 1) = t^k + economizers[k - 8][0] t^(k - 2) + economizers[k - 8][1] t^(k - 4)
 * + ... is the monic polynomial that is least on [-1/2, 1/2], where its size is 2^(1 - 2k). */
static const double economizers[TAYLOR_TERMS - QINET_PIECE_TERMS][TAYLOR_TERMS / 2] = {
    {-8 / 0x1p4, 20 / 0x1p8, -16 / 0x1p12, 2 / 0x1p16},
    {-9 / 0x1p4, 27 / 0x1p8, -30 / 0x1p12, 9 / 0x1p16},
    {-10 / 0x1p4, 35 / 0x1p8, -50 / 0x1p12, 25 / 0x1p16, -2 / 0x1p20},
    {-11 / 0x1p4, 44 / 0x1p8, -77 / 0x1p12, 55 / 0x1p16, -11 / 0x1p20}};

/* a b for b a power of two of either sign. */
static qinet_dd scaled(qinet_dd a, double b) {
    return (qinet_dd){a.high * b, a.low * b};
}

static qinet_dd shifted(qinet_dd a, int exponent) {
    return (qinet_dd){ldexp(a.high, exponent), ldexp(a.low, exponent)};
}

void qinet_chebyshev_init(qinet_chebyshev *chebyshev) {
    _Static_assert(QINET_PATCH_DEGREE == 32, "the first cosine is that of pi / 32");
    qinet_dd *cosines = chebyshev->cosines;
    cosines[0] = (qinet_dd){1, 0};
    cosines[1] = (qinet_dd){0x1.fd88da3d12526p-1, -0x1.87df6378811c7p-55};
    for (int k = 2; k < QINET_PATCH_DEGREE / 2; k++)
        cosines[k] = qinet_dd_add(qinet_dd_mul(scaled(cosines[1], 2), cosines[k - 1]),
                                  qinet_dd_neg(cosines[k - 2]));
    cosines[QINET_PATCH_DEGREE / 2] = (qinet_dd){0, 0};
    for (int k = QINET_PATCH_DEGREE / 2 + 1; k <= QINET_PATCH_DEGREE; k++)
        cosines[k] = qinet_dd_neg(cosines[QINET_PATCH_DEGREE - k]);
    for (int k = QINET_PATCH_DEGREE + 1; k < 2 * QINET_PATCH_DEGREE; k++)
        cosines[k] = cosines[2 * QINET_PATCH_DEGREE - k];
}

qinet_patch qinet_patch_over(qinet_interval span, qinet_interval whole) {
    double margin = MARGIN * (span.upper - span.lower);
    double lower = fmax(span.lower - margin, whole.lower),
           upper = fmin(span.upper + margin, whole.upper);
    double centre = lower + (upper - lower) / 2;
    return (qinet_patch){
        .span = span, .centre = centre, .radius = fmax(upper - centre, centre - lower)};
}

qinet_dd qinet_patch_node(const qinet_patch *patch, const qinet_chebyshev *chebyshev, int node) {
    qinet_dd offset = qinet_dd_mul(chebyshev->cosines[node], (qinet_dd){-patch->radius, 0});
    return qinet_dd_add((qinet_dd){patch->centre, 0}, offset);
}

/* Coefficient k of the Chebyshev series through the values, by a cosine transform. */
static qinet_dd chebyshev_coefficient(const qinet_chebyshev *chebyshev, const qinet_dd *values,
                                      int k) {
    const int n = QINET_PATCH_DEGREE;
    qinet_dd sum = {0, 0};
    /* Nodes j and n - j have the same cosine but for its sign, so they are taken together. */
    for (int j = 0; j <= n / 2; j++) {
        qinet_dd pair = qinet_dd_add(values[n - j], scaled(values[j], k % 2 ? -1 : 1));
        qinet_dd term = qinet_dd_mul(pair, chebyshev->cosines[j * k % (2 * n)]);
        sum = qinet_dd_add(sum, scaled(term, j == 0 || j == n / 2 ? 0.5 : 1));
    }
    return scaled(sum, (k == 0 || k == n ? 1.0 : 2.0) / n);
}

/* The coefficients of T_k are integers below 2^53, so they are exact. */
static void to_powers(qinet_dd *terms, const qinet_dd *series, int length) {
    double current[QINET_PATCH_NODES + 1] = {1}, previous[QINET_PATCH_NODES + 1] = {0, 1};
    memset(terms, 0, length * sizeof *terms);
    for (int k = 0; k < length; k++) {
        for (int j = k % 2; j <= k; j += 2)
            terms[j] = qinet_dd_add(terms[j], qinet_dd_mul(series[k], (qinet_dd){current[j], 0}));
        for (int j = k + 1; j >= 0; j--) {
            double next = (j ? 2 * current[j - 1] : 0) - previous[j];
            previous[j] = current[j];
            current[j] = next;
        }
    }
}

bool qinet_patch_interpolate(qinet_patch *patch, const qinet_chebyshev *chebyshev,
                             const qinet_dd *values, double tolerance) {
    /* Working at unit scale keeps clear of overflow and underflow. */
    double largest = tolerance;
    for (int j = 0; j < QINET_PATCH_NODES; j++) {
        if (!isfinite(values[j].high))
            return false;
        largest = fmax(largest, fabs(values[j].high));
    }
    patch->exponent = ilogb(largest);
    qinet_dd unit[QINET_PATCH_NODES], series[QINET_PATCH_NODES];
    for (int j = 0; j < QINET_PATCH_NODES; j++)
        unit[j] = shifted(values[j], -patch->exponent);

    double allowance = ldexp(tolerance, -patch->exponent);
    int length = QINET_PATCH_NODES;
    for (int k = QINET_PATCH_DEGREE; k >= 0; k--) {
        series[k] = chebyshev_coefficient(chebyshev, unit, k);
        allowance -= fabs(series[k].high);
        if (allowance >= 0 && k > 0)
            length = k;
        else if (length > QINET_PATCH_NODES - SPARE_TERMS)
            return false;
    }
    to_powers(patch->terms, series, length);
    patch->length = length;
    return true;
}

/* (x - centre) / radius. */
static qinet_dd local_variable(const qinet_patch *patch, double x) {
    return qinet_dd_div(qinet_dd_sum(x, -patch->centre), (qinet_dd){patch->radius, 0});
}

/* The first `count` Taylor coefficients at s, by Horner's rule. */
static void expand(qinet_dd *taylor, int count, const qinet_patch *patch, qinet_dd s) {
    memset(taylor, 0, count * sizeof *taylor);
    for (int j = patch->length - 1; j >= 0; j--) {
        for (int k = count < patch->length - j ? count - 1 : patch->length - j - 1; k > 0; k--)
            taylor[k] = qinet_dd_add(qinet_dd_mul(taylor[k], s), taylor[k - 1]);
        taylor[0] = qinet_dd_add(qinet_dd_mul(taylor[0], s), patch->terms[j]);
    }
}

double qinet_patch_misfit(const qinet_patch *patch, double x, qinet_dd value) {
    qinet_dd drawn;
    expand(&drawn, 1, patch, local_variable(patch, x));
    return fabs(qinet_dd_add(shifted(drawn, patch->exponent), qinet_dd_neg(value)).high);
}

/* Turns Taylor coefficients in s into the terms of a piece on which s = ratio t, at unit scale.
 * Returns the error of lowering the degree. */
static double economize(double *terms, const qinet_dd *taylor, double ratio) {
    double power = 1, error = 0;
    for (int k = 0; k < TAYLOR_TERMS; k++) {
        terms[k] = taylor[k].high * power;
        power *= ratio;
    }
    /* The constant is added last, so that it is rounded only once. */
    terms[0] = taylor[0].low;
    for (int k = TAYLOR_TERMS - 1; k >= QINET_PIECE_TERMS; k--) {
        error += fabs(terms[k]) * 2 / (1 << 2 * k);
        for (int j = 1; 2 * j <= k; j++)
            terms[k - 2 * j] -= terms[k] * economizers[k - QINET_PIECE_TERMS][j - 1];
    }
    terms[0] += taylor[0].high;
    return error;
}

static bool is_short_enough(const qinet_dd *taylor, double ratio, double tolerance, double swing) {
    double terms[TAYLOR_TERMS], error = economize(terms, taylor, ratio), departure = 0;
    for (int k = QINET_PIECE_TERMS - 1; k >= 1; k--)
        departure = (departure + fabs(terms[k])) / 2;
    return error <= tolerance && departure <= swing;
}

/* Shortens the spacing until it suits a piece centred at x. */
static void fit_spacing_at(qinet_patch *patch, double x, double tolerance, double swing) {
    qinet_dd taylor[TAYLOR_TERMS];
    expand(taylor, TAYLOR_TERMS, patch, local_variable(patch, x));
    while (!is_short_enough(taylor, patch->spacing / patch->radius, tolerance, swing))
        patch->spacing /= 2;
}

void qinet_patch_choose_spacing(qinet_patch *patch, double tolerance, double swing) {
    tolerance = ldexp(tolerance, -patch->exponent);
    swing = ldexp(swing, -patch->exponent);
    double length = patch->span.upper - patch->span.lower;
    patch->spacing = ldexp(1, ilogb(length * MARGIN));
    for (int step = 1; step < SPACING_STEPS; step++)
        fit_spacing_at(patch, patch->span.lower + length / SPACING_STEPS * step, tolerance, swing);
    /* The outermost pieces may be centred outside the span. */
    fit_spacing_at(patch, patch->span.lower - patch->spacing / 2, tolerance, swing);
    fit_spacing_at(patch, patch->span.upper + patch->spacing / 2, tolerance, swing);
}

qinet_eval_piece qinet_patch_cut(const qinet_patch *patch, double centre, double length) {
    qinet_dd taylor[TAYLOR_TERMS];
    double terms[TAYLOR_TERMS];
    expand(taylor, TAYLOR_TERMS, patch, local_variable(patch, centre));
    economize(terms, taylor, length / patch->radius);
    qinet_eval_piece piece;
    for (int k = 0; k < QINET_PIECE_TERMS; k++)
        piece.c[k] = ldexp(terms[k], patch->exponent);
    return piece;
}
