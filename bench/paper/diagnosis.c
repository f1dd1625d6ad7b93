/* What figures 1c, 5, 6 and 7 show of any network. */
#include "bench/paper/paper.h"

#include <math.h>
#include <stdint.h>

double paper_largest_weight(const qinet_network *network) {
    const qinet_parameters *p = qinet_network_parameters(network);
    double largest = fabs(p->constant);
    for (size_t j = 0; j < p->width; j++)
        largest =
            fmax(fmax(largest, fabs(p->slopes[j])), fmax(fabs(p->biases[j]), fabs(p->weights[j])));
    return largest;
}

static void report_pruning(FILE *rows, char panel, const qinet_diagnosis *found, double width) {
    static const int digits[] = {2, 4, 6, 8, 12};
    for (size_t i = 0; i < sizeof digits / sizeof *digits; i++) {
        size_t needed = qinet_diagnosis_neurons_needed(found, pow(10, -digits[i]));
        char series[16];
        snprintf(series, sizeof series, "1e-%d", digits[i]);
        if (needed != SIZE_MAX)
            paper_point(rows, (char[]){'6', panel, 0}, series, width, (double)needed);
    }
    paper_point(rows, (char[]){'6', panel, 0}, "rank", width, (double)found->rank);
}

static void report_hessian(FILE *rows, char panel, qinet_spectrum hessian, double width) {
    static const size_t places[] = {1, 5, 10, 20};
    for (size_t i = 0; i < sizeof places / sizeof *places && places[i] <= hessian.count; i++) {
        char series[24];
        snprintf(series, sizeof series, "%zu", places[i]);
        paper_point(rows, (char[]){'7', panel, 0}, series, width, hessian.values[places[i] - 1]);
    }
}

qinet_status paper_diagnose(FILE *rows, const char *series, char panel,
                            const qinet_network *network, const qinet_function *f,
                            qinet_error *error) {
    qinet_diagnose_options options;
    qinet_diagnose_defaults(&options);
    options.target = qinet_function_target(f, 0);
    options.max_design_width = options.max_hessian_width = QINET_DIAGNOSE_MAX_WIDTH;
    qinet_diagnosis *found;
    QINET_TRY(qinet_diagnose(&found, network, &options, error));
    double width = (double)qinet_network_parameters(network)->width;
    paper_point(rows, "1c", series, width, found->lambda);
    paper_point(rows, "5a", series, width, found->slopes.mean);
    paper_point(rows, "5b", series, width, found->weights.mean);
    paper_point(rows, "5c", series, width, (double)(found->halo_below + found->halo_above) / width);
    report_pruning(rows, panel, found, width);
    report_hessian(rows, panel, found->hessian, width);
    qinet_diagnosis_free(found);
    return QINET_OK;
}
