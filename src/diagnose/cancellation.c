/* How much larger the terms of the network are than their sum, and what rounding then costs. */
#include "src/diagnose/examination.h"

#include "src/activation/activation.h"
#include <qinet/evaluator.h>
#include <stdlib.h>

enum {
    MOST_POINTS = 512,
    LEAST_POINTS = 8,
    TERM_BUDGET = 1 << 25, /* neurons times points */
    NEURONS_PER_REPORT = 1 << 14
};

static double forward_miss(const qinet_examination *exam, const qinet_trace *trace) {
    double forward[MOST_POINTS], miss = 0;
    qinet_network_forward(forward, exam->whole, trace->x, trace->count);
    for (size_t i = 0; i < trace->count; i++)
        miss = fmax(miss, fabs((forward[i] - trace->y[i]) - trace->residuals[i]));
    return miss;
}

static qinet_status sum_terms(qinet_examination *exam, const qinet_trace *trace,
                              qinet_error *error) {
    const qinet_parameters *p = &exam->network;
    double value[MOST_POINTS], first[MOST_POINTS];
    double sizes[MOST_POINTS] = {0}, squares[MOST_POINTS] = {0};
    for (size_t j = 0; j < p->width; j++) {
        if (j % NEURONS_PER_REPORT == 0)
            QINET_TRY(qinet_examination_report(exam, "summing the terms",
                                               (double)j / (double)p->width, error));
        qinet_trace_arguments(value, trace, p, j);
        qinet_activation_values(value, first, NULL, p->activation, value, trace->count);
        double v = p->weights[j] / exam->scale;
        for (size_t i = 0; i < trace->count; i++) {
            double by_v = v * value[i], by_b = v * first[i] * p->biases[j];
            double by_w = v * first[i] * (p->slopes[j] * trace->x[i]);
            sizes[i] += fabs(by_v);
            squares[i] += by_v * by_v + by_b * by_b + by_w * by_w;
        }
    }
    double c = fabs(p->constant) / exam->scale, net = 0;
    for (size_t i = 0; i < exam->trace.count; i++)
        net = fmax(net, fabs(exam->trace.y[i] + exam->trace.residuals[i]) / exam->scale);
    double size = 0;
    for (size_t i = 0; i < trace->count; i++) {
        size = fmax(size, c + sizes[i]);
        exam->sensitivity = fmax(exam->sensitivity, sqrt(c * c + squares[i]));
    }
    exam->result->cancellation = size > 0 ? size / net : 1;
    exam->result->rounding_error = size > 0 ? forward_miss(exam, trace) / exam->scale / net : 0;
    return QINET_OK;
}

qinet_status qinet_examine_cancellation(qinet_examination *exam, qinet_error *error) {
    double count = fmax(fmin(TERM_BUDGET / (double)exam->network.width, MOST_POINTS), LEAST_POINTS);
    qinet_trace trace;
    QINET_TRY(qinet_trace_thin(&trace, &exam->trace, (size_t)count, error));
    qinet_status status = sum_terms(exam, &trace, error);
    free(trace.x);
    return status;
}
