#include "cli/cli.h"

#include <ctype.h>
#include <math.h>
#include <qinet/export.h>
#include <string.h>

/* "out/2d-table.h" gives "net_2d_table". */
static void name_after_file(char *name, size_t size, const char *path) {
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    const char *dot = strrchr(base, '.');
    snprintf(name, size, "%s%.*s", isalpha((unsigned char)*base) ? "" : "net_",
             (int)(dot ? (size_t)(dot - base) : strlen(base)), base);
    for (; *name; name++)
        if (!isalnum((unsigned char)*name))
            *name = '_';
}

static qinet_status export(cli_run *run, qinet_error *error) {
    const char *path = cli_given(run, "--output");
    if (!path)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "export needs a header to write: -o NAME.h");
    QINET_TRY(cli_load_with_target(run, error));
    qinet_certificate certificate;
    QINET_TRY(cli_certify_if_possible(&certificate, run, error));
    if (run->function)
        QINET_TRY(
            qinet_network_label(&run->network, qinet_function_expression(run->function), error));

    char name[128], remark[256] = "No error bound is proved.";
    name_after_file(name, sizeof name, path);
    qinet_export_options options;
    qinet_export_defaults(&options);
    options.name = cli_given(run, "--name") ? cli_given(run, "--name") : name;
    options.table = cli_given(run, "--table");
    options.remark = remark;
    options.control = run->control;
    double bound = !run->function  ? INFINITY
                   : options.table ? certificate.eval_error
                                   : certificate.forward_error;
    if (isfinite(bound))
        snprintf(remark, sizeof remark, "Proved bound: %s on the absolute error in the interval%s.",
                 cli_bound(bound, QINET_ROUND_UP).text,
                 options.table ? "" : ", given a libm good to 4 ulp");

    FILE *stream;
    QINET_TRY(cli_create(&stream, run, path, error));
    QINET_TRY(qinet_export(stream, run->network, &options, error));
    cli_report_network(run, run->network);
    cli_line(run, "header", "%s defines double %s_eval(double x)", path, options.name);
    if (isfinite(bound))
        cli_line(run, "error", "<= %s  proved for that function",
                 cli_bound(bound, QINET_ROUND_UP).text);
    else
        cli_line(run, "error", "not proved");
    if (!options.table && isfinite(bound) && certificate.eval_error < bound)
        cli_line(run, "", "<= %s  with --table, which is faster too",
                 cli_bound(certificate.eval_error, QINET_ROUND_UP).text);
    cli_json(run, "function", json_sprintf("%s_eval", options.name));
    cli_json(run, "bound", cli_number(bound, QINET_ROUND_UP));
    return QINET_OK;
}

const cli_command cli_export_command = {
    .name = "export",
    .summary = "write a network as a C header",
    .usage = "FILE [EXPR] -o NAME.h",
    .description =
        "Write a header for C99 and C++ that defines double NAME_eval(double x) and needs\n"
        "only libm. Its constants are exact. Its comment holds the interval, and the bound\n"
        "proved against EXPR, which defaults to the file's target.\n\n"
        "The function is the network's forward pass, whose bound is forward_error. With\n"
        "--table it is the evaluator's table of polynomials: a larger header, but a much\n"
        "faster function, with the smaller bound eval_error.",
    .examples = "qinet export sin.safetensors -o sin.h\n"
                "qinet export sin.safetensors --table --name fast_sin -o fast.h",
    .min_operands = 1,
    .max_operands = 2,
    .options =
        (const cli_option[]){{"--output", "NAME.h", "the header to write"},
                             {"--name", "NAME", "the prefix of its names (default: the file's)"},
                             {"--table", NULL, "write the table instead of the neurons"},
                             CLI_LOAD_OPTIONS,
                             {0}},
    .run = export};
