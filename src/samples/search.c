/* A compass search in the logarithms of the number of cells and of the level, for each kind of
 * grid. It starts from what the partition shows of the detail and of the noise. */
#include "src/samples/candidate.h"

#include "src/fit/scan.h"
#include <float.h>
#include <math.h>

enum {
    STRIDES = 3, /* each half as long as the one before */
    MAX_CANDIDATES = 60
};

/* A network twice as wide must be 2% more accurate; or 7% on condensed points, of which so few are
 * held out that it may seem to be by chance. */
static const double WIDTH_PRICE = 0.03, CONDENSED_WIDTH_PRICE = 0.1;
/* Of two networks that are about as accurate, the one with smaller weights is the better. */
static const double WEIGHT_PRICE = 0.01;
/* The rounding of a forward pass, eps * weight_norm: the multiple of a tolerance that it may reach,
 * and the share of it that counts as error. */
static const double FORWARD_SLACK = 2, FORWARD_SHARE = 0.1;
/* An overshoot of more than this share of the amplitude must be earned by accuracy elsewhere. */
static const double SWING_PRICE = 1, FREE_SWING = 0.25;
/* Samples that show no noise should be met, unless that about doubles the held-out error. */
static const double MISFIT_PRICE = 0.04, NEGLIGIBLE_MISFIT = 1e-10;
/* The most cells for each point, and for passing between scales where points are fewer. */
static const double CELLS_PER_POINT = 1.5, PASSING_CELLS = 300;
static const double CELLS_STRIDE = 1.4, LEVEL_STRIDE = 100;
static const double LEAST_LEVEL = DBL_EPSILON / 8, GREATEST_LEVEL = 1, UNKNOWN_LEVEL = 1e-8;
static const double TOLERANCE_SHARE = 0.1; /* that the first level is */
/* How much wider an even grid must promise to be for a graded one to be tried, and to be the only
 * one that is tried. */
static const double WORTHWHILE = 1.1, HOPELESS = 4;
/* In multiplications: about ten seconds. */
static const double WORK_BUDGET = 3e10;

/* A plain forward pass must not lose much more than the tolerance either. */
static bool meets_tolerance(const qinet_candidate *candidate, const qinet_sample_problem *problem) {
    return candidate->max_error <= problem->tolerance &&
           DBL_EPSILON * candidate->weight_norm <= FORWARD_SLACK * problem->tolerance;
}

static bool is_condensed(const qinet_sample_problem *problem) {
    return problem->points.count < problem->series->count;
}

static double cost(const qinet_candidate *c, const qinet_sample_problem *problem) {
    /* The fitted points count too, since a narrow feature may have no point held out. */
    double error =
        fmax(c->held_out_rms, c->fitted_rms) + FORWARD_SHARE * DBL_EPSILON * c->weight_norm;
    double width_price = is_condensed(problem) ? CONDENSED_WIDTH_PRICE : WIDTH_PRICE;
    double cost = log(error + DBL_MIN) + width_price * log((double)c->width) +
                  WEIGHT_PRICE * log1p(c->weight_norm / problem->series->amplitude);
    cost += SWING_PRICE * pow(fmax(c->overshoot / problem->series->amplitude - FREE_SWING, 0), 2);
    if (problem->partition->noise == 0)
        cost += MISFIT_PRICE * log(c->fitted_rms + NEGLIGIBLE_MISFIT);
    return cost;
}

static bool is_better(const qinet_candidate *a, const qinet_candidate *b,
                      const qinet_sample_problem *problem) {
    if (meets_tolerance(a, problem) != meets_tolerance(b, problem))
        return meets_tolerance(a, problem);
    if (meets_tolerance(a, problem) && a->width != b->width)
        return a->width < b->width;
    return cost(a, problem) < cost(b, problem);
}

typedef struct {
    qinet_sample_problem *problem;
    qinet_candidate best;
    double most_cells, work_limit;
    qinet_candidate tried[MAX_CANDIDATES];
    size_t candidates;
} search;

static bool is_spent(const search *s) {
    return s->candidates == MAX_CANDIDATES ||
           (s->candidates > 0 && s->problem->work > s->work_limit);
}

/* Runs a candidate unless one like it has been run, and keeps it if it is the best. */
static qinet_status attempt(bool *improved, search *s, double cells, double level,
                            qinet_error *error) {
    qinet_candidate candidate = {.grid = s->best.grid,
                                 .cells = round(fmin(fmax(cells, 1), s->most_cells)),
                                 .level = fmin(fmax(level, LEAST_LEVEL), GREATEST_LEVEL)};
    *improved = false;
    for (size_t k = 0; k < s->candidates; k++)
        if (s->tried[k].cells == candidate.cells &&
            fabs(log(s->tried[k].level / candidate.level)) < 0.1)
            return QINET_OK;
    if (is_spent(s))
        return QINET_OK;
    s->tried[s->candidates++] = candidate;
    QINET_TRY(qinet_candidate_run(&candidate, s->problem, error));
    *improved = s->candidates == 1 || is_better(&candidate, &s->best, s->problem);
    if (*improved)
        s->best = candidate;
    qinet_progress progress = {"fitting", NAN, s->best.width,
                               scalbn(s->best.max_error, s->problem->series->exponent)};
    return qinet_control_report(&s->problem->options->control, progress, error);
}

/* Steps by these factors for as long as that improves, and then looks `patience` steps further. */
static qinet_status walk(bool *moved, search *s, double cells, double level, int patience,
                         qinet_error *error) {
    for (int steps = 1; steps <= 1 + patience;) {
        bool improved;
        double next = s->best.cells * pow(cells, steps);
        next = cells > 1 ? ceil(next) : floor(next);
        QINET_TRY(attempt(&improved, s, next, s->best.level * pow(level, steps), error));
        *moved |= improved;
        steps = improved ? 1 : steps + 1;
    }
    return QINET_OK;
}

/* Whether the best fit is as close to many averaged samples as their noise allows. The residuals
 * are then the estimate, and near neighbours of the fit differ from it only by chance. */
static bool is_lost_in_noise(const qinet_candidate *best, const qinet_sample_problem *problem) {
    double noise = problem->partition->noise;
    return is_condensed(problem) && noise > problem->tolerance &&
           best->held_out_rms <= QINET_NOISE_MARGIN * noise &&
           !qinet_has_tolerance(problem->options);
}

static qinet_status descend(search *s, int stride, qinet_error *error) {
    while (stride < STRIDES - is_lost_in_noise(&s->best, s->problem)) {
        double cells = pow(CELLS_STRIDE, ldexp(1, -stride)),
               level = pow(LEVEL_STRIDE, ldexp(1, -stride));
        int patience = stride == 0;
        bool moved = false;
        bool met = meets_tolerance(&s->best, s->problem);
        /* More cells are the likelier step for a fit that is still above the noise. */
        bool up = !met && s->best.fitted_rms > QINET_NOISE_MARGIN * s->problem->partition->noise;
        QINET_TRY(walk(&moved, s, up ? cells : 1 / cells, 1, patience, error));
        if (!moved && !met)
            QINET_TRY(walk(&moved, s, up ? 1 / cells : cells, 1, patience, error));
        QINET_TRY(walk(&moved, s, 1, level, patience, error));
        QINET_TRY(walk(&moved, s, 1, 1 / level, patience, error));
        stride += !moved;
    }
    return QINET_OK;
}

static qinet_status guess_cells(double *cells, qinet_grid_kind grid, double level,
                                const qinet_sample_problem *problem, qinet_error *error) {
    qinet_map map;
    qinet_status status =
        qinet_sample_map(&map, problem, grid, qinet_sample_aim(problem, level), error);
    *cells = map.cells;
    qinet_map_clear(&map);
    return status;
}

/* If no segment is resolved, the samples show neither their noise nor that it is small. */
static double guess_level(const qinet_sample_problem *problem) {
    const qinet_partition *partition = problem->partition;
    bool shown = partition->noise > 0;
    for (size_t k = 0; k < partition->count; k++)
        shown |= partition->segments[k].state == QINET_SEGMENT_ACCURATE;
    double level =
        fmax(partition->noise, TOLERANCE_SHARE * problem->tolerance) / problem->series->amplitude;
    return shown ? level : fmax(level, UNKNOWN_LEVEL);
}

static search begin(qinet_sample_problem *problem, qinet_grid_kind grid, double most_cells,
                    double work_limit) {
    return (search){
        .problem = problem, .best.grid = grid, .most_cells = most_cells, .work_limit = work_limit};
}

/* Holds out every point in turn, for the estimate. The search goes on if that shows the tolerance
 * to have been met by luck. */
static qinet_status confirm(qinet_candidate *best, qinet_sample_problem *problem, double most_cells,
                            qinet_error *error) {
    search s = begin(problem, best->grid, most_cells, WORK_BUDGET);
    bool improved;
    problem->thorough = true;
    QINET_TRY(attempt(&improved, &s, best->cells, best->level, error));
    if (meets_tolerance(best, problem) && !meets_tolerance(&s.best, problem))
        QINET_TRY(descend(&s, 1, error));
    *best = s.best;
    return QINET_OK;
}

qinet_status qinet_candidate_search(qinet_candidate *best, bool *cut_short,
                                    qinet_sample_problem *problem, qinet_error *error) {
    qinet_grid_kind asked = problem->options->grid, kinds[2];
    double level = guess_level(problem), graded, even;
    QINET_TRY(guess_cells(&graded, QINET_GRID_GRADED, level, problem, error));
    QINET_TRY(guess_cells(&even, QINET_GRID_UNIFORM, level, problem, error));
    double most_cells =
        fmin(CELLS_PER_POINT * fmax((double)problem->points.count, fmin(graded, PASSING_CELLS)),
             (double)problem->max_width);
    size_t count = 0;
    if (asked == QINET_GRID_UNIFORM || (asked == QINET_GRID_AUTO && even < HOPELESS * graded))
        kinds[count++] = QINET_GRID_UNIFORM;
    if (count == 0 || (asked == QINET_GRID_AUTO && even > WORTHWHILE * graded))
        kinds[count++] = QINET_GRID_GRADED;
    for (size_t k = 0; k < count; k++) {
        search s =
            begin(problem, kinds[k], most_cells, WORK_BUDGET * (double)(k + 1) / (double)count);
        bool improved;
        QINET_TRY(
            attempt(&improved, &s, kinds[k] == QINET_GRID_UNIFORM ? even : graded, level, error));
        QINET_TRY(descend(&s, 0, error));
        if (k == 0 || is_better(&s.best, best, problem)) {
            *best = s.best;
            *cut_short = problem->work > s.work_limit;
        }
    }
    if (problem->work >= WORK_BUDGET / 2 || is_lost_in_noise(best, problem))
        return QINET_OK;
    return confirm(best, problem, most_cells, error);
}
