/* What the parameters alone show: where the centres are, and how sharp and how large the neurons.
 */
#include "src/diagnose/examination.h"

#include "src/activation/activation.h"
#include "src/support/order.h"
#include <float.h>
#include <stdlib.h>

enum {
    OUTLIER_SHARE = 5,     /* one in so many lambdas at each extreme may be out of line on a grid */
    NEIGHBOURS = 2,        /* on each side, over which a local spacing is taken */
    ROUND_NUMBER = 1 << 17 /* divides the 24 digits of a float that uses at most 7 of them */
};

/* The others are within this factor of each other. */
static const double REGULAR_SPREAD = 1.25;

/* Overwrites the values. */
static qinet_spread spread_of(double *values, size_t count) {
    qinet_spread spread = {0};
    for (size_t j = 0; j < count; j++) {
        values[j] = fabs(values[j]);
        spread.mean += values[j] / (double)count;
        spread.max = fmax(spread.max, values[j]);
    }
    spread.median = qinet_median(values, count);
    return spread;
}

/* Whether the neuron is a straight line on the interval, as far as doubles can tell. Its centre is
 * outside, so its tail is largest at the nearer end. */
static bool is_saturated(const qinet_parameters *p, double at_lower, double at_upper) {
    qinet_dd tail, z = {fabs(at_lower) < fabs(at_upper) ? at_lower : at_upper, 0};
    if (fabs(z.high) >= qinet_activation_lookup(p->activation)->reach)
        return true;
    qinet_activation_tails_dd(&tail, p->activation, 0, &z, 1);
    return fabs(z.high) > 1 && fabs(tail.high) < DBL_EPSILON / 4;
}

/* Counts the neurons by place, and lists (centre, slope) for those inside. */
static void place_neurons(qinet_diagnosis *d, qinet_pair *inside, const qinet_parameters *p) {
    for (size_t j = 0; j < p->width; j++) {
        double w = p->slopes[j], b = p->biases[j], centre = -b / w;
        if (w != 0 && centre >= p->interval.lower && centre <= p->interval.upper)
            inside[d->inside++] = (qinet_pair){centre, fabs(w)};
        else if (w == 0 ||
                 is_saturated(p, fma(w, p->interval.lower, b), fma(w, p->interval.upper, b)))
            d->saturated++;
        else if (centre < p->interval.lower)
            d->halo_below++;
        else
            d->halo_above++;
    }
}

/* Neurons make a grid if nearly all have about the same lambda, however their spacing varies. */
static void find_lambda(qinet_examination *exam, double *local, const qinet_pair *inside,
                        size_t count) {
    for (size_t j = 0; j < count; j++) {
        size_t first = j > NEIGHBOURS ? j - NEIGHBOURS : 0;
        size_t last = j + NEIGHBOURS < count ? j + NEIGHBOURS : count - 1;
        local[j] =
            inside[j].value * (inside[last].key - inside[first].key) / (double)(last - first);
    }
    exam->result->lambda = qinet_median(local, count);
    size_t outliers = count / OUTLIER_SHARE;
    if (count > 2 * (size_t)NEIGHBOURS)
        exam->regular = local[count - 1 - outliers] <= REGULAR_SPREAD * local[outliers];
}

/* Numbers such as 1 and 0.5 are floats too, but were not rounded to become so. */
static bool is_single_precision(const qinet_parameters *p) {
    const double *layers[] = {p->slopes, p->biases, p->weights};
    bool any_long = false;
    for (int k = 0; k < 3; k++)
        for (size_t j = 0; j < p->width; j++) {
            int exponent;
            double digits = ldexp(frexp(layers[k][j], &exponent), FLT_MANT_DIG);
            if (digits != floor(digits))
                return false;
            any_long |= fmod(digits, ROUND_NUMBER) != 0;
        }
    return any_long;
}

static void measure(qinet_examination *exam, qinet_pair *inside) {
    const qinet_parameters *p = &exam->network;
    qinet_diagnosis *d = exam->result;
    double *scratch = exam->centres;
    for (size_t j = 0; j < p->width; j++)
        scratch[j] = p->slopes[j];
    d->slopes = spread_of(scratch, p->width);
    for (size_t j = 0; j < p->width; j++)
        scratch[j] = p->weights[j];
    d->weights = spread_of(scratch, p->width);
    d->single_precision = is_single_precision(p);

    place_neurons(d, inside, p);
    qinet_sort_pairs(inside, d->inside);
    d->nominal_lambda = d->slopes.mean * (p->interval.upper - p->interval.lower) / (double)p->width;
    /* Too few centres inside show no spacing to judge by. */
    d->lambda = d->nominal_lambda;
    exam->regular = d->slopes.max <= REGULAR_SPREAD * d->slopes.median;
    if (d->inside > 1)
        find_lambda(exam, scratch, inside, d->inside);
    d->good_lambda = qinet_activation_lookup(p->activation)->bandwidth;
    for (size_t j = 0; j < d->inside; j++)
        exam->centres[j] = inside[j].key;
}

qinet_status qinet_examine_geometry(qinet_examination *exam, qinet_error *error) {
    exam->centres = malloc(exam->network.width * sizeof *exam->centres);
    qinet_pair *inside = malloc(exam->network.width * sizeof *inside);
    bool allocated = exam->centres && inside;
    if (allocated)
        measure(exam, inside);
    free(inside);
    return allocated ? QINET_OK : QINET_OUT_OF_MEMORY(error);
}
