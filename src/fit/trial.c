#include "src/fit/trial.h"

#include "src/activation/activation.h"
#include "src/fit/rounding.h"
#include <float.h>
#include <stdlib.h>

/* Aliasing has about one period in a cell, so two points could miss it. Samples are kept for all
 * widths at which their number for each neuron stays in this range. */
#define FEWEST_POINTS 2.2
#define USUAL_POINTS 2.7
#define MOST_POINTS 4.0
/* So many points next to each end close in on it as Chebyshev's do. */
#define END_POINTS 30.0
/* In multiplications, for one trial. */
#define MOST_WORK 3e10
/* A weight of size v costs a forward pass about v ulps of 1 over this number. */
#define ROOM_FOR_WEIGHT 0.35
#define ERROR_IN_FORWARD 0.3
/* No penalty holds a weight below this share of the variation of f over the points nearby. */
#define NATURAL_WEIGHT 0.1

enum {
    NEARBY_POINTS = 16,
    WORK_PLACES = 16
};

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
    return qinet_batch_sample_thriftily(batch, source, error);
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

/* Rounding w x moves a neuron by an ulp of its bias, so far from 0 a sharp one must weigh little.
 * So must a sharp ramp anywhere, whose term grows all along the interval. */
static void set_penalties(qinet_grid *grid, const qinet_layout *layout, qinet_limits limits) {
    const qinet_batch *b = &layout->fitted;
    bool ramps = qinet_grid_first(grid) > 0;
    double length = grid->interval.upper - grid->interval.lower;
    double usual_weight = limits.error / layout->ridge;
    for (size_t j = qinet_grid_first(grid); j < grid->width; j++) {
        size_t middle = (size_t)((double)j / (double)grid->width * (double)b->count);
        double variation = 0;
        for (size_t i = middle < NEARBY_POINTS ? 1 : middle - NEARBY_POINTS + 1;
             i < b->count && i < middle + NEARBY_POINTS; i++)
            variation += fabs(b->y[i] - b->y[i - 1]);
        double lever = fabs(grid->biases[j]) + (ramps ? grid->slopes[j] * length : 0);
        double room = limits.forward / DBL_EPSILON / lever;
        grid->penalties[j] = fmax(1, usual_weight / fmax(room, NATURAL_WEIGHT * variation));
    }
}

/* The points times the mean square of the number of unsaturated neurons. */
static double work_of(const qinet_grid *grid, const qinet_batch *b) {
    double reach = qinet_grid_reach(grid->activation, DBL_EPSILON), sum = 0;
    for (size_t k = 0; k < WORK_PLACES; k++) {
        double x = b->x[(2 * k + 1) * b->count / (2 * WORK_PLACES)], active = 0;
        for (size_t j = 0; j < grid->width; j++)
            active += fabs(grid->slopes[j] * x + grid->biases[j]) < reach;
        sum += active * active;
    }
    return sum / WORK_PLACES * (double)b->count;
}

static double larger(double largest, double error) {
    return isnan(error) ? INFINITY : fmax(largest, fabs(error));
}

static void note_strain(double *strain, const qinet_map *map, double share, double size) {
    size_t knot = qinet_map_knot_at(map, share);
    strain[knot] = fmax(strain[knot], size);
}

/* `residuals` are those of the fitted points, and `values` the network's at the others. */
static void assess(qinet_trial *trial, double *strain, const double *residuals,
                   const qinet_dd *values, const qinet_layout *layout) {
    const qinet_batch *b = &layout->held_out;
    for (size_t i = 0; i < b->count; i++) {
        double size = larger(larger(fabs(residuals[i]), residuals[i + 1]),
                             qinet_dd_difference((qinet_dd){b->y[i], b->y_low[i]}, values[i]));
        if (size > trial->error || i == 0) {
            trial->error = size;
            trial->at = b->x[i];
        }
        if (strain)
            note_strain(strain, &layout->map, share_at((double)i + 0.5, b->count), size);
    }
}

static void note_weights(double *strain, const double *weights, const qinet_layout *layout,
                         const qinet_grid *grid, qinet_limits limits) {
    double cells = qinet_grid_cells(grid, layout->halo);
    double error_per_weight = limits.error / limits.forward * DBL_EPSILON / ROOM_FOR_WEIGHT;
    for (size_t j = qinet_grid_first(grid); j < grid->width; j++)
        note_strain(strain, &layout->map, qinet_grid_index(grid, j, cells) / cells,
                    fabs(weights[j]) * error_per_weight);
}

static qinet_status fit_and_assess(qinet_trial *trial, double *strain, const qinet_layout *layout,
                                   const qinet_grid *grid, const qinet_control *control,
                                   qinet_error *error) {
    const qinet_batch *b = &layout->fitted, *other = &layout->held_out;
    qinet_points points = {b->count, b->x, b->x_low, b->y, b->y_low, NULL};
    double *residuals = calloc(other->count + 1, sizeof *residuals);
    qinet_dd *values = calloc(other->count + 1, sizeof *values);
    qinet_status status = residuals && values ? qinet_readout(&trial->network, residuals, grid,
                                                              points, layout->ridge, control, error)
                                              : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK)
        status = qinet_turn_outward(&trial->network, grid, error);
    if (status == QINET_OK)
        status =
            qinet_network_values_sorted_dd(values, qinet_network_parameters(trial->network), 0,
                                           other->x, other->x_low, other->count, control, error);
    if (status == QINET_OK)
        assess(trial, strain, residuals, values, layout);
    free(residuals);
    free(values);
    return status;
}

static qinet_status run_on_grid(qinet_trial *trial, double *strain, const qinet_layout *layout,
                                qinet_grid *grid, qinet_limits limits, const qinet_control *control,
                                qinet_error *error) {
    qinet_map_place(grid, &layout->map, layout->halo, layout->bandwidth);
    if (trial->kind == QINET_GRID_GRADED)
        set_penalties(grid, layout, limits);
    trial->work = work_of(grid, &layout->fitted);
    if (trial->work > MOST_WORK)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "too many neurons overlap");
    QINET_TRY(fit_and_assess(trial, strain, layout, grid, control, error));
    if (strain)
        note_weights(strain, qinet_network_parameters(trial->network)->weights, layout, grid,
                     limits);
    if (trial->kind == QINET_GRID_GRADED && qinet_grid_first(grid) == 0)
        QINET_TRY(qinet_put_small_weights_first(&trial->network, error));
    if (trial->error <= limits.error) {
        QINET_TRY(qinet_forward_noise(&trial->forward, trial->network, layout->fitted.x,
                                      layout->fitted.count, error));
        /* The peaks of the two seldom meet. The limit stands in for the error, whose last digits
         * are rounding, and would make the width depend on the scale. */
        trial->forward += ERROR_IN_FORWARD * limits.error;
    }
    return QINET_OK;
}

qinet_status qinet_trial_run(qinet_trial *trial, double *strain, qinet_layout *layout,
                             qinet_source *source, size_t width, qinet_limits limits,
                             qinet_error *error) {
    const qinet_control *control = &source->options->control;
    source->progress.width = width;
    QINET_TRY(qinet_control_report(control, source->progress, error));
    QINET_TRY(provide_samples(layout, source, width, error));
    qinet_grid grid;
    QINET_TRY(qinet_grid_init(&grid, source->options->activation, source->interval, width, error));
    *trial = (qinet_trial){.width = width, .kind = qinet_layout_kind(layout)};
    qinet_status status = run_on_grid(trial, strain, layout, &grid, limits, control, error);
    if (status != QINET_OK)
        qinet_network_free(trial->network);
    qinet_grid_clear(&grid);
    return status;
}
