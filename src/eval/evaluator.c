#include "src/activation/kernels.h"
#include "src/eval/kernels.h"
#include "src/eval/sketch.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A batch is shared among threads only if each has this many points. */
enum {
    POINTS_PER_THREAD = 1 << 15
};

struct qinet_evaluator {
    qinet_eval_table table;
    qinet_eval_table_kernels kernels;
    qinet_evaluator_options options;
    qinet_network *network; /* kept only for extrapolation */
};

void qinet_evaluator_defaults(qinet_evaluator_options *options) {
    *options = (qinet_evaluator_options){.instruction_set = qinet_instruction_set_best()};
}

static qinet_status read_options(qinet_evaluator_options *chosen,
                                 const qinet_evaluator_options *given, qinet_error *error) {
    qinet_evaluator_defaults(chosen);
    if (!given)
        return QINET_OK;
    if (given->derivative > QINET_MAX_DERIVATIVE)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "the order of a derivative is at most %d, not %u", QINET_MAX_DERIVATIVE,
                          given->derivative);
    if ((unsigned)given->instruction_set > (unsigned)chosen->instruction_set)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the best instruction set at hand is %s",
                          qinet_instruction_set_name(chosen->instruction_set));
    *chosen = *given;
    return QINET_OK;
}

static qinet_status refuse(double x, size_t index, size_t count, qinet_interval interval,
                           qinet_error *error) {
    char name[32] = "x";
    if (count > 1)
        snprintf(name, sizeof name, "x[%zu]", index);
    if (isnan(x))
        return QINET_FAIL(error, QINET_ERROR_DOMAIN, "%s is not a number", name);
    return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                      "%s = %.17g is outside the network's interval [%.17g, %.17g]", name, x,
                      interval.lower, interval.upper);
}

/* The rounded double-double sum, or NaN at a point that is not finite. y may be x. */
static qinet_status sum_neurons(double *y, const qinet_network *network, const double *x,
                                size_t count, const qinet_evaluator_options *options,
                                qinet_error *error) {
    double *finite = calloc(count + 1, sizeof *finite);
    qinet_dd *values = calloc(count + 1, sizeof *values);
    qinet_status status;
    if (finite && values) {
        for (size_t i = 0; i < count; i++)
            finite[i] = isfinite(x[i]) ? x[i] : 0;
        status =
            qinet_network_values_dd(values, qinet_network_parameters(network), options->derivative,
                                    finite, count, &options->control, error);
        for (size_t i = 0; status == QINET_OK && i < count; i++)
            y[i] = isfinite(x[i]) ? values[i].high : NAN;
    } else {
        status = QINET_OUT_OF_MEMORY(error);
    }
    free(values);
    free(finite);
    return status;
}

qinet_status qinet_network_evaluate(double *y, const qinet_network *network, const double *x,
                                    size_t count, const qinet_evaluator_options *options,
                                    qinet_error *error) {
    qinet_evaluator_options chosen;
    QINET_TRY(read_options(&chosen, options, error));
    qinet_interval interval = qinet_network_parameters(network)->interval;
    for (size_t i = 0; i < count && !chosen.extrapolate; i++)
        if (!qinet_interval_holds(interval, x[i]))
            return refuse(x[i], i, count, interval, error);
    return sum_neurons(y, network, x, count, &chosen, error);
}

void qinet_network_forward(double *y, const qinet_network *network, const double *x, size_t count) {
    const qinet_parameters *parameters = qinet_network_parameters(network);
    qinet_activation_kernels_for(parameters->activation, qinet_instruction_set_best())
        ->forward(y, parameters, x, count);
}

qinet_status qinet_evaluator_new(qinet_evaluator **evaluator, const qinet_network *network,
                                 const qinet_evaluator_options *options, qinet_error *error) {
    static const qinet_eval_table_kernels *const kernels[] = QINET_EACH_SET(&qinet_eval_table);
    qinet_evaluator_options chosen;
    QINET_TRY(read_options(&chosen, options, error));
    qinet_evaluator *made = calloc(1, sizeof *made);
    if (!made)
        return QINET_OUT_OF_MEMORY(error);
    made->kernels = *kernels[chosen.instruction_set];
    made->options = chosen;
    made->options.control.progress = NULL;

    const qinet_parameters *parameters = qinet_network_parameters(network);
    qinet_status status = qinet_eval_table_compile(&made->table, parameters, chosen.derivative,
                                                   &chosen.control, error);
    if (status == QINET_OK && chosen.extrapolate)
        status = qinet_network_new(&made->network, parameters, error);
    if (status == QINET_OK)
        *evaluator = made;
    else
        qinet_evaluator_free(made);
    return status;
}

void qinet_evaluator_free(qinet_evaluator *evaluator) {
    if (!evaluator)
        return;
    qinet_network_free(evaluator->network);
    free((void *)evaluator->table.pieces);
    free(evaluator);
}

const qinet_eval_table *qinet_evaluator_table(const qinet_evaluator *evaluator) {
    return &evaluator->table;
}

/* Looks up the points from `begin` to `end`. Returns the first that is refused, or SIZE_MAX; when
 * extrapolating, such points are passed over instead. Either way their y is not written. */
static size_t look_up_share(double *y, const qinet_evaluator *e, const double *x, size_t begin,
                            size_t end) {
    for (size_t i = begin; i < end;) {
        i += e->kernels.many(y + i, &e->table, x + i, end - i);
        if (i < end && !e->options.extrapolate)
            return i;
        while (i < end && !qinet_interval_holds(e->table.interval, x[i]))
            i++;
    }
    return SIZE_MAX;
}

static size_t look_up(double *y, const qinet_evaluator *e, const double *x, size_t count) {
    size_t threads = count / POINTS_PER_THREAD, refused = SIZE_MAX;
    if (threads > 1 && threads > (size_t)qinet_control_threads(&e->options.control))
        threads = qinet_control_threads(&e->options.control);
    if (threads <= 1)
        return look_up_share(y, e, x, 0, count);
    size_t share = count / threads;
#pragma omp parallel for num_threads(threads) reduction(min : refused)
    for (size_t t = 0; t < threads; t++) {
        size_t first = look_up_share(y, e, x, t * share, t + 1 < threads ? (t + 1) * share : count);
        refused = first < refused ? first : refused;
    }
    return refused;
}

/* For a batch of which `outside` points are not in the interval. They are set aside first, since
 * y may be x. */
static qinet_status extrapolate(double *y, const qinet_evaluator *e, const double *x, size_t count,
                                size_t outside, qinet_error *error) {
    double *values = calloc(outside, sizeof *values);
    size_t *places = calloc(outside, sizeof *places);
    qinet_status status;
    if (values && places) {
        for (size_t i = 0, j = 0; j < outside; i++)
            if (!qinet_interval_holds(e->table.interval, x[i])) {
                places[j] = i;
                values[j++] = x[i];
            }
        look_up(y, e, x, count);
        status = sum_neurons(values, e->network, values, outside, &e->options, error);
        for (size_t j = 0; status == QINET_OK && j < outside; j++)
            y[places[j]] = values[j];
    } else {
        status = QINET_OUT_OF_MEMORY(error);
    }
    free(places);
    free(values);
    return status;
}

qinet_status qinet_evaluate(double *y, const qinet_evaluator *evaluator, const double *x,
                            size_t count, qinet_error *error) {
    qinet_interval interval = evaluator->table.interval;
    size_t outside = 0;
    for (size_t i = 0; evaluator->options.extrapolate && i < count; i++)
        outside += !qinet_interval_holds(interval, x[i]);
    if (outside > 0)
        return extrapolate(y, evaluator, x, count, outside, error);
    size_t refused = look_up(y, evaluator, x, count);
    return refused == SIZE_MAX ? QINET_OK : refuse(x[refused], refused, count, interval, error);
}

/* Out of line, so that the usual case needs no stack frame. */
static __attribute__((noinline)) double evaluate_outside(const qinet_evaluator *evaluator,
                                                         double x) {
    double y = NAN;
    return qinet_evaluate(&y, evaluator, &x, 1, NULL) == QINET_OK ? y : NAN;
}

double qinet_evaluate_at(const qinet_evaluator *evaluator, double x) {
    if (qinet_interval_holds(evaluator->table.interval, x))
        return evaluator->kernels.one(&evaluator->table, x);
    return evaluate_outside(evaluator, x);
}
