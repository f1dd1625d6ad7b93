/* Constructed networks: figure 2, and their part of figures 1, 5, 6 and 7 and of table 1. */
#include "bench/paper/paper.h"

#include <math.h>
#include <stdlib.h>

/* Where the bandwidth is held fixed. */
#define BANDWIDTH 0.21

static qinet_construct_options fixed(size_t cells, double bandwidth) {
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    options.cells = cells;
    options.bandwidth = bandwidth;
    return options;
}

static qinet_status construction_error(double *l2, const qinet_function *f,
                                       const qinet_construct_options *options, qinet_error *error) {
    qinet_network *network;
    qinet_derivatives derivatives = qinet_function_derivatives(f);
    QINET_TRY(qinet_construct(&network, NULL, &derivatives, PAPER_INTERVAL, options, error));
    qinet_status status = qinet_relative_l2(l2, network, derivatives.of[0], error);
    qinet_network_free(network);
    return status;
}

/* Figure 1a: the terms of equation 8 on a coarse grid are those of the tanh network's derivative.
 */
static qinet_status kernels(FILE *rows, const paper_job *job, const qinet_function *f,
                            qinet_error *error) {
    enum {
        CELLS = 16,
        HALO = 4,
        POINTS = 160
    };
    (void)job;
    qinet_construct_options options = fixed(CELLS, 1);
    options.halo = HALO;
    qinet_derivatives integral = {{qinet_function_target(f, 0), qinet_function_target(f, 0)}};
    qinet_network *network;
    QINET_TRY(qinet_construct(&network, NULL, &integral, PAPER_INTERVAL, &options, error));
    const qinet_parameters *p = qinet_network_parameters(network);
    double sum[POINTS + 1] = {0}, reach = 1 + 2.0 * (HALO + 2) / CELLS;
    for (size_t j = 0; j < p->width; j++)
        for (int i = 0; i <= POINTS; i++) {
            double x = reach * (2.0 * i / POINTS - 1);
            double term =
                p->weights[j] * p->slopes[j] / pow(cosh(p->slopes[j] * x + p->biases[j]), 2);
            paper_point(rows, "1a", j < HALO || j > HALO + CELLS ? "halo" : "inside", x, term);
            sum[i] += term;
        }
    for (int i = 0; i <= POINTS; i++)
        paper_point(rows, "1a", "sum", reach * (2.0 * i / POINTS - 1), sum[i]);
    qinet_network_free(network);
    return QINET_OK;
}

/* One network of the sweep over widths: for `method` digits, or else with `size` cells. */
static qinet_status sized(FILE *rows, const paper_job *job, const qinet_function *f,
                          qinet_error *error) {
    qinet_construct_options options = fixed(job->size, 0);
    options.tolerance = job->method ? pow(10, -job->method) : 0;
    qinet_network *network;
    qinet_certificate proof;
    double l2;
    qinet_status status =
        qinet_construct_function(&network, &proof, NULL, f, PAPER_INTERVAL, &options, error);
    if (status == QINET_OK)
        status = qinet_relative_l2(&l2, network, qinet_function_target(f, 0), error);
    if (status == QINET_OK) {
        size_t width = qinet_network_parameters(network)->width;
        paper_point(rows, "1b", "constructed", (double)width, l2);
        if (job->method)
            paper_table_row(rows, "quasi-interpolant", width, paper_largest_weight(network),
                            proof.upper);
        else
            status = paper_diagnose(rows, "constructed", 'b', network, f, error);
    }
    qinet_network_free(network);
    return status;
}

/* Figure 2a, for a bandwidth of `size` hundredths. */
static qinet_status halos(FILE *rows, const paper_job *job, const qinet_function *f,
                          qinet_error *error) {
    qinet_construct_options options = fixed(64, (double)job->size / 100);
    char series[16];
    snprintf(series, sizeof series, "%g", options.bandwidth);
    for (options.halo = 0; options.halo <= 100; options.halo += 5) {
        double l2;
        QINET_TRY(construction_error(&l2, f, &options, error));
        paper_point(rows, "2a", series, (double)options.halo, l2);
    }
    return QINET_OK;
}

/* Figure 2b. */
static qinet_status convergence(FILE *rows, const paper_job *job, const qinet_function *f,
                                qinet_error *error) {
    for (size_t cells = 8; cells <= 256; cells += cells < 64 ? 4 : 16) {
        qinet_construct_options options = fixed(cells, BANDWIDTH);
        double l2;
        QINET_TRY(construction_error(&l2, f, &options, error));
        paper_point(rows, "2b", paper_targets[job->target].name, (double)cells, l2);
    }
    return QINET_OK;
}

/* The tanh network's weights h u_m / 2 as the paper has them computed: all in doubles. */
static qinet_status plain_weights(double *weights, const qinet_scheme *scheme,
                                  const qinet_function *f, qinet_error *error) {
    size_t count = qinet_scheme_sample_count(scheme), half = scheme->stencil;
    double *x = malloc((3 * count + half + 1) * sizeof *x);
    if (!x)
        return QINET_OUT_OF_MEMORY(error);
    double *g = x + count, *low = g + count, *taps = low + count;
    qinet_status status = qinet_scheme_nodes(x, NULL, scheme, error);
    if (status == QINET_OK)
        status = qinet_target_sample(g, low, qinet_function_target(f, 1), x, count, error);
    if (status == QINET_OK)
        status = qinet_scheme_coefficients(taps, NULL, scheme, error);
    for (size_t m = 0; m + 2 * half < count && status == QINET_OK; m++) {
        double u = 0;
        for (size_t i = 0; i <= 2 * half; i++)
            u += taps[i < half ? half - i : i - half] * g[m + i];
        weights[m] = u / (double)scheme->cells;
    }
    free(x);
    return status;
}

/* The error of the network once it has those weights, and meets the target at 0 again. */
static qinet_status plain_error(double *l2, const qinet_network *exact, const qinet_scheme *scheme,
                                const qinet_function *f, qinet_error *error) {
    qinet_parameters p = *qinet_network_parameters(exact);
    double *weights = calloc(p.width, sizeof *weights);
    if (!weights)
        return QINET_OUT_OF_MEMORY(error);
    qinet_network *plain = NULL;
    qinet_status status = plain_weights(weights, scheme, f, error);
    for (size_t j = 0; j < p.width; j++)
        p.constant += (p.weights[j] - weights[j]) * tanh(p.biases[j]);
    p.weights = weights;
    if (status == QINET_OK)
        status = qinet_network_new(&plain, &p, error);
    if (status == QINET_OK)
        status = qinet_relative_l2(l2, plain, qinet_function_target(f, 0), error);
    qinet_network_free(plain);
    free(weights);
    return status;
}

static qinet_status one_bandwidth(FILE *rows, const qinet_construct_options *options,
                                  const qinet_function *f, qinet_error *error) {
    qinet_derivatives derivatives = qinet_function_derivatives(f);
    qinet_network *network;
    qinet_construction built;
    QINET_TRY(qinet_construct(&network, &built, &derivatives, PAPER_INTERVAL, options, error));
    double extended, plain;
    qinet_status status = qinet_relative_l2(&extended, network, derivatives.of[0], error);
    if (status == QINET_OK)
        status = plain_error(&plain, network, &built.scheme, f, error);
    qinet_network_free(network);
    QINET_TRY(status);
    char series[32];
    snprintf(series, sizeof series, "%zu", options->cells);
    paper_point(rows, "2c", series, options->bandwidth, extended);
    snprintf(series, sizeof series, "%zu-fp64", options->cells);
    paper_point(rows, "2c", series, options->bandwidth, plain);

    qinet_bound_options theorem;
    qinet_bound_defaults(&theorem);
    qinet_bound bound;
    QINET_TRY(qinet_bound_compute(&bound, f, &built.scheme, &theorem, error));
    snprintf(series, sizeof series, "%zu-bound", options->cells);
    paper_point(rows, "2c", series, options->bandwidth, bound.stored_total);
    return QINET_OK;
}

/* Figure 2c, for `size` cells. */
static qinet_status bandwidths(FILE *rows, const paper_job *job, const qinet_function *f,
                               qinet_error *error) {
    for (int hundredths = 10; hundredths <= 100; hundredths += hundredths < 40 ? 2 : 10) {
        qinet_construct_options options = fixed(job->size, hundredths / 100.0);
        QINET_TRY(one_bandwidth(rows, &options, f, error));
    }
    return QINET_OK;
}

void paper_add_construction(paper_sweep *sweep) {
    paper_add(sweep, (paper_job){.run = kernels}, "kernels");
    for (int digits = 3; digits <= 15; digits += 2)
        paper_add(sweep, (paper_job){.run = sized, .method = digits}, "construct-digits-%d",
                  digits);
    for (size_t cells = 32; cells <= 512 || cells <= sweep->max_width; cells *= 2)
        paper_add(sweep, (paper_job){.run = sized, .size = cells}, "construct-cells-%zu", cells);
    for (size_t hundredths = 20; hundredths <= 50; hundredths += 10)
        paper_add(sweep, (paper_job){.run = halos, .size = hundredths}, "halo-%zu", hundredths);
    for (size_t target = 0; target < PAPER_TARGETS; target++)
        paper_add(sweep, (paper_job){.run = convergence, .target = target}, "convergence-%s",
                  paper_targets[target].name);
    for (size_t cells = 16; cells <= 256; cells *= 4)
        paper_add(sweep, (paper_job){.run = bandwidths, .size = cells}, "bandwidth-%zu", cells);
}
