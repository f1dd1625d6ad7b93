/* A fast stand-in for an expensive C function, with libqinet alone.
 *
 *     cc surrogate.c $(pkg-config --cflags --libs qinet) -lm
 */
#include <math.h>
#include <qinet.h>
#include <stdio.h>

/* The period of a pendulum that swings out to this angle, over that of small swings. */
static double period(double angle) {
    const int steps = 4096;
    const double quarter_turn = acos(0), k = sin(angle / 2);
    double sum = 0;
    for (int i = 0; i < steps; i++) {
        double s = k * sin(quarter_turn * (i + 0.5) / steps);
        sum += 1 / sqrt(1 - s * s);
    }
    return sum / steps;
}

static qinet_status periods(double *y, double *low, const double *x, size_t count, void *context,
                            qinet_error *error) {
    (void)low, (void)context, (void)error;
    for (size_t i = 0; i < count; i++)
        y[i] = period(x[i]);
    return QINET_OK;
}

int main(void) {
    qinet_error error;
    qinet_network *network = NULL;
    qinet_evaluator *evaluator = NULL;
    qinet_fit_report report;
    qinet_status status = qinet_fit(&network, &report, (qinet_target){periods, NULL},
                                    (qinet_interval){0, 3}, NULL, &error);
    if (status == QINET_OK)
        status = qinet_evaluator_new(&evaluator, network, NULL, &error);

    if (status == QINET_OK) {
        printf("%zu neurons from %zu calls; error about %.1e (estimated, not proved)\n",
               qinet_network_parameters(network)->width, report.evaluations,
               report.estimated_error);
        printf("period(2) = %.15f\nsurrogate = %.15f\n", period(2),
               qinet_evaluate_at(evaluator, 2));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    qinet_evaluator_free(evaluator);
    qinet_network_free(network);
    return status != QINET_OK;
}
