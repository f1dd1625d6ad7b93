#include "src/train/start.h"

#include "src/support/random.h"

/* Each grid has this many times the neurons of the last. */
static const double grid_growth = 1.25;
/* Each must lower the expected error by this factor, or the smaller grid is kept. */
static const double grid_gain = 0.97;
/* Once a solve costs this many operations, the search ends at this many times the best width. */
static const double costly_solve = 1e10, costly_overshoot = 2;

qinet_status qinet_start_random(qinet_search *search, qinet_error *error) {
    size_t width = search->width;
    qinet_random random = {search->options.seed};
    for (size_t k = 0; k <= 3 * width; k++) {
        double bound = k < 2 * width ? 1 : 1 / sqrt((double)width);
        search->parameters[k] = qinet_random_uniform(&random, -bound, bound);
    }
    qinet_set_from_standard(search->parameters, &search->set, search->parameters, width);
    /* Whatever a step makes of it is to be preferred, however few samples vouch for that. */
    search->expected = INFINITY;
    return qinet_set_measure(&search->error, NULL, &search->set, search->parameters, width, error);
}

qinet_status qinet_start_network(qinet_search *search, const qinet_network *network,
                                 qinet_error *error) {
    qinet_set_from_user(search->parameters, &search->set, qinet_network_parameters(network));
    QINET_TRY(qinet_set_measure(&search->error, NULL, &search->set, search->parameters,
                                search->width, error));
    search->expected = search->error;
    if (!isfinite(search->error))
        return QINET_FAIL(
            error, QINET_ERROR_ARGUMENT,
            "the initial network is so far from the samples that its error overflows");
    return QINET_OK;
}

size_t qinet_grid_capacity(const qinet_search *search) {
    size_t most = search->set.count > QINET_SMALLEST_GRID ? search->set.count : QINET_SMALLEST_GRID;
    return search->width < most ? search->width : most;
}

qinet_status qinet_start_uniform(qinet_search *search, qinet_shape *shape,
                                 qinet_projection *projection, qinet_error *error) {
    size_t most = qinet_grid_capacity(search), chosen = 0;
    int rungs = (int)fmax(log((double)most / QINET_SMALLEST_GRID) / log(grid_growth), 0);
    qinet_status status = QINET_OK;
    for (int rung = rungs; rung >= 0 && status == QINET_OK; rung--) {
        size_t width = (size_t)lround((double)most / pow(grid_growth, rung));
        bool costly = 2.0 * search->set.count * width * width > costly_solve;
        if (chosen && costly && (double)width > costly_overshoot * (double)chosen &&
            search->error < QINET_UNRESOLVED)
            break;
        qinet_shape_uniform(shape, width);
        qinet_projection_settle(projection, shape->network, width);
        QINET_TRY(qinet_projection_assess(projection, error));
        if (!chosen || projection->expected < grid_gain * search->expected) {
            chosen = width;
            qinet_projection_publish(search, projection);
        }
        if (search->expected <= QINET_TRAIN_PRECISION)
            break;
        qinet_progress progress = {"choosing a grid", NAN, width, search->error};
        status = qinet_control_report(&search->options.control, progress, error);
    }
    qinet_shape_uniform(shape, chosen);
    return status;
}
