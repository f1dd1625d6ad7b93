#include "src/fit/search.h"

#include <stdlib.h>

/* The logarithm of the error falls by about this much when that of the width rises by one. */
#define USUAL_RATE 20.0
/* The least and greatest factors by which a step changes the width before it is bracketed. */
#define LEAST_STEP 1.03
#define GREATEST_STEP 1.5
/* A layout is tried if it is expected to need at most so many times the width that is allowed. */
#define RIVAL_RATIO 1.7
/* The function is evenly sharp if grading is expected to save less than this factor. */
#define EVEN_RATIO 1.2
/* Balancing aims at this share of the limit, and ends once it changes the width by less. */
#define BALANCE_AIM 0.15
#define SETTLED 0.02
/* The ratio between the errors for which successive layouts of one width are made. */
#define AIM_STEP 8.0

enum {
    PATIENCE =
        3, /* steps in a row that fail to halve the excess, after which a layout is given up */
    BALANCE_ROUNDS = 6,
    /* From here on a trial takes long enough that fewer are made. */
    WIDE = 1500,
    WIDE_BALANCE_ROUNDS = 2
};

double qinet_search_excess(const qinet_search *search, const qinet_trial *trial) {
    return fmax(trial->error / search->error_limit, trial->forward / search->forward_limit);
}

static bool has_succeeded(const qinet_search *search) {
    return search->best.network && qinet_search_excess(search, &search->best) <= 1;
}

static bool is_better(const qinet_search *search, const qinet_trial *trial) {
    const qinet_trial *best = &search->best;
    double excess = qinet_search_excess(search, trial);
    if (!best->network)
        return true;
    if (has_succeeded(search))
        return excess <= 1 && trial->width < best->width;
    if (trial->error <= search->error_limit && best->error <= search->error_limit)
        return excess < qinet_search_excess(search, best);
    return trial->error < best->error;
}

/* Keeps the network if it is the best so far. *outcome gets the figures, which are infinite if the
 * problem is past a limit. */
static qinet_status try_width(qinet_trial *outcome, double *knot_errors, qinet_search *search,
                              qinet_layout *layout, size_t width, qinet_error *error) {
    qinet_trial trial;
    qinet_status status = qinet_trial_run(&trial, knot_errors, layout, search->source, width,
                                          search->error_limit, error);
    if (status == QINET_ERROR_LIMIT && search->best.network) {
        *outcome = (qinet_trial){.error = INFINITY};
        return QINET_OK;
    }
    QINET_TRY(status);
    *outcome = trial;
    outcome->network = NULL;
    if (is_better(search, &trial)) {
        qinet_trial worse = search->best;
        search->best = trial;
        trial = worse;
    }
    qinet_network_free(trial.network);
    search->source->progress.error = search->best.error;
    return QINET_OK;
}

/* Tries a width, and moves the knots so as to even out the error, at `aim` or else at its level. */
static qinet_status try_and_balance(qinet_trial *outcome, qinet_search *search,
                                    qinet_layout *layout, size_t width, double aim,
                                    qinet_error *error) {
    double *errors = calloc(layout->map.count, sizeof *errors);
    qinet_status status = errors ? try_width(outcome, errors, search, layout, width, error)
                                 : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK && outcome->error > 0 && outcome->error < INFINITY)
        status = qinet_layout_balance(layout, errors, width,
                                      aim > 0 ? aim : BALANCE_AIM * outcome->error, error);
    free(errors);
    return status;
}

/* How closely the narrowest width is sought. */
static size_t slack(size_t width) {
    return 1 + width / (width < WIDE / 4 ? 80 : width < WIDE ? 40 : 12);
}

/* The greatest width that would be an improvement. */
static size_t width_to_beat(const qinet_search *search) {
    return has_succeeded(search) ? search->best.width - slack(search->best.width)
                                 : search->most_width;
}

/* A width that is too narrow and one that is wide enough, or 0 for none yet. */
typedef struct {
    size_t width[2];
    double excess[2];
} bracket;

static size_t next_width(const bracket *b, double boldness) {
    if (b->width[0] && b->width[1]) {
        /* The error levels off past the width that is sought, so interpolation overshoots. */
        double share = log(b->excess[0]) / log(b->excess[0] / b->excess[1]);
        size_t gap = b->width[1] - b->width[0];
        return b->width[0] + (size_t)fmax(1, gap * fmin(fmax(share, 0.25), 0.6));
    }
    bool passed = b->width[1];
    double step = exp(boldness * fabs(log(b->excess[passed])) / USUAL_RATE);
    step = fmin(fmax(step, pow(LEAST_STEP, boldness)), GREATEST_STEP);
    return passed ? (size_t)(b->width[1] / step) : (size_t)ceil(b->width[0] * step);
}

/* Starts at a width, and closes in on the narrowest that serves. */
static qinet_status narrow_down(qinet_search *search, qinet_layout *layout, double start,
                                qinet_error *error) {
    bracket b = {{0, 0}, {0, 0}};
    size_t limit = width_to_beat(search), width = (size_t)fmin(start, (double)limit);
    double least = INFINITY, boldness = 1;
    for (int idle = 0; idle < PATIENCE && width > 0; boldness *= 2) {
        qinet_trial outcome;
        width = width < limit ? width : limit;
        QINET_TRY(try_width(&outcome, NULL, search, layout, width, error));
        double excess = qinet_search_excess(search, &outcome);
        bool passed = excess <= 1;
        b.width[passed] = width;
        b.excess[passed] = excess;
        search->cramped |= !passed && width == search->most_width;
        if (b.width[1] ? b.width[1] - b.width[0] <= slack(b.width[1])
                       : width == limit || isinf(excess))
            break;
        idle = b.width[1] || excess < least / 2 ? 0 : idle + 1;
        least = fmin(least, excess);
        width = next_width(&b, boldness);
    }
    return QINET_OK;
}

static qinet_status balance(qinet_search *search, qinet_layout *layout, qinet_error *error) {
    double aim = fmax(BALANCE_AIM * search->error_limit, qinet_scan_floor(search->scan) / 2);
    int rounds = qinet_layout_width(layout) < WIDE ? BALANCE_ROUNDS : WIDE_BALANCE_ROUNDS;
    for (int round = 0; round < rounds; round++) {
        qinet_trial outcome;
        double width = fmin(qinet_layout_width(layout), (double)search->most_width);
        QINET_TRY(try_and_balance(&outcome, search, layout, (size_t)width, aim, error));
        if (outcome.error <= search->error_limit &&
            qinet_layout_width(layout) > (1 - SETTLED) * width)
            break;
    }
    return QINET_OK;
}

/* Other shapes of a layout, as factors on its bandwidth and halo. A lower bandwidth aliases less,
 * and needs larger weights. A function needs more halo if it steepens at an end, and less if it is
 * flat. */
static const struct {
    double bandwidth, halo;
} variants[] = {{0.92, 1.05}, {1, 1.35}, {0.86, 1.05}, {0.9, 0.72}};

static qinet_status compete(qinet_search *search, qinet_layout *layout, qinet_error *error) {
    double expected = qinet_layout_width(layout);
    if (expected - 2 * layout->halo > RIVAL_RATIO * width_to_beat(search)) {
        search->cramped |= !search->best.network;
        return QINET_OK;
    }
    /* Where one layout has failed, one that is far wider is seldom worth its time. */
    if (search->best.network && expected > WIDE && expected > 2 * RIVAL_RATIO * search->best.width)
        return QINET_OK;
    if (layout->map.knots)
        QINET_TRY(balance(search, layout, error));
    expected = qinet_layout_width(layout);
    QINET_TRY(narrow_down(search, layout, has_succeeded(search) ? INFINITY : expected, error));

    double bandwidth = layout->bandwidth, halo = layout->halo;
    size_t count = search->best.width < WIDE ? sizeof variants / sizeof *variants : 1;
    for (size_t i = 0; i < count; i++) {
        layout->bandwidth = bandwidth * variants[i].bandwidth;
        layout->halo = halo * variants[i].halo;
        if (has_succeeded(search) || search->best.width < WIDE / 4)
            QINET_TRY(
                narrow_down(search, layout, has_succeeded(search) ? INFINITY : expected, error));
    }
    return QINET_OK;
}

static bool is_allowed(const qinet_search *search, qinet_grid_kind kind) {
    qinet_grid_kind asked = search->source->options->grid;
    return asked == QINET_GRID_AUTO || asked == kind;
}

/* The least error that is worth aiming at. */
static double least_aim(const qinet_search *search) {
    double aim = fmax(search->error_limit, qinet_scan_floor(search->scan));
    return search->scan->exhausted ? fmax(aim, search->scan->unresolved) : aim;
}

static qinet_status compete_both(qinet_search *search, qinet_layout *uniform, qinet_layout *graded,
                                 qinet_error *error) {
    double aim = least_aim(search);
    QINET_TRY(
        qinet_layout_init(uniform, search->source, search->scan, QINET_GRID_UNIFORM, aim, error));
    QINET_TRY(
        qinet_layout_init(graded, search->source, search->scan, QINET_GRID_GRADED, aim, error));
    if (search->source->options->grid != QINET_GRID_AUTO)
        return compete(search, is_allowed(search, QINET_GRID_UNIFORM) ? uniform : graded, error);
    bool even = qinet_layout_width(uniform) < EVEN_RATIO * qinet_layout_width(graded);
    QINET_TRY(compete(search, even ? uniform : graded, error));
    if (even && search->best.width >= WIDE)
        return QINET_OK;
    return compete(search, even ? graded : uniform, error);
}

qinet_status qinet_search_narrowest(qinet_search *search, qinet_error *error) {
    qinet_layout uniform = {0}, graded = {0};
    qinet_status status = compete_both(search, &uniform, &graded, error);
    qinet_layout_clear(&uniform);
    qinet_layout_clear(&graded);
    return status;
}

/* Tries the layout for an error of `aim`, unless that is expected to need over `most_expected`
 * neurons. *reached is the least error that it gave, or infinity. */
static qinet_status try_aim(double *reached, qinet_search *search, qinet_grid_kind kind, double aim,
                            size_t width, double most_expected, qinet_error *error) {
    qinet_layout layout;
    qinet_status status =
        qinet_layout_init(&layout, search->source, search->scan, kind, aim, error);
    *reached = INFINITY;
    if (status == QINET_OK && qinet_layout_width(&layout) <= most_expected) {
        /* Spare neurons gain nothing on a function that the scan did not resolve. */
        if (search->scan->exhausted)
            width = (size_t)fmin((double)width, RIVAL_RATIO * qinet_layout_width(&layout));
        int rounds = kind == QINET_GRID_UNIFORM ? 1
                     : width < WIDE / 4         ? BALANCE_ROUNDS
                                                : WIDE_BALANCE_ROUNDS;
        for (int round = 0; round < rounds && status == QINET_OK; round++) {
            qinet_trial outcome;
            status = rounds > 1 ? try_and_balance(&outcome, search, &layout, width, 0, error)
                                : try_width(&outcome, NULL, search, &layout, width, error);
            if (status == QINET_OK)
                *reached = fmin(*reached, outcome.error);
        }
    }
    qinet_layout_clear(&layout);
    return status;
}

/* Loosens the aim step by step, from where the width might do until it is clear that it does. */
static qinet_status sweep_aims(qinet_search *search, qinet_grid_kind kind, size_t width,
                               qinet_error *error) {
    double swing = qinet_scan_swing(search->scan), least = INFINITY;
    double aim = fmin(least_aim(search), swing), most_expected = RIVAL_RATIO * (double)width;
    for (bool last = false; !last; aim *= AIM_STEP) {
        double reached;
        last = aim > swing / AIM_STEP;
        if (last && isinf(least))
            most_expected = INFINITY;
        QINET_TRY(try_aim(&reached, search, kind, aim, width, most_expected, error));
        least = fmin(least, reached);
        if (search->best.network && aim > search->best.error)
            break;
        /* Layouts that aim far below what the width can reach are all much alike. */
        if (isfinite(least))
            aim = fmax(aim, least / (AIM_STEP * AIM_STEP * AIM_STEP));
    }
    return QINET_OK;
}

qinet_status qinet_search_closest(qinet_search *search, size_t width, qinet_error *error) {
    for (qinet_grid_kind kind = QINET_GRID_GRADED; kind >= QINET_GRID_UNIFORM; kind--)
        if (is_allowed(search, kind))
            QINET_TRY(sweep_aims(search, kind, width, error));
    return QINET_OK;
}
