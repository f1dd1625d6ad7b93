/* Figure 4: the geometry is fixed, and only the coefficients of the cardinal basis are fitted. */
#include "bench/paper/paper.h"

#include <math.h>

enum {
    SAMPLES = 256,
    MAX_CELLS = 96,
    MAX_HALO = 12,
    SHOWN_CELLS = 32, /* of the fit whose coefficients are drawn */
    SHOWN_REACH = 8   /* in cells, of the cardinal function that is drawn */
};

static const char *const kernel_names[] = {"sech2", "gaussian", "sinc"};

static qinet_status draw_cardinal(FILE *rows, qinet_basis_kernel kernel, qinet_error *error) {
    enum {
        PER_CELL = 10,
        COUNT = 2 * SHOWN_REACH * PER_CELL + 1
    };
    double t[COUNT], y[COUNT];
    for (int i = 0; i < COUNT; i++)
        t[i] = (double)i / PER_CELL - SHOWN_REACH;
    QINET_TRY(qinet_basis_evaluate(y, &(qinet_basis){kernel, {0, 1}, 1, 0, 0}, (double[]){1, 0}, t,
                                   COUNT, error));
    for (int i = 0; i < COUNT; i++)
        paper_point(rows, "4a", kernel_names[kernel], t[i], y[i]);
    return QINET_OK;
}

/* On the points of qinet_relative_l2. */
static qinet_status relative_error(double *l2, const qinet_basis *basis, const double *w,
                                   qinet_target target, qinet_error *error) {
    enum {
        COUNT = QINET_TEST_POINTS
    };
    static double x[COUNT], y[COUNT], f[COUNT], low[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = (2.0 * i + 1) / COUNT - 1;
    QINET_TRY(qinet_target_sample(f, low, target, x, COUNT, error));
    QINET_TRY(qinet_basis_evaluate(y, basis, w, x, COUNT, error));
    double distance = 0, size = 0;
    for (int i = 0; i < COUNT; i++) {
        distance = hypot(distance, (y[i] - f[i]) - low[i]);
        size = hypot(size, f[i]);
    }
    *l2 = distance / size;
    return QINET_OK;
}

static qinet_status fit_all_widths(FILE *rows, const paper_job *job, const qinet_function *f,
                                   qinet_error *error) {
    qinet_target target = qinet_function_target(f, 0);
    double x[SAMPLES], y[SAMPLES], low[SAMPLES], w[MAX_CELLS + 2 * MAX_HALO + 1], l2;
    for (int i = 0; i < SAMPLES; i++)
        x[i] = 2.0 * i / (SAMPLES - 1) - 1;
    QINET_TRY(qinet_target_sample(y, low, target, x, SAMPLES, error));
    qinet_basis_options options;
    qinet_basis_defaults(&options);
    options.method = job->method;
    bool direct = options.method == QINET_BASIS_LEAST_SQUARES;
    char series[32];
    snprintf(series, sizeof series, "%s%s", kernel_names[job->kernel], direct ? "" : "-descent");

    for (size_t cells = 4; cells <= MAX_CELLS; cells += cells < 32 ? 4 : 16) {
        size_t halo = cells / 2 < MAX_HALO ? cells / 2 : MAX_HALO, width = cells + 2 * halo + 1;
        qinet_basis basis = {job->kernel, PAPER_INTERVAL, cells, halo, 0};
        QINET_TRY(qinet_basis_fit(w, &basis, (qinet_samples){x, y, SAMPLES}, &options, error));
        QINET_TRY(relative_error(&l2, &basis, w, target, error));
        paper_point(rows, "4c", series, (double)width, l2);
        for (size_t j = 0; j < width && cells == SHOWN_CELLS; j++)
            paper_point(rows, "4b", series, 2 * ((double)j - (double)halo) / (double)cells - 1,
                        w[j]);
    }
    return direct ? draw_cardinal(rows, job->kernel, error) : QINET_OK;
}

void paper_add_basis(paper_sweep *sweep) {
    for (int kernel = 0; kernel <= QINET_BASIS_SINC; kernel++)
        for (int method = 0; method <= QINET_BASIS_GRADIENT_DESCENT; method++)
            paper_add(sweep, (paper_job){.run = fit_all_widths, .method = method, .kernel = kernel},
                      "basis-%s-%s", kernel_names[kernel],
                      method == QINET_BASIS_LEAST_SQUARES ? "solve" : "descend");
}
