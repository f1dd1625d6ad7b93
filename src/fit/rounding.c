#include "src/fit/rounding.h"

#include "src/activation/activation.h"
#include <stdlib.h>

/* Beside the largest weight, those that are summed first. */
#define SMALL_WEIGHT 0x1p-9

enum {
    /* So many places are tried, or for a wide network as many as take so many activations. */
    PLACES = 2048,
    FEWEST_PLACES = 256,
    WORK = 1 << 23,
    LANES = 8
};

/* Sums in order, and in the lanes of a vector unit: either can be the worse. */
static double rounding_at(const qinet_parameters *p, double *z, double x, qinet_dd exact) {
    for (size_t j = 0; j < p->width; j++)
        z[j] = p->slopes[j] * x + p->biases[j];
    qinet_activation_values(z, NULL, NULL, p->activation, z, p->width);
    double in_order = 0, lanes[LANES] = {0}, in_lanes = 0;
    for (size_t j = 0; j < p->width; j++) {
        in_order += p->weights[j] * z[j];
        lanes[j % LANES] += p->weights[j] * z[j];
    }
    for (int k = 0; k < LANES; k++)
        in_lanes += lanes[k];
    double rounding = fmax(fabs(in_order + p->constant - exact.high - exact.low),
                           fabs(in_lanes + p->constant - exact.high - exact.low));
    return isfinite(in_order) && isfinite(in_lanes) ? rounding : INFINITY;
}

qinet_status qinet_measure_rounding(double *largest, const qinet_network *network, const double *x,
                                    size_t count, const qinet_control *control,
                                    qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(network);
    size_t total = (size_t)fmax(fmin(PLACES, (double)WORK / (double)p->width), FEWEST_PLACES);
    double *places = calloc(total + p->width, sizeof *places);
    qinet_dd *exact = calloc(total, sizeof *exact);
    qinet_status status = places && exact ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK) {
        for (size_t k = 0; k < total; k++) {
            double index = ((double)k + M_SQRT1_2) / (double)total * (double)(count - 1);
            size_t i = (size_t)index;
            places[k] = fmin(x[i] + (index - (double)i) * (x[i + 1] - x[i]), x[i + 1]);
        }
        status = qinet_network_values_dd(exact, p, 0, places, total, control, error);
    }
    *largest = 0;
    for (size_t k = 0; status == QINET_OK && k < total; k++)
        *largest = fmax(*largest, rounding_at(p, places + total, places[k], exact[k]));
    free(places);
    free(exact);
    return status;
}

qinet_status qinet_put_small_weights_first(qinet_network **network, qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(*network);
    double *w = calloc(p->width, 3 * sizeof *w), *b = w + p->width, *v = b + p->width;
    if (!w)
        return QINET_OUT_OF_MEMORY(error);
    double largest = 0;
    for (size_t j = 0; j < p->width; j++)
        largest = fmax(largest, fabs(p->weights[j]));
    size_t count = 0;
    for (int large = 0; large < 2; large++)
        for (size_t j = 0; j < p->width; j++)
            if ((fabs(p->weights[j]) > SMALL_WEIGHT * largest) == large) {
                w[count] = p->slopes[j];
                b[count] = p->biases[j];
                v[count++] = p->weights[j];
            }
    qinet_network *old = *network;
    qinet_parameters ordered = {p->activation, p->interval, p->width, w, b, v, p->constant, NULL};
    qinet_status status = qinet_network_new(network, &ordered, error);
    if (status == QINET_OK)
        qinet_network_free(old);
    free(w);
    return status;
}
