#include "cli/cli.h"

#include <qinet/construct_function.h>

static qinet_status read_options(qinet_construct_options *options, const cli_run *run,
                                 qinet_error *error) {
    qinet_construct_defaults(options);
    options->control = run->control;
    QINET_TRY(cli_activation(&options->activation, run, error));
    QINET_TRY(cli_count(&options->cells, run, "--cells", 1, QINET_MAX_WIDTH, error));
    QINET_TRY(cli_count(&options->halo, run, "--halo", 0, QINET_MAX_WIDTH, error));
    QINET_TRY(cli_count(&options->stencil, run, "--stencil", 0, QINET_MAX_STENCIL, error));
    QINET_TRY(cli_positive(&options->bandwidth, run, "--lambda", QINET_ROUND_NEAREST, error));
    return cli_positive(&options->tolerance, run, "--tol", QINET_ROUND_DOWN, error);
}

static void report_construction(cli_run *run, const qinet_construction *construction) {
    const qinet_scheme *scheme = &construction->scheme;
    qinet_interval grid = scheme->interval, span = qinet_scheme_span(scheme);
    cli_line(run, "grid", "%zu cells on [%s, %s], lambda %s, halo %zu, stencil %zu", scheme->cells,
             cli_exact(grid.lower).text, cli_exact(grid.upper).text,
             cli_exact(scheme->bandwidth).text, scheme->halo, scheme->stencil);
    cli_line(run, "sampled", "on [%.6g, %.6g]", span.lower, span.upper);
    cli_json(run, "cells", json_integer((json_int_t)scheme->cells));
    cli_json(run, "lambda", json_real(scheme->bandwidth));
    cli_json(run, "halo", json_integer((json_int_t)scheme->halo));
    cli_json(run, "stencil", json_integer((json_int_t)scheme->stencil));
    cli_json(run, "grid", json_pack("[ff]", grid.lower, grid.upper));
    cli_json(run, "sampled", json_pack("[ff]", span.lower, span.upper));
    cli_json(run, "tolerance", cli_number(construction->tolerance, QINET_ROUND_NEAREST));
}

static qinet_status construct(cli_run *run, qinet_error *error) {
    qinet_construct_options options;
    qinet_interval interval = {-1, 1};
    QINET_TRY(read_options(&options, run, error));
    QINET_TRY(cli_interval(&interval, run, error));
    QINET_TRY(cli_parse(run, run->operands[0], error));

    bool certified = !cli_given(run, "--no-certify");
    qinet_certificate certificate = {.verdict = QINET_UNCERTIFIED};
    qinet_construction construction;
    qinet_status status =
        qinet_construct_function(&run->network, certified ? &certificate : NULL, &construction,
                                 run->function, interval, &options, error);
    if (!run->network)
        return status;
    cli_report_network(run, run->network);
    report_construction(run, &construction);
    cli_report_certificate(run, &certificate);
    if (!certified) {
        cli_line(run, "estimate", "%.3g at sample points; not a bound", construction.estimate);
        cli_json(run, "estimated_error", cli_number(construction.estimate, QINET_ROUND_NEAREST));
    }
    return status == QINET_OK ? cli_save(run, run->network, error) : status;
}

const cli_command cli_construct_command = {
    .name = "construct",
    .summary = "build the quasi-interpolant network for a function, in closed form",
    .usage = "EXPR [--cells N] [--lambda L] [--halo R] [--stencil K] [--tol T] [-o FILE]",
    .description =
        "Build a network for EXPR by formula, with no fitting, and prove its error. The\n"
        "neurons stand on a uniform grid of N cells, and on R more nodes past each end.\n"
        "Their weights are a convolution of samples of a derivative of EXPR, which must\n"
        "be defined for R + K cells outside the interval. fit needs no such samples, and\n"
        "finds narrower networks.\n"
        "\n"
        "Parameters that are left out are chosen from the tolerance. If any is given and\n"
        "--tol is not, the command succeeds with whatever error it proves.",
    .examples = "qinet construct 'sin(2*pi*x)' -o sin.safetensors\n"
                "qinet construct 'exp(x)' --on 0,3 --tol 1e-10 --activation gelu\n"
                "qinet construct 'sin(2*pi*x)' --cells 64 --lambda 0.25 --halo 70 --stencil 220",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const cli_option[]){
            CLI_INTERVAL_OPTION,
            {"--cells", "N", "the number of grid cells on the interval"},
            {"--lambda", "L", "the bandwidth: the neurons' slope times the length of a cell"},
            {"--halo", "R", "the number of neurons past each end"},
            {"--stencil", "K", "the convolution's reach, in cells to each side"},
            {"--tol", "T", "the error to prove (default 1e-15 max(max |f|, variation / 8))"},
            CLI_ACTIVATION_OPTION,
            {"--no-certify", NULL, "skip the proof, and only estimate the error"},
            CLI_OUTPUT_OPTION,
            {0}},
    .run = construct};
