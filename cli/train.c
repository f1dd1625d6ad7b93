#include "cli/data.h"

#include <errno.h>
#include <qinet/train_function.h>
#include <strings.h>

typedef struct {
    cli_run *run;
    qinet_train_options options;
    qinet_interval interval;
    qinet_table *table; /* NULL for an expression */
    FILE *history;
    qinet_network *initial; /* NULL unless --init names a file */
    qinet_train_report report;
} job;

static void record_step(const qinet_train_report *report, void *context) {
    FILE *history = ((const job *)context)->history;
    int written =
        fprintf(history, "%zu,%.6e,%.6e,%.6e,%.6e\n", report->iterations, report->latest_error,
                report->error, report->max_slope, report->max_weight);
    /* Ctrl-C can cut short a write to a full pipe. That may cost rows, but not the network. */
    if (written < 0 && errno == EINTR)
        clearerr(history);
}

/* The history and the progress line share one context. */
static bool forward_progress(const qinet_progress *progress, void *context) {
    return qinet_control_report(&((const job *)context)->run->control, *progress, NULL) == QINET_OK;
}

static qinet_status read_options(qinet_train_options *o, const cli_run *run, qinet_error *error) {
    const char *optimizer = cli_given(run, "--optimizer");
    size_t seed = 0;
    if (optimizer)
        QINET_TRY(qinet_optimizer_parse(&o->optimizer, optimizer, error));
    QINET_TRY(cli_activation(&o->activation, run, error));
    QINET_TRY(cli_count(&o->width, run, "--width", 1, QINET_MAX_WIDTH, error));
    QINET_TRY(cli_count(&o->samples, run, "--samples", 2, QINET_TRAIN_MAX_SAMPLES, error));
    QINET_TRY(cli_count(&o->iterations, run, "--iterations", 1, UINT32_MAX, error));
    QINET_TRY(cli_count(&seed, run, "--seed", 0, UINT32_MAX, error));
    o->seed = seed;
    QINET_TRY(cli_real(&o->tolerance, run, "--stop-at", QINET_ROUND_NEAREST, error));
    if (cli_given(run, "--rate") && o->optimizer != QINET_OPTIMIZER_ADAM &&
        o->optimizer != QINET_OPTIMIZER_ADAM_SSBROYDEN)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "--rate is Adam's, and %s has no learning rate: add --optimizer adam",
                          qinet_optimizer_name(o->optimizer));
    return cli_positive(&o->learning_rate, run, "--rate", QINET_ROUND_NEAREST, error);
}

static qinet_status read_start(job *j, qinet_error *error) {
    cli_run *run = j->run;
    const char *start = cli_given(run, "--init");
    bool has_width = cli_given(run, "--width");
    for (qinet_start named = QINET_START_QI; start && named <= QINET_START_RANDOM; named++)
        if (strcasecmp(start, qinet_start_name(named)) == 0)
            j->options.start = named;
    if (!start || j->options.start != QINET_START_AUTO)
        return has_width ? QINET_OK
                         : QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                                      "train needs the number of neurons, such as --width 64");

    qinet_status status = cli_load(run, start, error);
    if (status == QINET_ERROR_IO)
        qinet_error_set(error, "--init takes qi, random or a network file; %s", error->message);
    QINET_TRY(status);
    const qinet_parameters *initial = qinet_network_parameters(run->network);
    if (has_width && j->options.width != initial->width)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "--width is %zu, but the network in %s has %zu neurons", j->options.width,
                          start, initial->width);
    j->options.initial = j->initial = run->network;
    run->network = NULL; /* its place is the result's */
    j->interval = initial->interval;
    return QINET_OK;
}

static qinet_status read_target(job *j, qinet_error *error) {
    cli_run *run = j->run;
    const char *expression = run->operand_count ? run->operands[0] : NULL;
    if (cli_given(run, "--data")) {
        if (expression || cli_given(run, "--samples"))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "--data takes the place of %s",
                              expression ? "an expression: give only one" : "--samples");
    } else {
        if (!expression && j->initial)
            expression = qinet_network_parameters(j->initial)->target;
        if (!expression)
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                              "train needs an expression, such as 'sin(2*pi*x)', or --data FILE");
        QINET_TRY(cli_parse(run, expression, error));
    }
    QINET_TRY(cli_read_data(&j->table, run, error));
    return cli_interval(&j->interval, run, error);
}

static qinet_status open_history(job *j, qinet_error *error) {
    const char *path = cli_given(j->run, "--history");
    if (!path)
        return QINET_OK;
    QINET_TRY(cli_create(&j->history, j->run, path, error));
    fputs("iteration,error,best_error,max_slope,max_weight\n", j->history);
    j->options.observe = record_step;
    return QINET_OK;
}

static void report_training(const job *j) {
    cli_run *run = j->run;
    const qinet_train_report *r = &j->report;
    const char *optimizer = qinet_optimizer_name(j->options.optimizer);
    const char *start = qinet_start_name(r->start), *stop = qinet_stop_name(r->stop);
    cli_report_network(run, run->network);
    if (r->active < qinet_network_parameters(run->network)->width)
        cli_line(run, "active", "%zu neurons; the others have an outer weight of 0", r->active);
    cli_line(run, "optimizer", "%s, %zu step%s from the %s start", optimizer, r->iterations,
             r->iterations == 1 ? "" : "s", start);
    cli_line(run, "stopped", "%s: %s", stop, qinet_stop_description(r->stop));
    cli_line(run, "training", "relative L2 on the %zu samples: %.2e at the start, %.2e now",
             r->samples, r->start_error, r->error);
    cli_line(run, "largest", "slope %.3g, outer weight %.3g", r->max_slope, r->max_weight);

    cli_json(run, "optimizer", json_string(optimizer));
    cli_json(run, "init", json_string(start));
    cli_json(run, "seed", json_integer((json_int_t)j->options.seed));
    cli_json(run, "samples", json_integer((json_int_t)r->samples));
    cli_json(run, "iterations", json_integer((json_int_t)r->iterations));
    cli_json(run, "stop_reason", json_string(stop));
    cli_json(run, "start_l2", cli_number(r->start_error, QINET_ROUND_NEAREST));
    cli_json(run, "training_l2", cli_number(r->error, QINET_ROUND_NEAREST));
    cli_json(run, "active", json_integer((json_int_t)r->active));
    cli_json(run, "max_slope", cli_number(r->max_slope, QINET_ROUND_NEAREST));
    cli_json(run, "max_weight", cli_number(r->max_weight, QINET_ROUND_NEAREST));
}

static void report_relative_l2(cli_run *run, double value, const char *points) {
    cli_json(run, "relative_l2", cli_number(value, QINET_ROUND_NEAREST));
    cli_json(run, "relative_l2_points", json_string(points));
}

static qinet_status train_on_table(job *j, qinet_error *error) {
    bool has_interval = j->options.initial || cli_given(j->run, "--on");
    QINET_TRY(qinet_train_samples(&j->run->network, &j->report, qinet_table_samples(j->table), NULL,
                                  has_interval ? &j->interval : NULL, &j->options, error));
    cli_forget_interrupt();
    report_training(j);
    report_relative_l2(j->run, j->report.error, "training");
    cli_report_certificate(j->run, &(qinet_certificate){.verdict = QINET_UNCERTIFIED});
    return QINET_OK;
}

static qinet_status train_on_function(job *j, qinet_error *error) {
    cli_run *run = j->run;
    qinet_certificate certificate;
    QINET_TRY(qinet_train_function(&run->network, &j->report, run->function, j->interval,
                                   &j->options, error));
    cli_forget_interrupt();
    report_training(j);

    double test;
    QINET_TRY(
        qinet_relative_l2(&test, run->network, qinet_function_target(run->function, 0), error));
    cli_line(run, "test", "relative L2 on %d other points: %.2e", QINET_TEST_POINTS, test);
    report_relative_l2(run, test, "test");

    qinet_status status = cli_certify_if_possible(&certificate, run, error);
    /* Ctrl-C gives up the proof, and not the training. */
    if (status == QINET_ERROR_CANCELLED)
        certificate = (qinet_certificate){.verdict = QINET_UNCERTIFIED};
    else
        QINET_TRY(status);
    cli_forget_interrupt();
    cli_report_certificate(run, &certificate);
    return QINET_OK;
}

static qinet_status perform(job *j, qinet_error *error) {
    QINET_TRY(read_options(&j->options, j->run, error));
    QINET_TRY(read_start(j, error));
    QINET_TRY(read_target(j, error));
    QINET_TRY(open_history(j, error));
    QINET_TRY(j->table ? train_on_table(j, error) : train_on_function(j, error));
    return cli_save(j->run, j->run->network, error);
}

static qinet_status train(cli_run *run, qinet_error *error) {
    job j = {.run = run, .interval = {-1, 1}};
    qinet_train_defaults(&j.options);
    j.options.control = (qinet_control){run->control.threads, forward_progress, &j};
    qinet_status status = perform(&j, error);
    qinet_network_free(j.initial);
    qinet_table_free(j.table);
    return status;
}

static const cli_option options[] = {
    {"--width", "W", "the number of neurons"},
    {"--optimizer", "NAME", "grid (default), lm, adam, lbfgs, bfgs, ssbroyden or adam+ssbroyden"},
    {"--init", "START", "qi (default for grid and lm), random (for the rest) or a network file"},
    {"--samples", "N", "sample the expression at N evenly spaced points (default 256)"},
    {"--seed", "S", "the seed of the random start (default 0)"},
    {"--iterations", "N", "take at most N steps (default: by optimizer and size)"},
    {"--stop-at", "E", "stop once the relative L2 error of training is E"},
    {"--rate", "R", "Adam's learning rate (default 0.01)"},
    {"--history", "FILE", "write the error after each step to FILE, as CSV"},
    CLI_INTERVAL_OPTION,
    CLI_ACTIVATION_OPTION,
    CLI_OUTPUT_OPTION,
    CLI_DATA_OPTIONS,
    {0}};

const cli_command cli_train_command = {
    .name = "train",
    .summary = "train a network of a given width on samples",
    .usage = "EXPR --width W [OPTION]...\n"
             "--data FILE --width W [OPTION]...\n"
             "[EXPR] --init FILE [OPTION]...",
    .description =
        "Train a network on samples of an expression, or on a table. The default\n"
        "optimizer moves the neurons as one smooth grid and can reach machine precision\n"
        "where the width and the samples allow it; with --init FILE it repairs a network\n"
        "that has stalled. The other optimizers are the usual ones, which stall early.\n"
        "\n"
        "Training sees the samples only. For an expression the result is then tested on\n"
        "4096 other points, and its error is proved. Ctrl-C stops training and keeps the\n"
        "best network so far.",
    .examples = "qinet train '1/(1+25*x^2)' --width 64 -o runge.safetensors\n"
                "qinet train 'sin(2*pi*x)' --width 64 --optimizer adam+ssbroyden --history log.csv",
    .max_operands = 1,
    .options = options,
    .run = train};
