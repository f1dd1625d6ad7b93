/* Training in one call, and the test of its result. */
#include <qinet/train.h>

#include "src/activation/activation.h"
#include "src/support/points.h"
#include <cblas.h>
#include <stdlib.h>

qinet_status qinet_train_samples(qinet_network **network, qinet_train_report *report,
                                 qinet_samples samples, const double *low,
                                 const qinet_interval *interval, const qinet_train_options *options,
                                 qinet_error *error) {
    qinet_trainer *trainer;
    QINET_TRY(qinet_trainer_new(&trainer, samples, low, interval, options, error));
    qinet_status status = QINET_OK;
    while (qinet_trainer_report(trainer)->stop == QINET_STOP_RUNNING)
        status = qinet_trainer_step(trainer, error);
    if (status == QINET_OK)
        status = qinet_trainer_network(network, trainer, error);
    if (status == QINET_OK && report)
        *report = *qinet_trainer_report(trainer);
    qinet_trainer_free(trainer);
    return status;
}

qinet_status qinet_train(qinet_network **network, qinet_train_report *report, qinet_target target,
                         qinet_interval interval, const qinet_train_options *options,
                         qinet_error *error) {
    qinet_train_options defaults;
    qinet_train_defaults(&defaults);
    size_t count = (options ? options : &defaults)->samples;
    QINET_TRY(qinet_interval_check(interval, error));
    if (count < 2 || count > QINET_TRAIN_MAX_SAMPLES)
        return QINET_FAIL(error, count < 2 ? QINET_ERROR_ARGUMENT : QINET_ERROR_LIMIT,
                          "a target is sampled at 2 to %zu points, not %zu",
                          QINET_TRAIN_MAX_SAMPLES, count);
    double *x = malloc(3 * count * sizeof *x);
    if (!x)
        return QINET_OUT_OF_MEMORY(error);
    double *y = x + count, *low = y + count;
    for (size_t i = 0; i < count; i++)
        x[i] = qinet_point_at(interval, (double)i, (double)(count - 1));

    qinet_status status = qinet_target_sample(y, low, target, x, count, error);
    if (status == QINET_OK)
        status = qinet_train_samples(network, report, (qinet_samples){x, y, count}, low, &interval,
                                     options, error);
    free(x);
    return status;
}

typedef struct {
    double x[QINET_TEST_POINTS], y[QINET_TEST_POINTS], low[QINET_TEST_POINTS];
    qinet_dd net[QINET_TEST_POINTS];
} test_set;

static qinet_status compare(double *value, test_set *t, const qinet_parameters *network,
                            qinet_target target, qinet_error *error) {
    for (size_t i = 0; i < QINET_TEST_POINTS; i++)
        t->x[i] = qinet_point_at(network->interval, (double)i + 0.5, QINET_TEST_POINTS);
    QINET_TRY(qinet_target_sample(t->y, t->low, target, t->x, QINET_TEST_POINTS, error));
    const qinet_control one_thread = {.threads = 1};
    QINET_TRY(
        qinet_network_values_dd(t->net, network, 0, t->x, QINET_TEST_POINTS, &one_thread, error));

    double largest = fabs(t->y[cblas_idamax(QINET_TEST_POINTS, t->y, 1)]);
    double unit = largest > 0 ? largest : 1, differences = 0, values = 0;
    for (size_t i = 0; i < QINET_TEST_POINTS; i++) {
        qinet_dd difference = qinet_dd_add(t->net[i], (qinet_dd){-t->y[i], -t->low[i]});
        differences = hypot(differences, difference.high / unit);
        values = hypot(values, t->y[i] / unit);
    }
    *value = largest > 0 ? differences / values : differences;
    return QINET_OK;
}

qinet_status qinet_relative_l2(double *value, const qinet_network *network, qinet_target target,
                               qinet_error *error) {
    test_set *t = malloc(sizeof *t);
    if (!t)
        return QINET_OUT_OF_MEMORY(error);
    qinet_status status = compare(value, t, qinet_network_parameters(network), target, error);
    free(t);
    return status;
}
