#include <qinet/network.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct qinet_network {
    qinet_parameters parameters;
    double storage[]; /* the slopes, the biases, the weights, and then the target's text */
};

qinet_status qinet_interval_check(qinet_interval interval, qinet_error *error) {
    const char *fault = NULL;
    if (!isfinite(interval.upper - interval.lower))
        fault = "must have a finite length";
    else if (interval.lower >= interval.upper)
        fault = "is empty: its lower end must come first and be below its upper end";
    if (fault)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the interval [%.17g, %.17g] %s",
                          interval.lower, interval.upper, fault);
    return QINET_OK;
}

static qinet_status check_finite(const char *name, const double *values, size_t count,
                                 qinet_error *error) {
    if (!values)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the network lacks every %s", name);
    for (size_t j = 0; j < count; j++)
        if (!isfinite(values[j]))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the %s of neuron %zu is not finite: %g",
                              name, j, values[j]);
    return QINET_OK;
}

static qinet_status check_parameters(const qinet_parameters *p, qinet_error *error) {
    if (!qinet_activation_name(p->activation))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no activation number %d",
                          (int)p->activation);
    if (p->width == 0 || p->width > QINET_MAX_WIDTH)
        return QINET_FAIL(error, p->width ? QINET_ERROR_LIMIT : QINET_ERROR_ARGUMENT,
                          "a network has from 1 to %zu neurons, not %zu", QINET_MAX_WIDTH,
                          p->width);
    if (!isfinite(p->constant))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the output bias is not finite: %g",
                          p->constant);
    QINET_TRY(check_finite("slope", p->slopes, p->width, error));
    QINET_TRY(check_finite("bias", p->biases, p->width, error));
    QINET_TRY(check_finite("outer weight", p->weights, p->width, error));
    return qinet_interval_check(p->interval, error);
}

qinet_status qinet_network_new(qinet_network **network, const qinet_parameters *parameters,
                               qinet_error *error) {
    QINET_TRY(check_parameters(parameters, error));
    size_t width = parameters->width, layer = width * sizeof(double);
    size_t text = parameters->target ? strlen(parameters->target) + 1 : 0;
    qinet_network *made = malloc(sizeof *made + 3 * layer + text);
    if (!made)
        return QINET_OUT_OF_MEMORY(error);

    qinet_parameters *copy = &made->parameters;
    *copy = *parameters;
    copy->slopes = memcpy(made->storage, parameters->slopes, layer);
    copy->biases = memcpy(made->storage + width, parameters->biases, layer);
    copy->weights = memcpy(made->storage + 2 * width, parameters->weights, layer);
    if (text)
        copy->target = memcpy(made->storage + 3 * width, parameters->target, text);
    *network = made;
    return QINET_OK;
}

qinet_status qinet_network_label(qinet_network **network, const char *target, qinet_error *error) {
    qinet_network *old = *network;
    qinet_parameters parameters = old->parameters;
    parameters.target = target;
    QINET_TRY(qinet_network_new(network, &parameters, error));
    qinet_network_free(old);
    return QINET_OK;
}

void qinet_network_free(qinet_network *network) {
    free(network);
}

const qinet_parameters *qinet_network_parameters(const qinet_network *network) {
    return &network->parameters;
}
