#include "src/train/set.h"

#include "src/activation/activation.h"
#include <cblas.h>
#include <stdlib.h>

typedef struct {
    double x, y, low;
} sample;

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

/* Ties are broken by y, so that the order in which the samples came does not matter. */
static int compare_samples(const void *first, const void *second) {
    const sample *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static qinet_axis axis_of(const double *values, size_t count) {
    double least = values[0], most = values[0];
    for (size_t i = 1; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    return (qinet_axis){(least + most) / 2, most > least ? (most - least) / 2 : 1};
}

/* Copies the samples in the interval, and sorts them. */
static qinet_status gather(sample *sorted, size_t *count, qinet_samples samples, const double *low,
                           const qinet_interval *interval, qinet_error *error) {
    size_t n = 0;
    for (size_t i = 0; i < samples.count; i++) {
        sample s = {samples.x[i], samples.y[i], low ? low[i] : 0};
        if (!isfinite(s.x) || !isfinite(s.y + s.low))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                              "sample %zu is not finite: x = %.17g, y = %.17g", i + 1, s.x,
                              s.y + s.low);
        if (!interval || (interval->lower <= s.x && s.x <= interval->upper))
            sorted[n++] = s;
    }
    qsort(sorted, n, sizeof *sorted, compare_samples);
    if (n == 0 || sorted[0].x == sorted[n - 1].x)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "training needs samples at two different x at least%s",
                          n < samples.count ? " in the interval" : "");
    *count = n;
    return QINET_OK;
}

static void scale(qinet_training_set *set, const sample *sorted) {
    double largest = 0;
    for (size_t i = 0; i < set->count; i++)
        largest = fmax(largest, fabs(sorted[i].y));
    frexp(sorted[set->count - 1].x - sorted[0].x, &set->x_exponent);
    frexp(largest, &set->y_exponent);
    for (size_t i = 0; i < set->count; i++) {
        set->x[i] = ldexp(sorted[i].x, -set->x_exponent);
        set->y[i] = ldexp(sorted[i].y, -set->y_exponent);
        set->low[i] = ldexp(sorted[i].low, -set->y_exponent);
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
    sample *sorted = malloc((samples.count + 1) * sizeof *sorted);
    if (!sorted)
        return QINET_OUT_OF_MEMORY(error);
    qinet_status status = gather(sorted, &set->count, samples, low, interval, error);
    if (status == QINET_OK) {
        set->interval =
            interval ? *interval : (qinet_interval){sorted[0].x, sorted[set->count - 1].x};
        status = qinet_interval_check(set->interval, error);
    }
    if (status == QINET_OK) {
        scale(set, sorted);
        standardize(set);
    }
    free(sorted);
    return status;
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
    const qinet_control one_thread = {.threads = 1};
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
