#include "cli/cli.h"

#include <math.h>

static qinet_status read_options(qinet_certify_options *options, const cli_run *run,
                                 qinet_error *error) {
    qinet_certify_defaults(options);
    options->control = run->control;
    /* Each is rounded so that what is proved implies what was asked. */
    QINET_TRY(cli_real(&options->bound, run, "--bound", QINET_ROUND_DOWN, error));
    QINET_TRY(
        cli_real(&options->activation_error, run, "--activation-error", QINET_ROUND_UP, error));
    return cli_derivative(&options->derivative, run, error);
}

/* The status, and so the exit code, that the verdict stands for. */
static qinet_status conclude(const qinet_certificate *certificate, const char *bound,
                             qinet_error *error) {
    if (certificate->verdict == QINET_PROVED)
        return QINET_OK;
    if (certificate->verdict == QINET_REFUTED)
        return QINET_FAIL(error, QINET_ERROR_TOLERANCE, "the error exceeds %.100s at x = %s", bound,
                          cli_exact(certificate->at).text);
    if (bound)
        return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                          "the bound %.100s is not proved, and no double was found that refutes it",
                          bound);
    return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                      "the bounds hold, but are not within 1%% of each other: the error peaks "
                      "between two doubles, is past the largest one, or the work budget ran out");
}

static qinet_status certify(cli_run *run, qinet_error *error) {
    qinet_certify_options options;
    QINET_TRY(read_options(&options, run, error));
    QINET_TRY(cli_load_with_target(run, error));
    if (!run->function)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "%s does not say what it approximates: give an expression after it",
                          run->operands[0]);
    QINET_TRY(qinet_network_label(&run->network, qinet_function_expression(run->function), error));

    /* A function that defeats the work budget leaves this as it is: true, and still a report. */
    qinet_certificate certificate = {.verdict = QINET_UNDECIDED,
                                     .derivative = options.derivative,
                                     .upper = INFINITY,
                                     .at = qinet_network_parameters(run->network)->interval.lower,
                                     .eval_error = INFINITY,
                                     .forward_error = INFINITY};
    qinet_status status = qinet_certify(&certificate, run->network, run->function, &options, error);
    if (status != QINET_OK && status != QINET_ERROR_UNDECIDED)
        return status;
    cli_report_network(run, run->network);
    if (isfinite(options.bound)) {
        cli_line(run, "bound", "%s", cli_given(run, "--bound"));
        cli_json(run, "bound", cli_number(options.bound, QINET_ROUND_NEAREST));
    }
    cli_report_certificate(run, &certificate);
    /* The evaluator's table depends on the interval. */
    if (cli_given(run, "--on") && isfinite(certificate.eval_error))
        cli_line(run, "note", "eval_error holds for qinet eval with the same --on");
    QINET_TRY(status);
    return conclude(&certificate, cli_given(run, "--bound"), error);
}

const cli_command cli_certify_command = {
    .name = "certify",
    .summary = "prove the error of a network",
    .usage = "FILE [EXPR]",
    .description =
        "Enclose the greatest error of a network on its whole interval, to 1%, and name a\n"
        "point that shows it. EXPR defaults to the target that the file records. Also\n"
        "prove what qinet's evaluator and any plain fp64 forward pass can err by.\n"
        "\n"
        "With --bound, the exit status is 0 if the error is proved to be at most B, 1 if\n"
        "a point refutes that, and 3 if neither could be shown.",
    .examples = "qinet certify sin.safetensors\n"
                "qinet certify sin.safetensors --bound 1e-15\n"
                "qinet certify sin.safetensors --derivative 2\n"
                "qinet certify model.safetensors 'exp(x)' --on 0,1 --activation gelu",
    .min_operands = 1,
    .max_operands = 2,
    .options =
        (const cli_option[]){
            CLI_LOAD_OPTIONS,
            {"--bound", "B", "prove or refute that the error is at most B"},
            {"--derivative", "K", "compare the derivatives of order K, from 0 to 4"},
            {"--activation-error", "E", "the activation's absolute error in a forward pass"},
            {0}},
    .run = certify};
