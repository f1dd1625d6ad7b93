#include "src/eval/probe.h"

#include "src/activation/kernels.h"
#include <float.h>
#include <stdlib.h>

enum {
    EVEN_PROBES = 33,
    PROBES_PER_NEURON = 3
};

/* Double-double errs by about 2^-98 of the terms, and a patch by 2^-58 of the scale. */
#define LEAST_SCALE_PER_TERM 0x1p-40
/* Where the low parts underflow, each term errs by a few of the least double. */
#define LEAST_SCALE_PER_NEURON (0x1p60 * DBL_TRUE_MIN)

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Writes the points near z = -1, 0 and 1 that are inside the interval, and returns their number.
 * They are multiples of a power of two, so that crowded neurons share them. */
static size_t place_near_neuron(double *x, double slope, double bias, qinet_interval interval) {
    if (fabs(slope) * (interval.upper - interval.lower) < EVEN_PROBES / 2.0)
        return 0;
    double centre = -bias / slope, step = ldexp(1, -ilogb(slope));
    step = fmax(step, fabs(centre) - nextafter(fabs(centre), 0));
    size_t count = 0;
    for (int i = 0; i < PROBES_PER_NEURON; i++) {
        double point = (rint(centre / step) + (i - 1)) * step;
        if (point > interval.lower && point < interval.upper)
            x[count++] = point;
    }
    return count;
}

static size_t place(double *x, const qinet_parameters *network) {
    qinet_interval interval = network->interval;
    size_t count = 0;
    x[count++] = interval.upper;
    for (int i = 0; i < EVEN_PROBES - 1; i++)
        x[count++] = interval.lower + (interval.upper - interval.lower) * (i / (EVEN_PROBES - 1.0));
    for (size_t j = 0; j < network->width; j++)
        count += place_near_neuron(x + count, network->slopes[j], network->biases[j], interval);

    qsort(x, count, sizeof *x, compare_doubles);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        if (x[i] > x[distinct - 1])
            x[distinct++] = x[i];
    return distinct;
}

/* Roughly the largest that the tail and the asymptote of the term become on the interval. */
static double term_size(qinet_term term, const qinet_parameters *network) {
    const qinet_activation_row *row = qinet_activation_lookup(network->activation);
    double at_lower = fma(term.slope, network->interval.lower, term.bias);
    double at_upper = fma(term.slope, network->interval.upper, term.bias);
    double least = fmin(at_lower, at_upper), most = fmax(at_lower, at_upper);
    double size = 1 << 2 * term.derivative;
    double distance = fmin(fmax(least, -most), QINET_TAIL_UNDERFLOW);
    if (distance > 1) {
        /* One point might be a zero of the tail. */
        qinet_dd tail[] = {{distance, 0}, {distance + 1, 0}};
        qinet_activation_tails_dd(tail, network->activation, term.derivative, tail, 2);
        size = fabs(tail[0].high) + fabs(tail[1].high);
    }
    if (term.derivative < row->order) {
        qinet_asymptote side = most < 0 ? row->left : row->right;
        size += fabs(side.constant);
        if (side.slope != 0)
            size += term.derivative ? side.slope : side.slope * most;
    }
    return size > 0 ? LEAST_SCALE_PER_TERM * size * fabs(term.factor.high) : 0;
}

static qinet_status measure(double *scale, qinet_probes *probes, const qinet_parameters *network,
                            unsigned derivative, const qinet_control *control, qinet_error *error) {
    QINET_TRY(qinet_network_values_sorted_dd(probes->y, network, derivative, probes->x, NULL,
                                             probes->count, control, error));
    *scale = LEAST_SCALE_PER_NEURON * (double)(network->width + EVEN_PROBES);
    for (size_t j = 0; j < network->width; j++)
        *scale += term_size(qinet_term_of(network, j, derivative), network);
    for (size_t i = 0; i < probes->count; i++) {
        if (!isfinite(probes->y[i].high) || !isfinite(*scale))
            return QINET_FAIL(error, QINET_ERROR_LIMIT,
                              "the network's terms overflow on its interval");
        *scale = fmax(*scale, fabs(probes->y[i].high));
    }
    return QINET_OK;
}

qinet_status qinet_probes_take(qinet_probes *probes, const qinet_parameters *network,
                               unsigned derivative, const qinet_control *control,
                               qinet_error *error) {
    *probes = (qinet_probes){0};
    probes->x = malloc((EVEN_PROBES + PROBES_PER_NEURON * network->width) * sizeof *probes->x);
    if (!probes->x)
        return QINET_OUT_OF_MEMORY(error);
    probes->count = place(probes->x, network);
    probes->y = malloc(probes->count * sizeof *probes->y);
    if (!probes->y)
        return QINET_OUT_OF_MEMORY(error);

    QINET_TRY(measure(&probes->network_scale, probes, network, 0, control, error));
    probes->scale = probes->network_scale;
    return derivative ? measure(&probes->scale, probes, network, derivative, control, error)
                      : QINET_OK;
}

void qinet_probes_clear(qinet_probes *probes) {
    free(probes->x);
    free(probes->y);
}
