#include "cli/data.h"

#include <math.h>
#include <qinet/fit_function.h>

static qinet_status read_options(qinet_fit_options *options, const cli_run *run,
                                 qinet_error *error) {
    qinet_fit_defaults(options);
    options->control = run->control;
    if (cli_given(run, "--tol") && cli_given(run, "--rtol"))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "give --tol or --rtol, not both");
    /* Rounded down, so that what is proved is what was asked for. */
    QINET_TRY(cli_positive(&options->tolerance, run, "--tol", QINET_ROUND_DOWN, error));
    QINET_TRY(cli_positive(&options->relative_tolerance, run, "--rtol", QINET_ROUND_DOWN, error));
    QINET_TRY(cli_count(&options->width, run, "--width", 1, QINET_MAX_WIDTH, error));
    QINET_TRY(cli_activation(&options->activation, run, error));

    const char *const grids[] = {qinet_grid_name(QINET_GRID_AUTO),
                                 qinet_grid_name(QINET_GRID_UNIFORM),
                                 qinet_grid_name(QINET_GRID_GRADED), NULL};
    size_t grid = options->grid;
    QINET_TRY(cli_choice(&grid, run, "--grid", grids, error));
    options->grid = (qinet_grid_kind)grid;
    return QINET_OK;
}

static void report_fit(cli_run *run, const qinet_fit_report *report,
                       const qinet_certificate *certificate) {
    cli_report_network(run, run->network);
    cli_line(run, "grid", "%s", qinet_grid_name(report->grid));
    cli_json(run, "grid", json_string(qinet_grid_name(report->grid)));
    if (isfinite(report->tolerance))
        cli_line(run, "tolerance", "%.3g", report->tolerance);
    cli_json(run, "tolerance", cli_number(report->tolerance, QINET_ROUND_UP));
    if (certificate->verdict == QINET_UNCERTIFIED) {
        cli_line(run, "estimate", "%.3g, the largest error seen at a sample",
                 report->estimated_error);
        cli_json(run, "estimated_error", cli_number(report->estimated_error, QINET_ROUND_NEAREST));
    }
    cli_report_certificate(run, certificate);
}

static qinet_status fit(cli_run *run, qinet_error *error) {
    qinet_fit_options options;
    QINET_TRY(read_options(&options, run, error));
    if ((run->operand_count == 1) == (cli_given(run, "--data") != NULL))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "fit needs either EXPR or --data FILE%s",
                          run->operand_count ? ", not both" : "");
    qinet_table *table;
    QINET_TRY(cli_read_data(&table, run, error));
    if (table) {
        qinet_status status = cli_fit_data(run, qinet_table_samples(table), &options, error);
        qinet_table_free(table);
        return status;
    }

    qinet_interval interval = {-1, 1};
    QINET_TRY(cli_interval(&interval, run, error));
    QINET_TRY(cli_parse(run, run->operands[0], error));

    qinet_certificate certificate;
    qinet_fit_report report;
    qinet_status status = qinet_fit_function(&run->network, &certificate, &report, run->function,
                                             interval, &options, error);
    if (run->network)
        report_fit(run, &report, &certificate);
    QINET_TRY(status);
    return cli_save(run, run->network, error);
}

const cli_command cli_fit_command = {
    .name = "fit",
    .summary = "fit a network to a function and prove its error, or fit samples",
    .usage = "EXPR [--on A,B] [--tol T | --rtol T] [--width W] [-o FILE]\n--data FILE [the same "
             "options]",
    .description =
        "Find a narrow network that is within the tolerance of EXPR on the whole interval,\n"
        "and prove that it is. Spikes, fronts, kinks and end-point singularities are\n"
        "found without hints; poles and jumps are refused with their place.\n"
        "\n"
        "The default tolerance is 1e-15 max(max |f|, V/8), V being the total variation of\n"
        "f. With an activation other than tanh or sigmoid it rises if it must, and the\n"
        "report shows it. --width alone asks for the best network of at most W neurons.\n"
        "If a tolerance is not reached, the best error is reported, no file is written\n"
        "and the exit status is 1.\n"
        "\n"
        "With --data, the x,y samples of a table are fitted, in any order and with repeats,\n"
        "gaps or noise. Held-out samples choose the width and estimate the error, which\n"
        "stops at the noise and is not proved. The interval defaults to the range of x.",
    .examples = "qinet fit 'sin(2*pi*x)' -o sin.safetensors\n"
                "qinet fit 'log(x)' --on 1e-8,1 --tol 1e-10\n"
                "qinet fit '1/(1+25*x^2)' --width 32 --activation gelu\n"
                "qinet fit --data run.csv --x-column time --y-column volts -o run.safetensors",
    .min_operands = 0,
    .max_operands = 1,
    .options =
        (const cli_option[]){
            CLI_INTERVAL_OPTION,
            {"--tol", "T", "the largest error that is allowed"},
            {"--rtol", "T", "the same, as a multiple of max |f|"},
            {"--width", "W", "the most neurons"},
            CLI_ACTIVATION_OPTION,
            {"--grid", "KIND", "uniform, graded, or auto (default) for whichever is narrower"},
            CLI_DATA_OPTIONS,
            CLI_OUTPUT_OPTION,
            {0}},
    .run = fit};
