/* The least error at a given width. A layout for a looser error has a larger bandwidth, a shorter
 * halo and less depth at a singular point, so what is sought is the error for which to make it. */
#include "src/fit/search.h"

/* The ratio between the errors for which successive layouts are made. */
#define AIM_STEP 8.0
/* Layouts that aim further than this below what the width reaches are all much alike. */
#define AIM_RANGE 512.0
/* A layout is tried if it is expected to need at most so many times the width. */
#define OPTIMISM 2.5
/* The factor by which a search for the narrowest network is asked to beat the best error. */
#define TIGHTENING 3.0

/* A few neurons that are spread over a whole map leave none for its feature. A negative halo draws
 * them to the middle of the map, which is where the knots crowd. */
static qinet_status huddle(qinet_search *search, qinet_layout *layout, size_t width,
                           qinet_error *error) {
    static const double bare_cells_per_neuron[] = {0, 0.15, 0.3, 0.6, 1.2, 2.4, 5};
    double halo = layout->halo, bandwidth = layout->bandwidth;
    for (size_t i = 0; i < sizeof bare_cells_per_neuron / sizeof *bare_cells_per_neuron; i++)
        for (int softness = 1; softness <= 2; softness++) {
            qinet_trial outcome;
            layout->halo = -bare_cells_per_neuron[i] * (double)width;
            layout->bandwidth = bandwidth / softness;
            QINET_TRY(qinet_search_try(&outcome, search, layout, width, QINET_KEEP_KNOTS, error));
        }
    layout->halo = halo;
    layout->bandwidth = bandwidth;
    return QINET_OK;
}

/* Tries the layout for an error of `aim`, unless it is expected to need more than `most_expected`.
 */
static qinet_status try_aim(qinet_search *search, qinet_grid_kind kind, double aim, size_t width,
                            double most_expected, qinet_error *error) {
    qinet_layout layout;
    qinet_status status =
        qinet_layout_init(&layout, search->source, search->scan, kind, aim, error);
    double expected = qinet_layout_width(&layout);
    /* Spare neurons gain nothing on what the scan did not resolve. */
    if (search->scan->exhausted)
        width = (size_t)fmin((double)width, OPTIMISM * expected);
    if (status == QINET_OK && expected <= most_expected && kind == QINET_GRID_GRADED &&
        width <= QINET_FEW_NEURONS)
        status = huddle(search, &layout, width, error);
    for (size_t round = 0; status == QINET_OK && expected <= most_expected; round++) {
        qinet_trial outcome;
        status = qinet_search_try(&outcome, search, &layout, width, QINET_BALANCE_AT_LEVEL, error);
        if (kind == QINET_GRID_UNIFORM || round == qinet_search_by_cost(search, 4, 2, 1))
            break;
    }
    qinet_layout_clear(&layout);
    return status;
}

/* Loosens the aim step by step, from where the width might do until it is clear that it does. */
static qinet_status sweep_aims(qinet_search *search, qinet_grid_kind kind, size_t width,
                               qinet_error *error) {
    double swing = qinet_scan_swing(search->scan), aim = fmin(qinet_search_aim(search), swing);
    bool only_uniform = !qinet_search_allows(search, QINET_GRID_GRADED);
    for (;;) {
        bool last = aim > swing / AIM_STEP;
        bool last_resort = last && (width <= QINET_CHEAP_WIDTH || only_uniform);
        double most_expected = last_resort ? INFINITY : OPTIMISM * (double)width;
        QINET_TRY(try_aim(search, kind, aim, width, most_expected, error));
        double reached = search->best.network ? search->best.error : 0;
        if (last || (search->best.network && (aim > reached || qinet_search_is_spent(search))))
            return QINET_OK;
        aim = fmin(fmax(AIM_STEP * aim, reached / AIM_RANGE), swing);
    }
}

qinet_status qinet_search_shrink(qinet_search *search, qinet_error *error) {
    for (size_t failed = 0; qinet_search_succeeded(search) && failed + 1 < search->best.width;) {
        size_t width = (failed + search->best.width) / 2;
        qinet_search own = qinet_search_afresh(search);
        qinet_status status = sweep_aims(&own, search->best.kind, width, error);
        if (!qinet_search_succeeded(&own))
            failed = width;
        qinet_search_offer(search, own.best);
        QINET_TRY(status);
    }
    return QINET_OK;
}

/* The search for the narrowest network is more thorough, and is worth its cost at a small width. */
static qinet_status tighten(qinet_search *search, size_t width, qinet_error *error) {
    while (search->best.network && search->best.error > search->limits.error) {
        qinet_search tighter = qinet_search_afresh(search);
        tighter.most_width = qinet_search_room(width);
        tighter.limits.error = fmax(search->best.error / TIGHTENING, search->limits.error);
        tighter.limits.forward *= tighter.limits.error / search->limits.error;
        qinet_status status = qinet_search_narrowest(&tighter, error);
        if (status != QINET_OK || !qinet_search_succeeded(&tighter) || tighter.best.width > width) {
            qinet_network_free(tighter.best.network);
            return status;
        }
        qinet_search_offer(search, tighter.best);
    }
    return QINET_OK;
}

qinet_status qinet_search_closest(qinet_search *search, size_t width, qinet_error *error) {
    for (qinet_grid_kind kind = QINET_GRID_UNIFORM; kind <= QINET_GRID_GRADED; kind++) {
        if (!qinet_search_allows(search, kind))
            continue;
        qinet_search own = qinet_search_afresh(search);
        qinet_status status = sweep_aims(&own, kind, width, error);
        qinet_search_offer(search, own.best);
        QINET_TRY(status);
    }
    return width <= QINET_CHEAP_WIDTH && !search->scan->exhausted ? tighten(search, width, error)
                                                                  : QINET_OK;
}
