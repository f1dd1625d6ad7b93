#include "src/train/jacobian.h"

#include "src/activation/activation.h"

/* Expanding about the point of the interval that is nearest to the neuron's centre keeps z accurate
 * where the activation bends, however large w x and b are. */
static void preactivate(double *z, double slope, double bias, qinet_interval interval,
                        const double *x, size_t count) {
    double centre = -bias / slope;
    double anchor = centre > interval.upper   ? interval.upper
                    : centre > interval.lower ? centre
                                              : interval.lower;
    double z_anchor = fma(slope, anchor, bias);
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        z[i] = slope * (x[i] - anchor) + z_anchor;
}

void qinet_features(double *values, double *first, const qinet_parameters *network, const double *x,
                    size_t count) {
    for (size_t j = 0; j < network->width; j++)
        preactivate(values + j * count, network->slopes[j], network->biases[j], network->interval,
                    x, count);
    qinet_activation_values(values, first, NULL, network->activation, values,
                            count * network->width);
}

void qinet_jacobian(double *jacobian, const qinet_parameters *network, const double *x,
                    size_t count) {
    size_t layer = network->width * count;
    double *by_slope = jacobian, *by_bias = jacobian + layer, *by_weight = jacobian + 2 * layer;
    qinet_features(by_weight, by_bias, network, x, count);
    for (size_t j = 0; j < network->width; j++) {
        double weight = network->weights[j];
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            by_bias[j * count + i] *= weight;
            by_slope[j * count + i] = by_bias[j * count + i] * x[i];
        }
    }
    for (size_t i = 0; i < count; i++)
        jacobian[3 * layer + i] = 1;
}
