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
    for (;;) {
        bool last = aim > swing / AIM_STEP;
        double most_expected =
            last && width <= QINET_CHEAP_WIDTH ? INFINITY : OPTIMISM * (double)width;
        QINET_TRY(try_aim(search, kind, aim, width, most_expected, error));
        double reached = search->best.network ? search->best.error : 0;
        if (last || (search->best.network && (aim > reached || qinet_search_is_spent(search))))
            return QINET_OK;
        aim = fmin(fmax(AIM_STEP * aim, reached / AIM_RANGE), swing);
    }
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
