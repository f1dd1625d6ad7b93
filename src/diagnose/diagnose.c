#include "src/diagnose/examination.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    DEFAULT_DESIGN_WIDTH = 1024,
    DEFAULT_HESSIAN_WIDTH = 512
};

void qinet_diagnose_defaults(qinet_diagnose_options *options) {
    *options = (qinet_diagnose_options){.max_design_width = DEFAULT_DESIGN_WIDTH,
                                        .max_hessian_width = DEFAULT_HESSIAN_WIDTH};
}

qinet_status qinet_examination_report(const qinet_examination *exam, const char *stage,
                                      double fraction, qinet_error *error) {
    return qinet_control_report(&exam->options.control,
                                (qinet_progress){stage, fraction, exam->network.width, NAN}, error);
}

/* `storage` has room for three layers of the whole network. */
static void keep_active(qinet_examination *exam, double *storage, const qinet_parameters *whole) {
    bool any = false;
    for (size_t j = 0; j < whole->width; j++)
        any |= whole->weights[j] != 0;
    double *slopes = storage, *biases = slopes + whole->width, *weights = biases + whole->width;
    size_t count = 0;
    for (size_t j = 0; j < whole->width; j++) {
        if (any && whole->weights[j] == 0)
            continue;
        slopes[count] = whole->slopes[j];
        biases[count] = whole->biases[j];
        weights[count] = whole->weights[j];
        exam->neurons[count++] = j;
    }
    exam->network = *whole;
    exam->network.width = exam->result->active = count;
    exam->network.slopes = slopes;
    exam->network.biases = biases;
    exam->network.weights = weights;
}

static qinet_status examine(qinet_examination *exam, qinet_error *error) {
    const qinet_diagnose_options *options = &exam->options;
    if (options->target.evaluate && options->samples.count)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "give a target or samples, not both");
    if (options->max_design_width > QINET_DIAGNOSE_MAX_WIDTH ||
        options->max_hessian_width > QINET_DIAGNOSE_MAX_WIDTH)
        return QINET_FAIL(error, QINET_ERROR_LIMIT, "a spectrum is limited to %zu neurons",
                          QINET_DIAGNOSE_MAX_WIDTH);
    exam->has_target = options->target.evaluate || options->samples.count;
    QINET_TRY(qinet_examine_geometry(exam, error));
    QINET_TRY(qinet_examine_error(exam, error));
    QINET_TRY(qinet_examine_cancellation(exam, error));
    if (exam->network.width <= options->max_design_width)
        QINET_TRY(qinet_examine_design(exam, error));
    if (exam->network.width <= options->max_hessian_width)
        QINET_TRY(qinet_examine_hessian(exam, error));
    return qinet_examine_limit(exam, error);
}

qinet_status qinet_diagnose(qinet_diagnosis **diagnosis, const qinet_network *network,
                            const qinet_diagnose_options *options, qinet_error *error) {
    const qinet_parameters *whole = qinet_network_parameters(network);
    qinet_examination exam = {.whole = network,
                              .result = calloc(1, sizeof *exam.result),
                              .neurons = malloc(whole->width * sizeof *exam.neurons)};
    if (options)
        exam.options = *options;
    else
        qinet_diagnose_defaults(&exam.options);
    double *storage = malloc(3 * whole->width * sizeof *storage);
    qinet_status status =
        exam.result && exam.neurons && storage ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK) {
        keep_active(&exam, storage, whole);
        status = examine(&exam, error);
    }
    free(storage);
    free(exam.neurons);
    free(exam.centres);
    if (status == QINET_OK)
        *diagnosis = exam.result;
    else
        qinet_diagnosis_free(exam.result);
    return status;
}

void qinet_diagnosis_free(qinet_diagnosis *diagnosis) {
    if (!diagnosis)
        return;
    free(diagnosis->x);
    free(diagnosis->singular_values.values);
    free(diagnosis->frontier.values);
    free(diagnosis->frontier_neurons);
    free(diagnosis->hessian.values);
    free(diagnosis->gauss_newton.values);
    free(diagnosis);
}

size_t qinet_diagnosis_neurons_needed(const qinet_diagnosis *diagnosis, double relative_l2) {
    for (size_t k = 0; k < diagnosis->frontier.count; k++)
        if (diagnosis->frontier.values[k] <= relative_l2)
            return k;
    return SIZE_MAX;
}
