/* The narrowest network within the limits. */
#include "src/fit/search.h"

/* The logarithm of the error falls by about this much when that of the width rises by one. */
#define USUAL_RATE 20.0
/* A step at a lower rate gains little. */
#define LEAST_RATE 1.5
/* The least and greatest factors by which a step changes the width before it is bracketed. */
#define LEAST_STEP 1.03
#define GREATEST_STEP 1.5
/* A round of balancing gains little if it leaves more than this share of the excess. */
#define LEAST_GAIN 0.75
/* A layout is tried if it is expected to need at most so many times the width that is allowed, or
 * that the other kind needs. Balancing may take half of a graded one. */
#define UNIFORM_OPTIMISM 1.7
#define GRADED_OPTIMISM 2.5
/* The function is evenly sharp if grading is expected to save less than this factor. */
#define EVEN_RATIO 1.2
/* A width of so many times what was expected shows that the scan misjudged the function, as it does
 * a polynomial that its pieces hold exactly. */
#define SURPRISING_WIDTH 4.0
/* Balancing ends once it changes the width by less than this share. */
#define SETTLED 0.02
/* An error of this share of the swing, or more, leaves only a few digits. */
#define FEW_DIGITS 1e-7

enum {
    PATIENCE = 2, /* steps in a row that gain little, after which a layout is given up */
    MOST_BALANCE_ROUNDS = 14,
    WIDE = 1500 /* from here on, the other kind of grid is tried only if it promises to be better */
};

/* How closely the narrowest width is sought. */
static size_t slack(const qinet_search *search, size_t width) {
    return 1 + width / qinet_search_by_cost(search, 80, 30, 16);
}

/* The greatest width that would be an improvement. */
static size_t width_to_beat(const qinet_search *search) {
    size_t width = search->best.width;
    return qinet_search_succeeded(search) ? width - slack(search, width) : search->most_width;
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

/* Whether the figure that was at fault has fallen fast enough with the width to go on. */
static bool gains(const qinet_trial *wider, const qinet_trial *narrower) {
    double share = pow((double)narrower->width / (double)wider->width, LEAST_RATE);
    if (narrower->forward > 0)
        return wider->forward > 0 && wider->forward < share * narrower->forward;
    return narrower->width == 0 || wider->forward > 0 || wider->error < share * narrower->error;
}

/* Closes in on the narrowest width that serves, from the expected one or from below the best. */
static qinet_status narrow_down(qinet_search *search, qinet_layout *layout, double expected,
                                double leap, qinet_error *error) {
    bracket b = {{0, 0}, {0, 0}};
    size_t limit = width_to_beat(search);
    if (qinet_search_succeeded(search))
        limit = (size_t)(leap * (double)limit);
    size_t width = qinet_search_succeeded(search) || expected > limit ? limit : (size_t)expected;
    qinet_trial previous = {0};
    double boldness = 1;
    for (int idle = 0; idle < PATIENCE && width > 0 && !qinet_search_is_spent(search);) {
        qinet_trial outcome;
        width = width < limit ? width : limit;
        QINET_TRY(qinet_search_try(&outcome, search, layout, width, QINET_KEEP_KNOTS, error));
        double excess = qinet_search_excess(search, &outcome);
        bool passed = excess <= 1;
        b.width[passed] = width;
        b.excess[passed] = excess;
        search->cramped |= !passed && width == search->most_width;
        if (b.width[1] ? b.width[1] - b.width[0] <= slack(search, b.width[1])
                       : width == limit || isinf(excess))
            break;
        idle = b.width[1] || gains(&outcome, &previous) ? 0 : idle + 1;
        previous = outcome;
        width = next_width(&b, boldness);
        boldness *= 2;
    }
    return QINET_OK;
}

/* A round takes the knots only part of the way. Rounds go on while they narrow a network that
 * serves, or improve one that does not. */
static qinet_status balance(qinet_search *search, qinet_layout *layout, qinet_error *error) {
    double least = INFINITY;
    size_t passes = 0;
    for (int round = 0, idle = 0;
         round < MOST_BALANCE_ROUNDS && idle < PATIENCE && !qinet_search_is_spent(search);
         round++) {
        qinet_trial outcome;
        double width = fmin(qinet_layout_width(layout), (double)search->most_width);
        QINET_TRY(qinet_search_try(&outcome, search, layout, (size_t)width, QINET_BALANCE_TO_LIMIT,
                                   error));
        double excess = qinet_search_excess(search, &outcome), next = qinet_layout_width(layout);
        if (excess <= 1 &&
            (++passes >= qinet_search_by_cost(search, 5, 4, 2) || next > (1 - SETTLED) * width))
            break;
        idle = excess <= 1 || excess < LEAST_GAIN * least || next < (1 - SETTLED) * width
                   ? 0
                   : idle + 1;
        least = excess <= 1 ? INFINITY : fmin(least, excess);
    }
    return QINET_OK;
}

/* Other shapes of a layout, as factors on its bandwidth, its halo and the width at which to start.
 * A wave may do with far fewer neurons than a width at which its forward pass resonates. A lower
 * bandwidth aliases less, and needs larger weights. A function needs more halo if it steepens at an
 * end, and less if it is flat there. */
static const struct {
    double bandwidth, halo, leap;
    bool rescues; /* it may succeed where the usual shape has failed */
} variants[] = {{1, 1.05, 0.88, false},
                {0.92, 1.05, 1, true},
                {1, 1.35, 1, true},
                {0.86, 1.05, 1, false},
                {0.9, 0.72, 1, false}};

static qinet_status search_layout(qinet_search *search, qinet_layout *layout, qinet_error *error) {
    if (layout->map.knots)
        QINET_TRY(balance(search, layout, error));
    double expected = qinet_layout_width(layout), bandwidth = layout->bandwidth,
           halo = layout->halo;
    QINET_TRY(narrow_down(search, layout, expected, 1, error));
    if (qinet_search_met_noise(search))
        return QINET_OK;
    for (size_t i = 0; i < qinet_search_by_cost(search, sizeof variants / sizeof *variants, 3, 1);
         i++) {
        layout->bandwidth = bandwidth * variants[i].bandwidth;
        layout->halo = halo * variants[i].halo;
        if (variants[i].rescues || qinet_search_succeeded(search))
            QINET_TRY(narrow_down(search, layout, expected, variants[i].leap, error));
    }
    /* A plain callback may be costly, and has no proof to catch what sparse samples miss. */
    bool rough = layout->map.knots && search->best.width <= QINET_FEW_NEURONS &&
                 search->limits.error >= FEW_DIGITS * qinet_scan_swing(search->scan);
    return rough && qinet_source_is_exact(search->source) ? qinet_search_shrink(search, error)
                                                          : QINET_OK;
}

static bool is_promising(const qinet_search *search, const qinet_layout *layout) {
    double optimism = layout->map.knots ? GRADED_OPTIMISM : UNIFORM_OPTIMISM;
    double least = layout->map.cells / optimism;
    if (!search->best.network)
        return least <= (double)search->most_width;
    /* After a failure, a layout that is far wider is tried only while that is cheap. */
    return least <= (double)search->best.width ||
           (!qinet_search_succeeded(search) && least < WIDE / 4.0);
}

/* Each kind is searched on its own, so that `auto` gives the narrower of the two results. */
static qinet_status compete(qinet_search *search, qinet_layout *layout, qinet_error *error) {
    if (!qinet_search_allows(search, qinet_layout_kind(layout)) || qinet_search_met_noise(search))
        return QINET_OK;
    if (!is_promising(search, layout)) {
        search->cramped |= !search->best.network;
        return QINET_OK;
    }
    qinet_search own = qinet_search_afresh(search);
    qinet_status status = search_layout(&own, layout, error);
    qinet_search_offer(search, own.best);
    search->cramped |= own.cramped || !own.best.network;
    search->last_work = own.last_work;
    return status;
}

static qinet_status compete_both(qinet_search *search, qinet_layout *uniform, qinet_layout *graded,
                                 qinet_error *error) {
    double aim = qinet_search_aim(search);
    QINET_TRY(
        qinet_layout_init(uniform, search->source, search->scan, QINET_GRID_UNIFORM, aim, error));
    QINET_TRY(
        qinet_layout_init(graded, search->source, search->scan, QINET_GRID_GRADED, aim, error));
    bool even = qinet_layout_width(uniform) < EVEN_RATIO * qinet_layout_width(graded);
    QINET_TRY(compete(search, even ? uniform : graded, error));
    bool foreseen = (double)search->best.width < SURPRISING_WIDTH * qinet_layout_width(uniform);
    if (even && foreseen && search->best.width >= WIDE)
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
