/* The survey always halves the piece with the worst model, so that the largest values are met
 * early, and the tails of a spike are never resolved against their own tiny size. */
#include "ref/function/survey.h"

#include "ref/function/enclose.h"
#include "ref/function/explain.h"
#include "ref/function/function.h"
#include "ref/function/piece.h"
#include "ref/function/sample.h"
#include "ref/function/singular.h"
#include "ref/support/ball.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    PRECISION = 64,
    RESOLUTION_BITS = 20, /* a piece is resolved to 2^-20 of max |f| */
    NOISE_BITS = 128,     /* a function that seems zero is resolved to its rounding errors here */
    NOISE_MARGIN = 16,
    MAX_DEPTH = 2200,       /* halvings, enough to get from the largest double to the least */
    MAX_RESOLUTION = 1200,  /* bits between the centre of a piece and its radius */
    INSPECTION_STEP = 8,    /* a piece without a model is inspected every so many halvings */
    INSPECTION_BITS = 1200, /* on a cell 2^-1200 as wide as the interval */
    WORK_BUDGET = 1 << 19,  /* the work of the models times the function's cost */
    LEAST_COST = 8,         /* the overhead of a model, in nodes */
    LEAST_MODELS = 2048,    /* however costly the function is */
    REPORT_STEP = 64
};

typedef struct {
    const qinet_function *function;
    unsigned derivative;
    double lower, upper;
    qinet_error *error;

    qinet_cell whole;
    qinet_heap heap;
    qinet_model model;
    size_t models, work;
    mag_t largest; /* a proved lower bound on max |f| */
    mag_t noise, tolerance;
} surveyor;

/* Takes note of a ball that holds f(x). */
static qinet_status observe(surveyor *s, const arb_t value, const arf_t x) {
    mag_t size;
    mag_init(size);
    arb_get_mag_lower(size, value);
    mag_max(s->largest, s->largest, size);
    mag_clear(size);
    if (mag_cmp_2exp_si(s->largest, DBL_MAX_EXP) >= 0)
        return qinet_explain_overflow(s->derivative, arf_get_d(x, ARF_RND_NEAR), s->error);
    if (mag_is_zero(s->largest))
        mag_mul_2exp_si(s->tolerance, s->noise, NOISE_MARGIN);
    else
        mag_mul_2exp_si(s->tolerance, s->largest, -RESOLUTION_BITS);
    return QINET_OK;
}

/* The direction into the interval, if x is one of its ends; or else 0. */
static int inward(const surveyor *s, const arf_t x) {
    return (arf_cmp_d(x, s->lower) <= 0) - (arf_cmp_d(x, s->upper) >= 0);
}

static qinet_status refuse(const surveyor *s, const arf_t x) {
    return qinet_explain_point(s->function, s->derivative, x, inward(s, x), s->error);
}

/* Evaluates at a place in a cell, and refuses if there is no value. */
static qinet_status sample(surveyor *s, const qinet_cell *cell, double place) {
    arb_t value;
    arf_t x;
    arb_init(value);
    arf_init(x);
    qinet_cell_point(x, cell, place);
    qinet_status status =
        qinet_function_require(value, s->function, s->derivative, x, inward(s, x), s->error);
    if (status == QINET_OK)
        status = observe(s, value, x);
    arb_clear(value);
    arf_clear(x);
    return status;
}

/* Samples the ends, and a point that no symmetry favours. If all three may be zero, their rounding
 * errors show how large the terms are that cancel. */
static qinet_status begin(surveyor *s) {
    static const double places[] = {-1, 1, 0.2360679774997897};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        QINET_TRY(sample(s, &s->whole, places[i]));
    if (!mag_is_zero(s->largest))
        return QINET_OK;
    arb_t value;
    arb_init(value);
    qinet_cell_point(arb_midref(value), &s->whole, places[2]);
    qinet_function_value(value, s->function, s->derivative, value, NOISE_BITS);
    mag_set(s->noise, arb_radref(value));
    if (mag_is_special(s->noise))
        mag_set_ui_2exp_si(s->noise, 1, -NOISE_BITS);
    mag_mul_2exp_si(s->tolerance, s->noise, NOISE_MARGIN);
    arb_clear(value);
    return QINET_OK;
}

static qinet_status add_piece(surveyor *s, const qinet_cell *cell) {
    s->work += qinet_function_model(&s->model, s->function, s->derivative, cell, QINET_PIECE_DEGREE,
                                    s->tolerance, PRECISION);
    s->models++;
    QINET_TRY(qinet_heap_push(&s->heap, cell, &s->model, s->error));
    arb_t value;
    arb_init(value);
    arb_poly_get_coeff_arb(value, s->model.polynomial, 0);
    arb_add_error_mag(value, s->model.remainder);
    qinet_status status = observe(s, value, cell->centre);
    /* A rough model hides the value at its centre, which may be the largest yet. */
    bool hidden = arb_is_finite(value) && mag_cmp(s->model.remainder, s->tolerance) > 0 &&
                  mag_cmp(s->model.remainder, s->largest) > 0 &&
                  arf_cmpabs_mag(arb_midref(value), s->largest) > 0;
    arb_clear(value);
    return status == QINET_OK && hidden ? sample(s, cell, 0) : status;
}

/* Refuses if the interval holds the point, and even a minute cell about it has no model. */
static qinet_status inspect_point(surveyor *s, const arf_t point) {
    if (arf_cmp_d(point, s->lower) < 0 || arf_cmp_d(point, s->upper) > 0)
        return QINET_OK;
    qinet_cell cell;
    qinet_cell_init(&cell);
    arf_set(cell.centre, point);
    arf_mul_2exp_si(cell.radius, s->whole.radius, -INSPECTION_BITS);
    if (inward(s, point))
        qinet_cell_half(&cell, &cell, inward(s, point));
    qinet_function_model(&s->model, s->function, s->derivative, &cell, 0, s->tolerance,
                         INSPECTION_BITS);
    qinet_cell_clear(&cell);
    return qinet_model_is_finite(&s->model) ? QINET_OK : refuse(s, point);
}

/* A cell without a model may hold a fault, or may only be too wide. */
static qinet_status inspect(surveyor *s, const qinet_cell *cell) {
    qinet_anchor anchor;
    arb_t ball;
    qinet_anchor_init(&anchor, &s->function->pool, INSPECTION_BITS);
    arb_init(ball);
    qinet_cell_ball(ball, cell);
    const qinet_node *culprit =
        qinet_singular_culprit(s->function, s->derivative + 1, ball, anchor.precision);
    qinet_status status = QINET_OK;
    if (culprit && qinet_anchor_find(&anchor, culprit, ball)) {
        /* The exact ends of a cell about a point such as exp(-1e15) would fill memory. */
        arb_set(ball, anchor.location);
        if (arf_cmpabs_2exp_si(arb_midref(ball), -QINET_MAX_PRECISION) < 0)
            arb_zero(ball);
        status = inspect_point(s, arb_midref(ball));
    }
    arb_clear(ball);
    qinet_anchor_clear(&anchor);
    return status;
}

static qinet_status give_up(const surveyor *s, const qinet_piece *piece, bool too_deep,
                            size_t depth) {
    bool finite = mag_is_finite(piece->remainder);
    if (too_deep && !finite && !s->function->expression)
        return refuse(s, piece->cell.centre);
    return QINET_FAIL(s->error, QINET_ERROR_UNDECIDED,
                      "%s %s near x = %.6g: the survey stopped at its budget of %zu %s",
                      qinet_explain_subject(s->derivative),
                      finite ? "varies too quickly to be resolved"
                             : "could not be proved continuous",
                      arf_get_d(piece->cell.centre, ARF_RND_NEAR) + 0.0,
                      too_deep ? depth : s->heap.count, too_deep ? "halvings" : "pieces");
}

static qinet_status halve_worst(surveyor *s) {
    const qinet_piece *worst = s->heap.pieces;
    slong scale = arf_abs_bound_lt_2exp_si(worst->cell.radius);
    slong depth = arf_abs_bound_lt_2exp_si(s->whole.radius) - scale;
    bool too_deep =
        depth >= MAX_DEPTH || arf_cmpabs_2exp_si(worst->cell.centre, scale + MAX_RESOLUTION) >= 0;
    size_t budget = WORK_BUDGET / FLINT_MAX(s->function->cost, LEAST_COST);
    if (too_deep || (s->work >= budget && s->models >= LEAST_MODELS))
        return give_up(s, worst, too_deep, depth);
    if (mag_is_inf(worst->remainder)) {
        /* Each half sees only its own side of the centre, so continuity there is proved now. */
        QINET_TRY(sample(s, &worst->cell, 0));
        if (depth % INSPECTION_STEP == INSPECTION_STEP - 1)
            QINET_TRY(inspect(s, &worst->cell));
    }

    qinet_cell halves[2];
    for (int i = 0; i < 2; i++) {
        qinet_cell_init(halves + i);
        qinet_cell_half(halves + i, &worst->cell, 2 * i - 1);
    }
    qinet_heap_pop(&s->heap);
    qinet_status status = QINET_OK;
    for (int i = 0; i < 2; i++) {
        if (status == QINET_OK)
            status = add_piece(s, halves + i);
        qinet_cell_clear(halves + i);
    }
    return status;
}

static qinet_status resolve(surveyor *s, const qinet_control *control) {
    QINET_TRY(begin(s));
    QINET_TRY(add_piece(s, &s->whole));
    for (size_t step = 0; mag_cmp(s->heap.pieces->remainder, s->tolerance) > 0; step++) {
        if (step % REPORT_STEP == 0 || mag_is_inf(s->heap.pieces->remainder)) /* a slow step */
            QINET_TRY(qinet_control_report(control, (qinet_progress){"surveying", NAN, 0, NAN},
                                           s->error));
        QINET_TRY(halve_worst(s));
    }
    return QINET_OK;
}

/* Appends a number to an ascending list, unless it is there already. */
static void append(double *list, size_t *count, double x) {
    if (*count == 0 || x > list[*count - 1])
        list[(*count)++] = x;
}

/* Sets the bounds on max |f|, from the highest piece. */
static qinet_status measure_height(qinet_survey *survey, surveyor *s) {
    const qinet_piece *highest = s->heap.pieces;
    for (size_t i = 0; i < s->heap.count; i++) {
        const qinet_piece *piece = s->heap.pieces + i;
        survey->upper = fmax(survey->upper, qinet_mag_upper(piece->bound));
        if (mag_cmp(piece->peak, highest->peak) > 0)
            highest = piece;
    }
    QINET_TRY(sample(s, &highest->cell, highest->peak_at));
    arf_t x;
    arf_init(x);
    arf_set_mag(x, s->largest);
    survey->lower = arf_get_d(x, ARF_RND_FLOOR);
    survey->negligible = survey->lower == 0;
    arf_clear(x);
    return QINET_OK;
}

static qinet_status summarise(qinet_survey *survey, surveyor *s) {
    QINET_TRY(measure_height(survey, s));
    survey->breaks = malloc((s->heap.count + 1) * sizeof(double));
    if (!survey->breaks)
        return QINET_OUT_OF_MEMORY(s->error);
    qinet_heap_sort(&s->heap);
    size_t breaks = 0;
    append(survey->breaks, &breaks, s->lower);
    arf_t end;
    arf_init(end);
    for (size_t i = 0; i < s->heap.count; i++) {
        const qinet_piece *piece = s->heap.pieces + i;
        qinet_cell_point(end, &piece->cell, 1);
        append(survey->breaks, &breaks, arf_get_d(end, ARF_RND_NEAR));
        double step = i ? fabs(piece->first - piece[-1].last) : 0;
        survey->variation = fmin(survey->variation + piece->variation + step, DBL_MAX);
    }
    arf_clear(end);
    survey->piece_count = breaks - 1;
    return QINET_OK;
}

qinet_status qinet_function_survey(qinet_survey *survey, const qinet_function *function,
                                   unsigned derivative, double lower, double upper,
                                   const qinet_control *control, qinet_error *error) {
    *survey = (qinet_survey){0};
    if (derivative > QINET_MAX_DERIVATIVE)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the order of a derivative is at most %d",
                          QINET_MAX_DERIVATIVE);
    if (!isfinite(lower) || !isfinite(upper) || lower >= upper)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the interval [%g, %g] is empty or infinite",
                          lower, upper);
    surveyor s = {.function = function,
                  .derivative = derivative,
                  .lower = lower,
                  .upper = upper,
                  .error = error};
    qinet_cell_init(&s.whole);
    qinet_cell_set_interval(&s.whole, lower, upper);
    qinet_model_init(&s.model);
    mag_init(s.largest);
    mag_init(s.noise);
    mag_init(s.tolerance);
    qinet_status status = resolve(&s, control);
    if (status == QINET_OK)
        status = summarise(survey, &s);
    if (status != QINET_OK)
        qinet_survey_clear(survey);
    qinet_heap_clear(&s.heap);
    qinet_cell_clear(&s.whole);
    qinet_model_clear(&s.model);
    mag_clear(s.largest);
    mag_clear(s.noise);
    mag_clear(s.tolerance);
    return status;
}

void qinet_survey_clear(qinet_survey *survey) {
    free(survey->breaks);
    *survey = (qinet_survey){0};
}

qinet_status qinet_function_check(const qinet_function *function, qinet_interval interval,
                                  const qinet_control *control, qinet_error *error) {
    QINET_TRY(qinet_interval_check(interval, error));
    qinet_survey survey;
    QINET_TRY(qinet_function_survey(&survey, function, 0, interval.lower, interval.upper, control,
                                    error));
    qinet_survey_clear(&survey);
    return QINET_OK;
}
