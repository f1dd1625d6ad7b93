#include "src/construct/sample.h"

#include "src/construct/scheme.h"

enum {
    BATCH = 512
};

static size_t batch_length(size_t first, size_t count) {
    return count - first < BATCH ? count - first : BATCH;
}

static qinet_status sample_batch(qinet_dd *y, qinet_target target, const double *x, size_t count,
                                 qinet_error *error) {
    double high[BATCH], low[BATCH];
    QINET_TRY(qinet_target_sample(high, low, target, x, count, error));
    for (size_t i = 0; i < count; i++)
        y[i] = qinet_dd_sum(high[i], low[i]);
    return QINET_OK;
}

qinet_status qinet_construct_values(qinet_dd *y, qinet_target target, const double *x, size_t count,
                                    const qinet_control *control, qinet_error *error) {
    for (size_t first = 0; first < count; first += BATCH) {
        qinet_progress progress = {"checking", (double)first / (double)count, 0, NAN};
        QINET_TRY(qinet_control_report(control, progress, error));
        QINET_TRY(sample_batch(y + first, target, x + first, batch_length(first, count), error));
    }
    return QINET_OK;
}

/* A target takes doubles only. It is sampled at the double nearest each node, and a step of
 * Taylor's formula goes the rest of the way. */
static qinet_status sample_nodes(qinet_dd *samples, const qinet_scheme *scheme, size_t first,
                                 size_t count, const qinet_target g[2], qinet_error *error) {
    double x[BATCH], step[BATCH];
    bool exact = true;
    for (size_t i = 0; i < count; i++) {
        qinet_dd node = qinet_scheme_sample_node(scheme, first + i);
        x[i] = node.high;
        step[i] = node.low;
        exact &= node.low == 0;
    }
    QINET_TRY(sample_batch(samples, g[0], x, count, error));
    if (exact || !g[1].evaluate)
        return QINET_OK;
    qinet_dd slopes[BATCH];
    QINET_TRY(sample_batch(slopes, g[1], x, count, error));
    for (size_t i = 0; i < count; i++)
        samples[i] = qinet_dd_add(samples[i], qinet_dd_mul(slopes[i], (qinet_dd){step[i], 0}));
    return QINET_OK;
}

static void blame_halo(const qinet_scheme *scheme, qinet_error *error) {
    static const char *const sampled[] = {"f", "f'", "f''"};
    qinet_interval span = qinet_scheme_span(scheme);
    if (error)
        qinet_error_set(error,
                        "with its halo and stencil the construction samples %s on [%g, %g], "
                        "but %s; more cells make the halo shorter",
                        sampled[qinet_scheme_order(scheme)], span.lower, span.upper,
                        error->message);
}

qinet_status qinet_construct_sample(qinet_construct_data *data, const qinet_scheme *scheme,
                                    const qinet_derivatives *f, const qinet_control *control,
                                    qinet_error *error) {
    unsigned order = qinet_scheme_order(scheme);
    double anchor = qinet_scheme_anchor(scheme);
    for (unsigned k = 0; k < order; k++)
        QINET_TRY(sample_batch(&data->at_anchor[k], f->of[k], &anchor, 1, error));

    size_t count = qinet_scheme_sample_count(scheme);
    for (size_t first = 0; first < count; first += BATCH) {
        qinet_progress progress = {"sampling", (double)first / (double)count,
                                   qinet_scheme_kernel_count(scheme), NAN};
        QINET_TRY(qinet_control_report(control, progress, error));
        qinet_status status = sample_nodes(data->samples + first, scheme, first,
                                           batch_length(first, count), f->of + order, error);
        if (status == QINET_ERROR_DOMAIN)
            blame_halo(scheme, error);
        QINET_TRY(status);
    }
    return QINET_OK;
}
