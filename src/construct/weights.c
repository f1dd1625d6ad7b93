#include "src/construct/weights.h"

#include "src/construct/profile.h"
#include "src/construct/scheme.h"
#include <stdlib.h>

enum {
    SERIAL_WIDTH = 4096, /* threads do not pay for fewer weights */
    TASK = 256,          /* weights that one thread computes at a time */
    BATCH_TAPS = 1 << 24 /* multiplications between two reports of progress */
};

/* The network being built: `parameters` views the arrays. */
typedef struct {
    double *slopes, *biases, *weights;
    qinet_parameters parameters;
} layers;

static qinet_dd exact_slope(const qinet_scheme *scheme) {
    return qinet_dd_div((qinet_dd){scheme->bandwidth, 0}, qinet_scheme_spacing(scheme));
}

/* Each bias goes with the rounded slope, so that the neuron's centre is at its node.
 *
 * A ramp is a line plus its own mirror image. Those of the lower half are stored mirrored, and the
 * linear term takes up the lines. Then the halo's neurons vanish on the interval, where they would
 * otherwise cancel against a large linear term and its rounding errors. */
static void place_neurons(const layers *net, const qinet_scheme *scheme) {
    double slope = exact_slope(scheme).high;
    bool ramps = qinet_scheme_order(scheme) == 2;
    for (size_t j = 0; j < net->parameters.width; j++) {
        double m = (double)j - (double)scheme->halo;
        net->slopes[j] = ramps && 2 * m < (double)scheme->cells ? -slope : slope;
        net->biases[j] =
            qinet_dd_mul((qinet_dd){-net->slopes[j], 0}, qinet_scheme_node(scheme, m)).high;
    }
}

/* v_m = lambda u_m / (mass gamma^r), rounded once. Powers of two are kept apart until then. */
static qinet_status weigh_neurons(const layers *net, const qinet_scheme *scheme,
                                  const qinet_stencil *stencil, qinet_dd *samples,
                                  const qinet_control *control, qinet_error *error) {
    int exponent = qinet_extended_normalize(samples, qinet_scheme_sample_count(scheme));
    qinet_dd factor = qinet_profile_factor(scheme->activation, scheme->bandwidth);
    qinet_dd slope = exact_slope(scheme);
    int slope_exponent = qinet_extended_normalize(&slope, 1);
    for (unsigned k = 0; k < qinet_scheme_order(scheme); k++) {
        factor = qinet_dd_div(factor, slope);
        exponent -= slope_exponent;
    }

    size_t width = net->parameters.width, batch = BATCH_TAPS / (stencil->half_width + 1);
    for (size_t start = 0; start < width; start += batch) {
        size_t end = start + batch < width ? start + batch : width;
        qinet_progress progress = {"convolving", (double)start / (double)width, width, NAN};
        QINET_TRY(qinet_control_report(control, progress, error));
#pragma omp parallel for if (end - start > SERIAL_WIDTH) num_threads(qinet_control_threads(control))
        for (size_t first = start; first < end; first += TASK) {
            qinet_dd u[TASK];
            size_t count = end - first < TASK ? end - first : TASK;
            qinet_stencil_apply(u, stencil, samples + first, count);
            for (size_t i = 0; i < count; i++)
                net->weights[first + i] = ldexp(qinet_dd_mul(u[i], factor).high, exponent);
        }
    }
    for (size_t j = 0; j < width; j++)
        if (!isfinite(net->weights[j]))
            return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                              "the weight of the neuron at x = %g is past the largest double",
                              -net->biases[j] / net->slopes[j]);
    return QINET_OK;
}

/* What a derivative of the neurons, as they are stored, lacks of `wanted` at x. */
static qinet_status shortfall(double *lack, qinet_dd wanted, const layers *net, unsigned derivative,
                              double x, qinet_error *error) {
    qinet_dd value;
    QINET_TRY(qinet_network_values_dd(&value, &net->parameters, derivative, &x, 1, NULL, error));
    *lack = qinet_dd_add(wanted, qinet_dd_neg(value)).high;
    return QINET_OK;
}

/* act(z) - act(-z) = z for a ramp. Here z = p (x - anchor), with p a power of two that makes z
 * exact and |z| <= 1 on the interval. */
static qinet_status add_linear_term(layers *net, const qinet_scheme *scheme, qinet_dd wanted_slope,
                                    qinet_error *error) {
    double anchor = qinet_scheme_anchor(scheme), slope;
    double p = ldexp(1, -ilogb(scheme->interval.upper - scheme->interval.lower));
    QINET_TRY(shortfall(&slope, wanted_slope, net, 1, anchor, error));
    for (int sign = 1; sign >= -1; sign -= 2) {
        size_t j = net->parameters.width++;
        net->slopes[j] = sign * p;
        net->biases[j] = -sign * p * anchor;
        net->weights[j] = sign * slope / p;
    }
    return QINET_OK;
}

static qinet_status fill_layers(layers *net, const qinet_scheme *scheme,
                                const qinet_stencil *stencil, const qinet_construct_data *data,
                                const qinet_control *control, qinet_error *error) {
    unsigned order = qinet_scheme_order(scheme);
    place_neurons(net, scheme);
    QINET_TRY(weigh_neurons(net, scheme, stencil, data->samples, control, error));
    if (order == 2)
        QINET_TRY(add_linear_term(net, scheme, data->at_anchor[1], error));
    if (order >= 1)
        QINET_TRY(shortfall(&net->parameters.constant, data->at_anchor[0], net, 0,
                            qinet_scheme_anchor(scheme), error));
    return QINET_OK;
}

qinet_status qinet_construct_network(qinet_network **network, const qinet_scheme *scheme,
                                     const qinet_stencil *stencil, const qinet_construct_data *data,
                                     qinet_interval interval, const qinet_control *control,
                                     qinet_error *error) {
    size_t width = qinet_scheme_kernel_count(scheme), room = width + 2;
    double *storage = malloc(3 * room * sizeof *storage);
    if (!storage)
        return QINET_OUT_OF_MEMORY(error);
    layers net = {.slopes = storage, .biases = storage + room, .weights = storage + 2 * room};
    net.parameters = (qinet_parameters){.activation = scheme->activation,
                                        .interval = interval,
                                        .width = width,
                                        .slopes = net.slopes,
                                        .biases = net.biases,
                                        .weights = net.weights};
    qinet_status status = fill_layers(&net, scheme, stencil, data, control, error);
    if (status == QINET_OK)
        status = qinet_network_new(network, &net.parameters, error);
    free(storage);
    return status;
}

qinet_status qinet_construct_from_samples(qinet_network **network, const qinet_scheme *scheme,
                                          qinet_extended samples, qinet_extended at_anchor,
                                          const qinet_control *control, qinet_error *error) {
    QINET_TRY(qinet_scheme_check(scheme, error));
    qinet_construct_data data = {0};
    QINET_TRY(qinet_extended_read(data.at_anchor, at_anchor, qinet_scheme_order(scheme),
                                  "values at the anchor", error));
    size_t count = qinet_scheme_sample_count(scheme);
    data.samples = malloc(count * sizeof *data.samples);
    if (!data.samples)
        return QINET_OUT_OF_MEMORY(error);

    qinet_stencil *stencil = NULL;
    qinet_status status = qinet_extended_read(data.samples, samples, count, "samples", error);
    if (status == QINET_OK)
        status = qinet_stencil_new(&stencil, scheme, error);
    if (status == QINET_OK)
        status = qinet_construct_network(network, scheme, stencil, &data, scheme->interval, control,
                                         error);
    free(stencil);
    free(data.samples);
    return status;
}
