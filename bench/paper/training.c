/* Trained networks: figure 3, and their part of figures 1, 5, 6 and 7. */
#include "bench/paper/paper.h"

/* Every optimizer gets the same number of steps at every width. */
enum {
    STEPS = 20000,
    LEAST_WIDTH = 4
};

static qinet_status report(FILE *rows, const paper_job *job, const qinet_network *network,
                           const qinet_function *f, qinet_error *error) {
    double width = (double)job->size, l2;
    QINET_TRY(qinet_relative_l2(&l2, network, qinet_function_target(f, 0), error));
    if (job->method == QINET_OPTIMIZER_GRID) {
        paper_point(rows, "1b", "grid", width, l2);
        return QINET_OK;
    }
    if (job->kernel == QINET_SECH2)
        paper_point(rows, "3a", qinet_optimizer_name(job->method), width, l2);
    if (job->method != QINET_OPTIMIZER_ADAM_SSBROYDEN)
        return QINET_OK;
    if (job->target == 0)
        paper_point(rows, "3b", qinet_activation_name(job->kernel), width, l2);
    if (job->kernel == QINET_TANH)
        paper_point(rows, "3c", paper_targets[job->target].name, width, l2);
    if (job->target != 0 || job->kernel != QINET_TANH)
        return QINET_OK;
    paper_point(rows, "1b", "trained", width, l2);
    return paper_diagnose(rows, "trained", 'a', network, f, error);
}

static qinet_status train(FILE *rows, const paper_job *job, const qinet_function *f,
                          qinet_error *error) {
    qinet_train_options options;
    qinet_train_defaults(&options);
    options.optimizer = job->method;
    options.activation = job->kernel;
    options.width = job->size;
    if (options.optimizer != QINET_OPTIMIZER_GRID)
        options.iterations = STEPS;
    qinet_network *network;
    QINET_TRY(
        qinet_train(&network, NULL, qinet_function_target(f, 0), PAPER_INTERVAL, &options, error));
    qinet_status status = report(rows, job, network, f, error);
    qinet_network_free(network);
    return status;
}

static void add_series(paper_sweep *sweep, qinet_optimizer optimizer, qinet_activation activation,
                       size_t target) {
    for (size_t width = LEAST_WIDTH; width <= sweep->max_width; width *= 2)
        paper_add(sweep,
                  (paper_job){.run = train,
                              .target = target,
                              .method = optimizer,
                              .kernel = activation,
                              .size = width},
                  "train-%s-%s-%s-%zu", qinet_optimizer_name(optimizer),
                  qinet_activation_name(activation), paper_targets[target].name, width);
}

void paper_add_training(paper_sweep *sweep) {
    static const qinet_activation activations[] = {QINET_TANH, QINET_SIGMOID, QINET_GELU,
                                                   QINET_SILU};
    add_series(sweep, QINET_OPTIMIZER_GRID, QINET_TANH, 0);
    for (qinet_optimizer o = QINET_OPTIMIZER_ADAM; o <= QINET_OPTIMIZER_ADAM_SSBROYDEN; o++)
        add_series(sweep, o, QINET_SECH2, 0);
    for (size_t i = 0; i < sizeof activations / sizeof *activations; i++)
        add_series(sweep, QINET_OPTIMIZER_ADAM_SSBROYDEN, activations[i], 0);
    for (size_t target = 1; target < PAPER_TARGETS; target++)
        add_series(sweep, QINET_OPTIMIZER_ADAM_SSBROYDEN, QINET_TANH, target);
}
