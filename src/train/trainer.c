/* What all the optimizers share: the start, the best network so far, and the stopping tests. */
#include "src/train/start.h"

#include <cblas.h>
#include <stdlib.h>
#include <time.h>

enum {
    LEAST_DEFAULT_ITERATIONS = 20
};

/* The default iteration limit keeps a large job within about this many operations. */
static const double work_budget = 1e12;
/* A step gains if it brings the expected error below this share of what it was at the last gain. */
static const double gain = 0.99;
/* Training has diverged once its error is this many times that of the start, and of net = 0. */
static const double divergence = 1e6;
static const double seconds_between_reports = 0.05;

struct qinet_trainer {
    qinet_search search;
    const qinet_optimizer_row *row;
    void *state;
    qinet_arena arena;
    qinet_train_report report;
    double *best, best_expected;
    double expected_at_gain, reported_at;
    size_t gained_at;
};

void qinet_train_defaults(qinet_train_options *options) {
    *options = (qinet_train_options){.width = 64, .samples = 256, .learning_rate = 0.01};
}

static qinet_status resolve_options(qinet_train_options *o, qinet_error *error) {
    if (o->initial) {
        o->width = qinet_network_parameters(o->initial)->width;
        o->activation = qinet_network_parameters(o->initial)->activation;
    }
    const char *fault = NULL;
    if (!qinet_optimizer_name(o->optimizer))
        fault = "there is no such optimizer";
    else if (!qinet_activation_name(o->activation))
        fault = "there is no such activation";
    else if (!qinet_start_name(o->start))
        fault = "there is no such start";
    else if (o->start != QINET_START_AUTO && (o->start == QINET_START_NETWORK) == !o->initial)
        fault = "an initial network goes with the start 'network', and only with that";
    else if (o->width == 0)
        fault = "the width must be at least 1";
    else if (!(o->tolerance >= 0))
        fault = "the error to stop at must not be negative";
    else if (!(o->learning_rate > 0 && isfinite(o->learning_rate)))
        fault = "the learning rate must be positive and finite";
    if (fault)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s", fault);
    if (o->width > QINET_MAX_WIDTH)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "the width may be at most %zu, not %zu",
                          QINET_MAX_WIDTH, o->width);
    if (o->start == QINET_START_AUTO)
        o->start = o->initial ? QINET_START_NETWORK : qinet_optimizer_lookup(o->optimizer)->start;
    return QINET_OK;
}

static qinet_status check_memory(const qinet_trainer *t, const qinet_arena *arena,
                                 qinet_error *error) {
    if (!arena->failed)
        return QINET_OK;
    bool too_large = arena->bytes >= QINET_TRAIN_MAX_MEMORY;
    return QINET_FAIL(error, too_large ? QINET_ERROR_LIMIT : QINET_ERROR_MEMORY,
                      "training %zu neurons on %zu samples with %s needs %.0f MiB of memory, %s",
                      t->search.width, t->search.set.count, t->row->name, arena->bytes / 0x1p20,
                      too_large ? "and the limit is 4096 MiB" : "which the system refused");
}

static qinet_status allocate(qinet_trainer *t, size_t count, qinet_error *error) {
    qinet_search *search = &t->search;
    t->state = calloc(1, t->row->method->state_size);
    if (!t->state)
        return QINET_OUT_OF_MEMORY(error);
    qinet_set_allocate(&search->set, &t->arena, search->options.activation, count);
    search->parameters = qinet_arena_take(&t->arena, 3 * search->width + 1, 1);
    t->best = qinet_arena_take(&t->arena, 3 * search->width + 1, 1);
    double affordable = work_budget / t->row->method->allocate(t->state, &t->arena, search);
    if (search->options.iterations == 0)
        search->options.iterations =
            (size_t)fmin(fmax(affordable, LEAST_DEFAULT_ITERATIONS), (double)t->row->iterations);
    return check_memory(t, &t->arena, error);
}

static qinet_status start_uniform(qinet_trainer *t, qinet_error *error) {
    qinet_search *search = &t->search;
    qinet_arena arena = {0};
    qinet_shape shape;
    qinet_projection projection;
    qinet_shape_allocate(&shape, &arena, search->set.activation, qinet_grid_capacity(search));
    qinet_projection_allocate(&projection, &arena, &search->set, qinet_grid_capacity(search), 1);
    qinet_status status = check_memory(t, &arena, error);
    if (status == QINET_OK)
        status = qinet_start_uniform(search, &shape, &projection, error);
    qinet_arena_clear(&arena);
    return status;
}

static qinet_status make_start(qinet_trainer *t, qinet_error *error) {
    switch (t->search.options.start) {
    case QINET_START_RANDOM:
        return qinet_start_random(&t->search, error);
    case QINET_START_NETWORK:
        return qinet_start_network(&t->search, t->search.options.initial, error);
    default:
        return start_uniform(t, error);
    }
}

static void keep_as_best(qinet_trainer *t) {
    const qinet_search *search = &t->search;
    size_t width = search->width;
    const double *slopes = t->best, *weights = t->best + 2 * width;
    cblas_dcopy(3 * width + 1, search->parameters, 1, t->best, 1);
    t->best_expected = search->expected;

    qinet_train_report *report = &t->report;
    report->error = search->error;
    report->active = 0;
    for (size_t j = 0; j < width; j++)
        report->active += weights[j] != 0;
    report->max_slope =
        ldexp(fabs(slopes[cblas_idamax(width, slopes, 1)]), -search->set.x_exponent);
    report->max_weight =
        ldexp(fabs(weights[cblas_idamax(width, weights, 1)]), search->set.y_exponent);
}

/* A step can take microseconds, and the callback far longer. */
static bool asked_to_stop(qinet_trainer *t) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now < t->reported_at + seconds_between_reports)
        return false;
    t->reported_at = now;
    const qinet_search *search = &t->search;
    qinet_progress progress = {"training",
                               (double)search->iteration / (double)search->options.iterations,
                               search->width, t->report.error};
    return qinet_control_report(&search->options.control, progress, NULL) != QINET_OK;
}

static qinet_stop reason_to_stop(qinet_trainer *t) {
    const qinet_search *search = &t->search;
    size_t patience = t->row->patience;
    if (t->best_expected <= QINET_TRAIN_PRECISION)
        return QINET_STOP_PRECISION;
    if (t->best_expected <= search->options.tolerance)
        return QINET_STOP_TOLERANCE;
    if (search->stalled || (patience && search->iteration - t->gained_at >= patience))
        return QINET_STOP_STALLED;
    if (search->iteration >= search->options.iterations)
        return QINET_STOP_ITERATIONS;
    return asked_to_stop(t) ? QINET_STOP_INTERRUPTED : QINET_STOP_RUNNING;
}

/* Takes note of the network that the start or a step has left, with this status. */
static qinet_status take_stock(qinet_trainer *t, qinet_status status, qinet_error *error) {
    if (status != QINET_OK && status != QINET_ERROR_CANCELLED)
        return status;
    const qinet_search *search = &t->search;
    qinet_train_report *report = &t->report;
    report->iterations = search->iteration;
    report->latest_error = search->error;
    if (search->iteration == 0)
        report->start_error = search->error;
    if (!(search->error <= divergence * fmax(report->start_error, 1)))
        return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                          "training diverged at step %zu: the relative error went from %.3g to "
                          "%.3g; try a lower learning rate or another optimizer",
                          search->iteration, report->start_error, fabs(search->error));

    /* A random start expects nothing, but must not give way to what is worse on the samples. */
    bool worse = isinf(t->best_expected) && search->error > report->start_error;
    if (search->iteration == 0 || (search->expected < t->best_expected && !worse))
        keep_as_best(t);
    if (search->iteration == 0 || search->expected < gain * t->expected_at_gain) {
        t->expected_at_gain = search->expected;
        t->gained_at = search->iteration;
    }
    report->stop = status == QINET_OK ? reason_to_stop(t) : QINET_STOP_INTERRUPTED;
    /* The gradient methods know their error only before the network is rounded to scaled units. */
    if (report->stop != QINET_STOP_RUNNING)
        QINET_TRY(
            qinet_set_measure(&report->error, NULL, &search->set, t->best, search->width, error));
    if (search->options.observe)
        search->options.observe(report, search->options.control.context);
    return QINET_OK;
}

static qinet_status prepare(qinet_trainer *t, qinet_samples samples, const double *low,
                            const qinet_interval *interval, qinet_error *error) {
    qinet_search *search = &t->search;
    QINET_TRY(resolve_options(&search->options, error));
    search->width = search->options.width;
    t->row = qinet_optimizer_lookup(search->options.optimizer);
    t->report.start = search->options.start;
    QINET_TRY(allocate(t, samples.count, error));
    QINET_TRY(qinet_set_fill(&search->set, samples, low, interval, error));
    t->report.samples = search->set.count;
    return take_stock(t, make_start(t, error), error);
}

qinet_status qinet_trainer_new(qinet_trainer **trainer, qinet_samples samples, const double *low,
                               const qinet_interval *interval, const qinet_train_options *options,
                               qinet_error *error) {
    qinet_trainer *t = calloc(1, sizeof *t);
    if (!t)
        return QINET_OUT_OF_MEMORY(error);
    qinet_train_defaults(&t->search.options);
    if (options)
        t->search.options = *options;
    qinet_status status = prepare(t, samples, low, interval, error);
    if (status == QINET_OK)
        *trainer = t;
    else
        qinet_trainer_free(t);
    return status;
}

qinet_status qinet_trainer_step(qinet_trainer *trainer, qinet_error *error) {
    if (trainer->report.stop != QINET_STOP_RUNNING)
        return QINET_OK;
    qinet_status status = trainer->row->method->step(trainer->state, &trainer->search, error);
    trainer->search.iteration++;
    status = take_stock(trainer, status, error);
    if (status != QINET_OK)
        trainer->report.stop = QINET_STOP_STALLED;
    return status;
}

const qinet_train_report *qinet_trainer_report(const qinet_trainer *trainer) {
    return &trainer->report;
}

qinet_status qinet_trainer_network(qinet_network **network, const qinet_trainer *trainer,
                                   qinet_error *error) {
    const qinet_search *search = &trainer->search;
    double *user = malloc((3 * search->width + 1) * sizeof *user);
    if (!user)
        return QINET_OUT_OF_MEMORY(error);
    qinet_set_to_user(user, &search->set, trainer->best, search->width);
    qinet_parameters parameters = qinet_set_standard_view(&search->set, user, search->width);
    parameters.interval = search->set.interval;
    qinet_status status = qinet_network_new(network, &parameters, error);
    free(user);
    return status;
}

void qinet_trainer_free(qinet_trainer *trainer) {
    if (!trainer)
        return;
    qinet_arena_clear(&trainer->arena);
    free(trainer->state);
    free(trainer);
}
