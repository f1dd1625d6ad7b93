#include "src/fit/search.h"

#include <stdlib.h>

/* Balancing aims at this share of the limit or level. */
#define BALANCE_AIM 0.15
/* In multiplications. A search may always make a few trials, however costly. */
#define COSTLY 5e7
#define VERY_COSTLY 4e8
#define WORK_BUDGET 1e10
#define TRIALS_TO_SUCCEED 3
#define TRIALS_TO_NARROW 7
/* The share of a width that proved too large to which the search is then confined. */
#define RETREAT 0.7

qinet_search qinet_search_afresh(const qinet_search *search) {
    return (qinet_search){.source = search->source,
                          .scan = search->scan,
                          .most_width = search->most_width,
                          .limits = search->limits,
                          .noise_allowance = search->noise_allowance};
}

double qinet_search_excess(const qinet_search *search, const qinet_trial *trial) {
    return fmax(trial->error / search->limits.error, trial->forward / search->limits.forward);
}

bool qinet_search_succeeded(const qinet_search *search) {
    return search->best.network && qinet_search_excess(search, &search->best) <= 1;
}

bool qinet_search_allows(const qinet_search *search, qinet_grid_kind kind) {
    qinet_grid_kind asked = search->source->options->grid;
    return asked == QINET_GRID_AUTO || asked == kind;
}

double qinet_search_aim(const qinet_search *search) {
    double aim = fmax(search->limits.error, qinet_scan_floor(search->scan));
    return search->scan->exhausted ? fmax(aim, search->scan->unresolved.misfit) : aim;
}

size_t qinet_search_by_cost(const qinet_search *search, size_t cheap, size_t costly,
                            size_t very_costly) {
    return search->last_work < COSTLY        ? cheap
           : search->last_work < VERY_COSTLY ? costly
                                             : very_costly;
}

bool qinet_search_met_noise(const qinet_search *search) {
    double excess = search->best.error / search->limits.error;
    return excess > 1 && excess <= search->noise_allowance;
}

bool qinet_search_is_spent(const qinet_search *search) {
    return search->work > WORK_BUDGET &&
           search->work > (qinet_search_succeeded(search) ? TRIALS_TO_NARROW : TRIALS_TO_SUCCEED) *
                              search->last_work;
}

static bool is_better(const qinet_search *search, const qinet_trial *trial) {
    const qinet_trial *best = &search->best;
    double excess = qinet_search_excess(search, trial);
    if (!best->network)
        return true;
    if (qinet_search_succeeded(search))
        return excess <= 1 && trial->width < best->width;
    if (trial->error <= search->limits.error && best->error <= search->limits.error)
        return excess < qinet_search_excess(search, best);
    return trial->error < best->error;
}

void qinet_search_offer(qinet_search *search, qinet_trial trial) {
    if (trial.network && is_better(search, &trial)) {
        qinet_network_free(search->best.network);
        search->best = trial;
        search->source->progress.error = trial.error;
    } else {
        qinet_network_free(trial.network);
    }
}

static qinet_status try_width(qinet_trial *outcome, double *strain, qinet_search *search,
                              qinet_layout *layout, size_t width, qinet_error *error) {
    qinet_status status =
        qinet_trial_run(outcome, strain, layout, search->source, width, search->limits, error);
    if (status == QINET_ERROR_LIMIT) {
        *outcome = (qinet_trial){.error = INFINITY};
        search->most_width = (size_t)ceil(RETREAT * (double)width);
        return QINET_OK;
    }
    QINET_TRY(status);
    search->last_work = outcome->work;
    search->work += outcome->work;
    qinet_search_offer(search, *outcome);
    outcome->network = NULL;
    return QINET_OK;
}

qinet_status qinet_search_try(qinet_trial *outcome, qinet_search *search, qinet_layout *layout,
                              size_t width, qinet_balancing balancing, qinet_error *error) {
    if (balancing == QINET_KEEP_KNOTS || !layout->map.knots)
        return try_width(outcome, NULL, search, layout, width, error);
    double *strain = calloc(layout->map.count, sizeof *strain);
    qinet_status status = strain ? try_width(outcome, strain, search, layout, width, error)
                                 : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK && outcome->error < INFINITY) {
        double level = balancing == QINET_BALANCE_AT_LEVEL ? outcome->error : search->limits.error;
        double aim = fmax(BALANCE_AIM * level, qinet_scan_floor(search->scan) / 2);
        status = qinet_layout_balance(layout, strain, aim, error);
    }
    free(strain);
    return status;
}
