#include "src/fit/trial.h"

#include "src/activation/activation.h"
#include "src/fit/rounding.h"
#include <stdlib.h>

/* Aliasing has about one period in a cell, so two points could miss it. Samples are kept for all
 * widths at which their number for each neuron stays in this range. */
#define FEWEST_POINTS 2.2
#define USUAL_POINTS 2.7
#define MOST_POINTS 4.0
/* So many points next to each end close in on it as Chebyshev's do. */
#define END_POINTS 30.0

/* How far the point that is `steps` from an end lies from it, in the steps of the middle. */
static double graded_distance(double steps, double end_points) {
    return steps < end_points ? (1 - cos(M_PI_2 * steps / end_points)) * end_points / M_PI_2
                              : end_points / M_PI_2 + (steps - end_points);
}

/* The place of a point, as a share of the interval's length in t. */
static double share_at(double step, size_t steps) {
    double end_points = fmin(END_POINTS, steps / 2.0), from_end = fmin(step, steps - step);
    double share =
        graded_distance(from_end, end_points) / (2 * graded_distance(steps / 2.0, end_points));
    return step == from_end ? share : 1 - share;
}

/* Samples at each step, or halfway between them. */
static qinet_status sample(qinet_batch *batch, const qinet_map *map, size_t steps, bool halfway,
                           qinet_source *source, qinet_error *error) {
    qinet_batch_clear(batch);
    QINET_TRY(qinet_batch_init(batch, halfway ? steps : steps + 1, error));
    for (size_t i = 0; i < batch->count; i++) {
        double derivative;
        qinet_dd x = qinet_map_point(&derivative, map, share_at(i + 0.5 * halfway, steps));
        if (!halfway && i % steps == 0)
            x = (qinet_dd){i == 0 ? map->interval.lower : map->interval.upper, 0};
        qinet_batch_place(batch, i, x, derivative / (steps * END_POINTS), source);
    }
    return qinet_batch_sample(batch, batch->count, source, error);
}

static qinet_status provide_samples(qinet_layout *layout, qinet_source *source, size_t width,
                                    qinet_error *error) {
    double neurons = fmax((double)width, END_POINTS), each = layout->fitted.count / neurons;
    if (each >= FEWEST_POINTS && each <= MOST_POINTS)
        return QINET_OK;
    size_t steps = (size_t)(USUAL_POINTS * neurons);
    QINET_TRY(sample(&layout->fitted, &layout->map, steps, false, source, error));
    return sample(&layout->held_out, &layout->map, steps, true, source, error);
}

static double larger(double largest, double error) {
    return isnan(error) ? INFINITY : fmax(largest, fabs(error));
}

/* `residuals` are those of the fitted points, and `values` is room for the others. */
static qinet_status assess(qinet_trial *trial, double *knot_errors, const double *residuals,
                           qinet_dd *values, const qinet_layout *layout,
                           const qinet_control *control, qinet_error *error) {
    const qinet_batch *b = &layout->held_out;
    QINET_TRY(qinet_network_values_sorted_dd(values, qinet_network_parameters(trial->network), 0,
                                             b->x, b->x_low, b->count, control, error));
    for (size_t i = 0; i < b->count; i++) {
        double size = larger(larger(fabs(residuals[i]), residuals[i + 1]),
                             qinet_distance((qinet_dd){b->y[i], b->y_low[i]}, values[i]));
        if (size > trial->error) {
            trial->error = size;
            trial->at = b->x[i];
        }
        if (knot_errors) {
            double *near =
                &knot_errors[qinet_map_knot_at(&layout->map, share_at(i + 0.5, b->count))];
            *near = fmax(*near, size);
        }
    }
    return QINET_OK;
}

static qinet_status fit_and_assess(qinet_trial *trial, double *knot_errors,
                                   const qinet_layout *layout, const qinet_grid *grid,
                                   const qinet_control *control, double worthwhile,
                                   qinet_error *error) {
    const qinet_batch *b = &layout->fitted;
    qinet_points points = {b->count, b->x, b->x_low, b->y, b->y_low, NULL};
    double *residuals = calloc(b->count, sizeof *residuals);
    qinet_dd *values = calloc(b->count, sizeof *values);
    qinet_status status = residuals && values ? qinet_readout(&trial->network, residuals, grid,
                                                              points, layout->ridge, control, error)
                                              : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK)
        status = assess(trial, knot_errors, residuals, values, layout, control, error);
    if (status == QINET_OK && layout->map.knots)
        status = qinet_put_small_weights_first(&trial->network, error);
    if (status == QINET_OK && trial->error <= worthwhile) {
        status =
            qinet_measure_rounding(&trial->forward, trial->network, b->x, b->count, control, error);
        trial->forward = hypot(trial->forward, trial->error);
    }
    free(residuals);
    free(values);
    return status;
}

qinet_status qinet_trial_run(qinet_trial *trial, double *knot_errors, qinet_layout *layout,
                             qinet_source *source, size_t width, double worthwhile,
                             qinet_error *error) {
    const qinet_control *control = &source->options->control;
    source->progress.width = width;
    QINET_TRY(qinet_control_report(control, source->progress, error));
    QINET_TRY(provide_samples(layout, source, width, error));
    qinet_grid grid;
    QINET_TRY(qinet_grid_init(&grid, source->options->activation, source->interval, width, error));
    qinet_map_place(&grid, &layout->map, layout->halo, layout->bandwidth);
    *trial = (qinet_trial){.width = width, .kind = qinet_layout_kind(layout)};
    qinet_status status =
        fit_and_assess(trial, knot_errors, layout, &grid, control, worthwhile, error);
    if (status != QINET_OK)
        qinet_network_free(trial->network);
    qinet_grid_clear(&grid);
    return status;
}
