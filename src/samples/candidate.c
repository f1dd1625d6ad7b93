#include "src/samples/candidate.h"

#include "src/activation/activation.h"
#include "src/fit/readout.h"
#include "src/fit/rounding.h"
#include <stdlib.h>

enum {
    FOLDS = 8,               /* each holds out every eighth point */
    FEW_POINTS = 32,         /* up to so many, each is held out alone */
    VALIDATED_POINTS = 1024, /* folds are run until they have fitted so many points in all */
    POINTS_PER_CELL = 3,     /* for which QINET_LEAST_RIDGE is stated */
    NO_FOLD = -1
};

/* Beside the level: the ridge, and the error that the grid is designed for. */
static const double RIDGE_SHARE = 0.1, AIM_SHARE = 0.1, LEAST_AIM = 1e-16;
/* Straying this share of the amplitude from a guide costs as much as missing a point by the level.
 */
static const double GUIDE_SLACK = 0.1;
/* A fit that misses its points by this many levels is made again, at the level that it reached. */
static const double LEVEL_SLACK = 30;

double qinet_sample_aim(const qinet_sample_problem *problem, double level) {
    double samples_per_point = (double)problem->series->samples / (double)problem->points.count;
    return fmax(AIM_SHARE * level / sqrt(samples_per_point), LEAST_AIM);
}

static qinet_status make_grid(qinet_grid *grid, const qinet_candidate *candidate,
                              const qinet_sample_problem *problem, qinet_error *error) {
    qinet_activation activation = problem->options->activation;
    double aim = qinet_sample_aim(problem, candidate->level),
           halo = qinet_grid_halo(activation, aim);
    bool has_linear_neuron = qinet_activation_lookup(activation)->order == 2;
    double width = fmin(round(candidate->cells + 2 * halo) + 1 + has_linear_neuron,
                        (double)problem->max_width);
    qinet_map map;
    qinet_status status = qinet_sample_map(&map, problem, candidate->grid, aim, error);
    if (status == QINET_OK)
        status = qinet_grid_init(grid, activation, problem->interval, (size_t)width, error);
    if (status == QINET_OK)
        qinet_map_place(grid, &map, halo, qinet_grid_bandwidth(activation, aim));
    qinet_map_clear(&map);
    return status;
}

static size_t count_folds(const qinet_weighted *points) {
    return points->count <= FEW_POINTS ? points->count - 2 : FOLDS;
}

/* The end points are never held out: without them the others would be extrapolated. */
static bool is_held_out(const qinet_weighted *points, size_t i, int fold) {
    return fold != NO_FOLD && i > 0 && i + 1 < points->count &&
           (i - 1) % count_folds(points) == (size_t)fold;
}

/* Walks through the centres, and the places halfway between them. */
typedef struct {
    const qinet_grid *grid;
    size_t next; /* in half cells */
    double weight;
} guides;

static double centre_of(const qinet_grid *grid, size_t neuron) {
    return -grid->biases[neuron] / grid->slopes[neuron];
}

/* Neurons that no sample holds in place could swing freely. So where `from` and `to` are more than
 * a cell apart, guides of little weight are put on the straight line between them: they give way
 * wherever the samples do determine the curve. */
static void add_guides(qinet_weighted *rows, guides *g, qinet_pair from, qinet_pair to) {
    for (; g->next / 2 + 1 < g->grid->width; g->next++) {
        double centre = centre_of(g->grid, g->next / 2);
        double half_cell = (centre_of(g->grid, g->next / 2 + 1) - centre) / 2;
        double x = centre + (g->next % 2 ? half_cell : 0);
        if (x >= to.key)
            return;
        if (x - from.key > half_cell && to.key - x > half_cell)
            qinet_weighted_add(rows, x,
                               from.value +
                                   (to.value - from.value) * ((x - from.key) / (to.key - from.key)),
                               g->weight);
    }
}

/* The points outside the fold, with guides between them. Beyond the samples the guides are level.
 */
static void gather_rows(qinet_weighted *rows, const qinet_weighted *points, int fold, guides g) {
    qinet_interval interval = g.grid->interval;
    qinet_pair last = {interval.lower, points->y[0]};
    if (interval.lower < points->x[0])
        qinet_weighted_add(rows, last.key, last.value, g.weight);
    for (size_t i = 0; i < points->count; i++) {
        if (is_held_out(points, i, fold))
            continue;
        add_guides(rows, &g, last, (qinet_pair){points->x[i], points->y[i]});
        qinet_weighted_add(rows, points->x[i], points->y[i], points->weights[i]);
        last = (qinet_pair){points->x[i], points->y[i]};
    }
    add_guides(rows, &g, last, (qinet_pair){interval.upper, last.value});
    if (interval.upper > last.key)
        qinet_weighted_add(rows, interval.upper, last.value, g.weight);
}

/* Least squares costs the square of the number of unsaturated neurons at each row. That number is
 * about 200 on an even grid, but the whole width on one that spans many decades. */
static double work_of(const qinet_grid *grid, const qinet_weighted *rows) {
    double reach = qinet_grid_reach(grid->activation, LEAST_AIM), entries = 0;
    for (size_t j = 0; j < grid->width; j++) {
        double centre = centre_of(grid, j), radius = reach / grid->slopes[j];
        entries += (double)(qinet_count_below(rows->x, rows->count, centre + radius) -
                            qinet_count_below(rows->x, rows->count, centre - radius));
    }
    return entries * entries / (double)rows->count;
}

/* What the runs of a candidate have shown. Of weighted errors, the sums of squares and the numbers
 * are [0] for those fitted and [1] for those held out. */
typedef struct {
    double squares[2], counts[2], max_error, weight_norm, overshoot;
} tally;

static void count_miss(tally *t, bool held_out, double weight, double miss) {
    t->squares[held_out] += pow(weight * miss, 2);
    t->counts[held_out]++;
    t->max_error = fmax(t->max_error, fabs(miss));
}

/* The rows are the points outside the fold, and guides between them. */
static void count_rows(tally *t, const qinet_weighted *rows, const double *residuals,
                       const qinet_sample_problem *problem, int fold) {
    const qinet_weighted *points = &problem->points;
    for (size_t row = 0, i = 0; row < rows->count; row++) {
        double height = fabs(rows->y[row] - residuals[row] - problem->series->middle);
        t->overshoot = fmax(t->overshoot, height - problem->series->amplitude);
        while (is_held_out(points, i, fold))
            i++;
        if (i < points->count && rows->x[row] == points->x[i])
            count_miss(t, false, points->weights[i++], residuals[row]);
    }
}

/* Fits the points outside the fold, and adds how well to the tally. */
static qinet_status fit_fold(qinet_network **network, tally *t, const qinet_grid *grid,
                             double level, qinet_sample_problem *problem, int fold, int exponent,
                             qinet_error *error) {
    qinet_weighted rows;
    size_t capacity = problem->points.count + 2 * grid->width + 2; /* with guides at both ends */
    QINET_TRY(qinet_weighted_init(&rows, capacity, error));
    gather_rows(&rows, &problem->points, fold, (guides){grid, 0, level / GUIDE_SLACK});
    for (size_t i = 0; exponent != 0 && i < rows.count; i++)
        rows.y[i] = scalbn(rows.y[i], exponent);
    double crowding = fmax((double)rows.count / (double)grid->width / POINTS_PER_CELL, 1);
    double ridge = fmax(RIDGE_SHARE * level, QINET_LEAST_RIDGE * sqrt(crowding));
    problem->work += work_of(grid, &rows);
    qinet_points view = {.count = rows.count, .x = rows.x, .y = rows.y, .weights = rows.weights};
    double *residuals = malloc(capacity * sizeof *residuals);
    qinet_status status = residuals ? qinet_readout(network, residuals, grid, view, ridge,
                                                    &problem->options->control, error)
                                    : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK)
        count_rows(t, &rows, residuals, problem, fold);
    if (status == QINET_OK)
        status = qinet_turn_outward(network, grid, error);
    free(residuals);
    free(rows.x);
    return status;
}

/* A ramp is largest at the end that it faces; the other activations are at most 1. */
static double weight_norm(const qinet_parameters *p) {
    double slope = qinet_activation_lookup(p->activation)->right.slope, squares = 0;
    for (size_t j = 0; j < p->width; j++) {
        double end = p->slopes[j] > 0 ? p->interval.upper : p->interval.lower;
        squares += pow(p->weights[j] * fmax(1, slope * fma(p->slopes[j], end, p->biases[j])), 2);
    }
    return sqrt(squares);
}

static qinet_status count_held_out(tally *t, const qinet_parameters *network,
                                   const qinet_sample_problem *problem, int fold,
                                   qinet_error *error) {
    const qinet_weighted *points = &problem->points;
    qinet_weighted held;
    QINET_TRY(qinet_weighted_init(&held, points->count, error));
    for (size_t i = 0; i < points->count; i++)
        if (is_held_out(points, i, fold))
            qinet_weighted_add(&held, points->x[i], points->y[i], points->weights[i]);
    qinet_dd *values = malloc((held.count + 1) * sizeof *values);
    qinet_status status = values ? qinet_network_values_dd(values, network, 0, held.x, held.count,
                                                           &problem->options->control, error)
                                 : QINET_OUT_OF_MEMORY(error);
    for (size_t i = 0; status == QINET_OK && i < held.count; i++)
        count_miss(t, true, held.weights[i], (held.y[i] - values[i].high) - values[i].low);
    free(values);
    free(held.x);
    return status;
}

static qinet_status run_fold(tally *t, const qinet_grid *grid, double level,
                             qinet_sample_problem *problem, int fold, qinet_error *error) {
    qinet_network *network = NULL;
    qinet_status status = fit_fold(&network, t, grid, level, problem, fold, 0, error);
    if (status == QINET_OK) {
        t->weight_norm = fmax(t->weight_norm, weight_norm(qinet_network_parameters(network)));
        status = count_held_out(t, qinet_network_parameters(network), problem, fold, error);
    }
    qinet_network_free(network);
    return status;
}

/* The fold of each run. A few points are first fitted all together, since a fit to one fewer says
 * little of that. Of many, fold 0, 3, 6, 1, ... is taken, so that however few are run they are
 * spread out. */
static int fold_of(const qinet_weighted *points, size_t run) {
    return points->count <= FEW_POINTS ? (int)run + NO_FOLD : (int)(3 * run % FOLDS);
}

/* Stops after the first run, with *hopeless set, if it may and the level is far too low. */
static qinet_status validate(qinet_candidate *candidate, bool *hopeless, const qinet_grid *grid,
                             qinet_sample_problem *problem, qinet_error *error) {
    const qinet_weighted *points = &problem->points;
    size_t runs = count_folds(points) + (points->count <= FEW_POINTS);
    /* A condensed point stands for many values of x. */
    double enough = VALIDATED_POINTS * (double)points->count / (double)problem->series->count;
    tally t = {0};
    for (size_t run = 0; run < runs && (problem->thorough || t.counts[0] < enough); run++) {
        QINET_TRY(run_fold(&t, grid, candidate->level, problem, fold_of(points, run), error));
        candidate->fitted_rms = sqrt(t.squares[0] / t.counts[0]);
        if (run == 0 && hopeless) {
            *hopeless =
                candidate->fitted_rms > LEVEL_SLACK * candidate->level * problem->series->amplitude;
            if (*hopeless)
                return QINET_OK;
        }
    }
    candidate->width = grid->width;
    candidate->held_out_rms = t.counts[1] > 0 ? sqrt(t.squares[1] / t.counts[1]) : NAN;
    candidate->max_error = t.max_error;
    candidate->weight_norm = t.weight_norm;
    candidate->overshoot = t.overshoot;
    return QINET_OK;
}

static qinet_status try_level(qinet_candidate *candidate, bool *hopeless,
                              qinet_sample_problem *problem, qinet_error *error) {
    qinet_grid grid;
    QINET_TRY(make_grid(&grid, candidate, problem, error));
    qinet_status status = validate(candidate, hopeless, &grid, problem, error);
    qinet_grid_clear(&grid);
    return status;
}

/* Guides and a ridge that are weak beside the residuals would restrain nothing. */
qinet_status qinet_candidate_run(qinet_candidate *candidate, qinet_sample_problem *problem,
                                 qinet_error *error) {
    bool hopeless = false;
    QINET_TRY(try_level(candidate, &hopeless, problem, error));
    if (!hopeless)
        return QINET_OK;
    candidate->level = candidate->fitted_rms / problem->series->amplitude;
    return try_level(candidate, NULL, problem, error);
}

qinet_status qinet_candidate_network(qinet_network **network, const qinet_candidate *candidate,
                                     qinet_sample_problem *problem, int exponent,
                                     qinet_error *error) {
    qinet_grid grid;
    QINET_TRY(make_grid(&grid, candidate, problem, error));
    qinet_status status =
        fit_fold(network, &(tally){0}, &grid, candidate->level, problem, NO_FOLD, exponent, error);
    qinet_grid_clear(&grid);
    return status;
}
