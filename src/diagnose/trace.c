/* The points at which a network is examined, and its error there. */
#include "src/diagnose/examination.h"

#include "src/activation/activation.h"
#include "src/data/sorted.h"
#include "src/support/order.h"
#include "src/support/points.h"
#include <cblas.h>
#include <stdlib.h>

enum {
    LEAST_POINTS = 4096, /* unless the budget allows fewer */
    MOST_POINTS = 1 << 17,
    POINTS_PER_NEURON = 8,
    FEWEST_AFFORDED = 16,
    MATRIX_ROWS = 1024, /* of a matrix with few columns */
    ROWS_PER_COLUMN = 4
};

/* Activations in double-double: a few seconds' worth. */
static const double ACTIVATION_BUDGET = 1e8;

static qinet_status trace_init(qinet_trace *trace, size_t count, qinet_error *error) {
    double *storage = malloc(3 * count * sizeof *storage);
    if (!storage)
        return QINET_OUT_OF_MEMORY(error);
    *trace = (qinet_trace){count, storage, storage + count, storage + 2 * count};
    return QINET_OK;
}

/* Place i of `count` that are spread evenly over `total`, the first and the last among them. */
static size_t spread_place(size_t i, size_t count, size_t total) {
    return count > 1 ? i * (total - 1) / (count - 1) : 0;
}

qinet_status qinet_trace_thin(qinet_trace *thinned, const qinet_trace *trace, size_t count,
                              qinet_error *error) {
    QINET_TRY(trace_init(thinned, count < trace->count ? count : trace->count, error));
    for (size_t i = 0; i < thinned->count; i++) {
        size_t source = spread_place(i, thinned->count, trace->count);
        thinned->x[i] = trace->x[source];
        thinned->y[i] = trace->y[source];
        thinned->residuals[i] = trace->residuals[source];
    }
    return QINET_OK;
}

qinet_status qinet_trace_for_matrix(qinet_trace *thinned, const qinet_trace *trace, size_t columns,
                                    qinet_error *error) {
    size_t rows = ROWS_PER_COLUMN * columns;
    return qinet_trace_thin(thinned, trace, rows > MATRIX_ROWS ? rows : MATRIX_ROWS, error);
}

void qinet_trace_arguments(double *z, const qinet_trace *trace, const qinet_parameters *network,
                           size_t neuron) {
    for (size_t i = 0; i < trace->count; i++)
        z[i] = fma(network->slopes[neuron], trace->x[i], network->biases[neuron]);
}

/* The most points that the budget allows. A neuron costs nothing beyond its reach. */
static size_t affordable_points(const qinet_examination *exam) {
    const qinet_parameters *p = &exam->network;
    double reach = qinet_activation_lookup(p->activation)->reach;
    double length = p->interval.upper - p->interval.lower, cost = 0;
    size_t inside = exam->result->inside;
    for (size_t j = 0; j < p->width; j++) {
        double radius = reach / fabs(p->slopes[j]), centre = -p->biases[j] / p->slopes[j];
        double share = 2 * radius / length;
        if (inside > 0 && isfinite(centre)) /* points crowd where centres do */
            share =
                fmax(share, (double)(qinet_count_below(exam->centres, inside, centre + radius) -
                                     qinet_count_below(exam->centres, inside, centre - radius)) /
                                (double)inside);
        cost += fmin(share, 1);
    }
    return (size_t)fmax(fmin(ACTIVATION_BUDGET / cost, MOST_POINTS), FEWEST_AFFORDED);
}

/* Half of the points are evenly spaced. The others follow the centres, so that they see whatever
 * the network resolves, without keeping step with them. */
static void choose_points(double *x, size_t count, const qinet_examination *exam) {
    qinet_interval interval = exam->network.interval;
    size_t even = count / 2, following = count - even, inside = exam->result->inside;
    for (size_t i = 0; i < even; i++)
        x[i] = qinet_point_at(interval, (double)i, (double)(even - 1));
    for (size_t i = 0; i < following; i++) {
        double place =
            ((double)i + qinet_golden_offset(i + 1)) / (double)following * (double)(inside + 1);
        size_t gap = (size_t)place;
        double left = gap > 0 ? exam->centres[gap - 1] : interval.lower;
        double right = gap < inside ? exam->centres[gap] : interval.upper;
        x[even + i] = fmin(left + (right - left) * (place - (double)gap), interval.upper);
    }
    qinet_sort(x, count);
}

/* Until the network is evaluated, the residuals hold the low parts of y. */
static qinet_status trace_target(qinet_examination *exam, qinet_error *error) {
    size_t count = POINTS_PER_NEURON * exam->network.width, most = affordable_points(exam);
    count = count > LEAST_POINTS ? count : LEAST_POINTS;
    qinet_trace *trace = &exam->trace;
    QINET_TRY(trace_init(trace, count < most ? count : most, error));
    choose_points(trace->x, trace->count, exam);
    if (!exam->has_target)
        return QINET_OK;
    return qinet_target_sample(trace->y, trace->residuals, exam->options.target, trace->x,
                               trace->count, error);
}

static qinet_status trace_samples(qinet_examination *exam, qinet_error *error) {
    qinet_sorted sorted;
    QINET_TRY(qinet_sorted_init(&sorted, exam->options.samples, &exam->network.interval,
                                &exam->options.control, error));
    size_t most = affordable_points(exam);
    qinet_trace *trace = &exam->trace;
    qinet_status status = trace_init(trace, sorted.count < most ? sorted.count : most, error);
    for (size_t i = 0; status == QINET_OK && i < trace->count; i++) {
        qinet_pair sample = sorted.pairs[spread_place(i, trace->count, sorted.count)];
        trace->x[i] = sample.key;
        trace->y[i] = sample.value;
        trace->residuals[i] = 0;
    }
    qinet_sorted_clear(&sorted);
    return status;
}

/* For a target, the trapezoidal rule makes up for the uneven points. Against zero, the error is the
 * root mean square. */
static double relative_l2(const qinet_examination *exam) {
    const qinet_trace *trace = &exam->trace;
    double error = 0, size = 0;
    for (size_t i = 0; i < trace->count; i++) {
        double span = trace->x[i + (i + 1 < trace->count)] - trace->x[i - (i > 0)];
        double length = trace->x[trace->count - 1] - trace->x[0];
        double weight = exam->options.samples.count ? 1 : sqrt(span / length);
        error = hypot(error, weight * (trace->residuals[i] / exam->scale));
        size = hypot(size, weight * (trace->y[i] / exam->scale));
    }
    return size > 0 ? error / size
                    : error / sqrt(exam->options.samples.count ? (double)trace->count : 2);
}

/* Steps add up to the variation of the network. Ramps add up to that of its slope, over a length of
 * the interval. */
static double find_variation(const qinet_examination *exam, const qinet_dd *net) {
    const qinet_trace *trace = &exam->trace;
    double length = exam->network.interval.upper - exam->network.interval.lower;
    double of_values = 0, of_slopes = 0, slope = NAN;
    for (size_t i = 1; i < trace->count; i++) {
        double rise = qinet_dd_add(net[i], qinet_dd_neg(net[i - 1])).high / exam->scale;
        double run = (trace->x[i] - trace->x[i - 1]) / length;
        if (run > 0) {
            of_values += fabs(rise);
            of_slopes += isnan(slope) ? 0 : fabs(rise / run - slope);
            slope = rise / run;
        }
    }
    return qinet_activation_lookup(exam->network.activation)->order == 2
               ? fmax(of_values, of_slopes)
               : of_values;
}

static qinet_status compare(qinet_examination *exam, const qinet_dd *net, qinet_error *error) {
    qinet_trace *trace = &exam->trace;
    qinet_diagnosis *d = exam->result;
    for (size_t i = 0; i < trace->count; i++) {
        if (!exam->has_target)
            trace->y[i] = net[i].high;
        qinet_dd y = {trace->y[i], exam->has_target ? trace->residuals[i] : net[i].low};
        trace->residuals[i] = qinet_dd_add(net[i], qinet_dd_neg(y)).high;
        if (!isfinite(trace->residuals[i]))
            return QINET_FAIL(error, QINET_ERROR_DOMAIN, "the network overflows at x = %.17g",
                              trace->x[i]);
    }
    exam->scale = fabs(trace->y[cblas_idamax((int)trace->count, trace->y, 1)]);
    exam->scale = exam->scale > 0 ? exam->scale : 1;
    exam->variation = find_variation(exam, net);
    size_t worst = cblas_idamax((int)trace->count, trace->residuals, 1);
    d->max_error = exam->has_target ? fabs(trace->residuals[worst]) : NAN;
    d->max_error_at = exam->has_target ? trace->x[worst] : NAN;
    d->relative_l2 = exam->has_target ? relative_l2(exam) : NAN;
    return QINET_OK;
}

qinet_status qinet_examine_error(qinet_examination *exam, qinet_error *error) {
    qinet_status status =
        exam->options.samples.count ? trace_samples(exam, error) : trace_target(exam, error);
    qinet_diagnosis *d = exam->result;
    d->points = exam->trace.count;
    d->x = exam->trace.x;
    d->y = exam->trace.y;
    d->residuals = exam->trace.residuals;
    QINET_TRY(status);
    qinet_dd *net = malloc(exam->trace.count * sizeof *net);
    if (!net)
        return QINET_OUT_OF_MEMORY(error);
    status = qinet_network_values_dd(net, &exam->network, 0, exam->trace.x, exam->trace.count,
                                     &exam->options.control, error);
    if (status == QINET_OK)
        status = compare(exam, net, error);
    free(net);
    return status;
}
