#include "src/train/set.h"

#include "src/activation/activation.h"
#include "src/data/sorted.h"
#include <cblas.h>

static const qinet_control one_thread = {.threads = 1};

void qinet_set_allocate(qinet_training_set *set, qinet_arena *arena, qinet_activation activation,
                        size_t count) {
    *set = (qinet_training_set){.activation = activation, .count = count};
    set->x = qinet_arena_take(arena, count, 1);
    set->y = qinet_arena_take(arena, count, 1);
    set->low = qinet_arena_take(arena, count, 1);
    set->standard_x = qinet_arena_take(arena, count, 1);
    set->standard_y = qinet_arena_take(arena, count, 1);
    set->values = (qinet_dd *)qinet_arena_take(arena, count, 2);
}

static qinet_axis axis_of(const double *values, size_t count) {
    double least = values[0], most = values[0];
    for (size_t i = 1; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    return (qinet_axis){(least + most) / 2, most > least ? (most - least) / 2 : 1};
}

/* Leaves the samples in set->x and `values`, in order and in the user's units. */
static qinet_status gather(qinet_training_set *set, double *values, qinet_samples samples,
                           const qinet_interval *interval, qinet_error *error) {
    qinet_sorted sorted;
    QINET_TRY(qinet_sorted_init(&sorted, samples, interval, &one_thread, error));
    set->count = sorted.count;
    for (size_t i = 0; i < sorted.count; i++) {
        set->x[i] = sorted.pairs[i].key;
        values[i] = sorted.pairs[i].value;
    }
    qinet_sorted_clear(&sorted);
    return QINET_OK;
}

static void scale(qinet_training_set *set) {
    frexp(set->x[set->count - 1] - set->x[0], &set->x_exponent);
    frexp(set->y[cblas_idamax(set->count, set->y, 1)], &set->y_exponent);
    for (size_t i = 0; i < set->count; i++) {
        set->x[i] = ldexp(set->x[i], -set->x_exponent);
        set->y[i] = ldexp(set->y[i], -set->y_exponent);
        set->low[i] = ldexp(set->low[i], -set->y_exponent);
    }
}

static void standardize(qinet_training_set *set) {
    size_t count = set->count;
    set->x_axis = axis_of(set->x, count);
    set->y_axis = axis_of(set->y, count);
    for (size_t i = 0; i < count; i++) {
        set->standard_x[i] = (set->x[i] - set->x_axis.middle) / set->x_axis.radius;
        set->standard_y[i] = (set->y[i] - set->y_axis.middle) / set->y_axis.radius;
    }
    double norm = cblas_dnrm2(count, set->y, 1);
    set->norm = norm > 0 ? norm : 1;
}

qinet_status qinet_set_fill(qinet_training_set *set, qinet_samples samples, const double *low,
                            const qinet_interval *interval, qinet_error *error) {
    if (interval)
        QINET_TRY(qinet_interval_check(*interval, error));
    QINET_TRY(gather(set, set->y, samples, interval, error));
    /* Samples at one x may swap their low parts, which changes no least-squares fit. */
    if (low)
        QINET_TRY(
            gather(set, set->low, (qinet_samples){samples.x, low, samples.count}, interval, error));

    qinet_interval span = {set->x[0], set->x[set->count - 1]};
    if (span.lower == span.upper)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "training needs samples at two different x at least%s",
                          set->count < samples.count ? " in the interval" : "");
    QINET_TRY(qinet_interval_check(span, error));
    set->interval = interval ? *interval : span;
    scale(set);
    standardize(set);
    return QINET_OK;
}

void qinet_set_thin(qinet_training_set *subset, const qinet_training_set *set, const double *places,
                    size_t count) {
    for (size_t k = 0, i = 0; k < count; k++, i++) {
        while (set->standard_x[i] < places[k] && set->count - i > count - k)
            i++;
        subset->x[k] = set->x[i];
        subset->y[k] = set->y[i];
        subset->low[k] = set->low[i];
        subset->standard_x[k] = set->standard_x[i];
        subset->standard_y[k] = set->standard_y[i];
    }
    subset->count = count;
    subset->x_axis = set->x_axis;
    subset->y_axis = set->y_axis;
    subset->norm = set->norm * sqrt((double)count / (double)set->count);
}

qinet_parameters qinet_set_standard_view(const qinet_training_set *set, const double *standard,
                                         size_t width) {
    return (qinet_parameters){.activation = set->activation,
                              .interval = {-1, 1},
                              .width = width,
                              .slopes = standard,
                              .biases = standard + width,
                              .weights = standard + 2 * width,
                              .constant = standard[3 * width]};
}

qinet_parameters qinet_set_scaled_view(const qinet_training_set *set, const double *scaled,
                                       size_t width) {
    qinet_parameters view = qinet_set_standard_view(set, scaled, width);
    view.interval = (qinet_interval){set->x[0], set->x[set->count - 1]};
    return view;
}

void qinet_set_to_standard(double *standard, const qinet_training_set *set, const double *scaled,
                           size_t width) {
    for (size_t j = 0; j < width; j++) {
        standard[width + j] = fma(scaled[j], set->x_axis.middle, scaled[width + j]);
        standard[j] = scaled[j] * set->x_axis.radius;
        standard[2 * width + j] = scaled[2 * width + j] / set->y_axis.radius;
    }
    standard[3 * width] = (scaled[3 * width] - set->y_axis.middle) / set->y_axis.radius;
}

void qinet_set_from_standard(double *scaled, const qinet_training_set *set, const double *standard,
                             size_t width) {
    for (size_t j = 0; j < width; j++) {
        scaled[j] = standard[j] / set->x_axis.radius;
        scaled[width + j] = fma(-scaled[j], set->x_axis.middle, standard[width + j]);
        scaled[2 * width + j] = standard[2 * width + j] * set->y_axis.radius;
    }
    scaled[3 * width] = fma(standard[3 * width], set->y_axis.radius, set->y_axis.middle);
}

static void rescale(double *out, const qinet_parameters *in, int x_exponent, int y_exponent) {
    size_t width = in->width;
    for (size_t j = 0; j < width; j++) {
        out[j] = ldexp(in->slopes[j], -x_exponent);
        out[width + j] = in->biases[j];
        out[2 * width + j] = ldexp(in->weights[j], y_exponent);
    }
    out[3 * width] = ldexp(in->constant, y_exponent);
}

void qinet_set_from_user(double *scaled, const qinet_training_set *set,
                         const qinet_parameters *network) {
    rescale(scaled, network, -set->x_exponent, -set->y_exponent);
}

void qinet_set_to_user(double *user, const qinet_training_set *set, const double *scaled,
                       size_t width) {
    qinet_parameters network = qinet_set_scaled_view(set, scaled, width);
    rescale(user, &network, set->x_exponent, set->y_exponent);
}

qinet_status qinet_set_measure(double *relative, double *residual, const qinet_training_set *set,
                               const double *scaled, size_t width, qinet_error *error) {
    qinet_parameters network = qinet_set_scaled_view(set, scaled, width);
    QINET_TRY(
        qinet_network_values_dd(set->values, &network, 0, set->x, set->count, &one_thread, error));
    double squares = 0;
    for (size_t i = 0; i < set->count; i++) {
        qinet_dd y = {set->y[i], set->low[i]};
        double difference = qinet_dd_add(y, qinet_dd_neg(set->values[i])).high;
        squares += difference * difference;
        if (residual)
            residual[i] = difference;
    }
    *relative = sqrt(squares) / set->norm;
    return QINET_OK;
}
