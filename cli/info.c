#include "cli/cli.h"

#include <math.h>

static void report_range(cli_run *run, const char *key, const double *values, size_t count) {
    double least = values[0], most = values[0];
    for (size_t j = 1; j < count; j++) {
        least = fmin(least, values[j]);
        most = fmax(most, values[j]);
    }
    cli_line(run, key, "%.4g to %.4g", least, most);
    cli_json(run, key, json_pack("{s:f, s:f}", "min", least, "max", most));
}

/* For a file from elsewhere: only what it says, or what the options add. */
static void report_incomplete(cli_run *run, const qinet_parameters *p, bool has_interval,
                              bool has_activation) {
    const char *activation = qinet_activation_name(p->activation);
    if (has_interval)
        cli_line(run, "interval", "[%s, %s]", cli_exact(p->interval.lower).text,
                 cli_exact(p->interval.upper).text);
    else
        cli_line(run, "interval", "not in the file: other commands need --on A,B");
    cli_line(run, "activation", "%s",
             has_activation ? activation
                            : "not in the file: other commands need --activation NAME");
    cli_line(run, "width", "%zu", p->width);
    cli_json(run, "interval",
             has_interval ? json_pack("[ff]", p->interval.lower, p->interval.upper) : json_null());
    cli_json(run, "activation", has_activation ? json_string(activation) : json_null());
    cli_json(run, "width", json_integer((json_int_t)p->width));
}

static qinet_status info(cli_run *run, qinet_error *error) {
    const char *path = run->operands[0];
    qinet_file_facts facts;
    QINET_TRY(qinet_file_describe(&facts, path, error));

    /* What neither the file nor the options give is filled in for loading, and not reported. */
    qinet_interval interval = {-1, 1};
    qinet_activation activation = QINET_TANH;
    QINET_TRY(cli_interval(&interval, run, error));
    QINET_TRY(cli_activation(&activation, run, error));
    bool interval_given = cli_given(run, "--on"), activation_given = cli_given(run, "--activation");
    qinet_load_options options = {interval_given || !facts.has_interval ? &interval : NULL,
                                  activation_given || !facts.has_activation ? &activation : NULL};
    QINET_TRY(qinet_network_load(&run->network, path, &options, error));

    const qinet_parameters *p = qinet_network_parameters(run->network);
    bool has_interval = facts.has_interval || interval_given;
    bool has_activation = facts.has_activation || activation_given;
    if (has_interval && has_activation)
        cli_report_network(run, run->network);
    else
        report_incomplete(run, p, has_interval, has_activation);
    report_range(run, "slopes", p->slopes, p->width);
    report_range(run, "biases", p->biases, p->width);
    report_range(run, "weights", p->weights, p->width);
    cli_line(run, "constant", "%.4g", p->constant);
    cli_json(run, "constant", json_real(p->constant));

    if (facts.format_version)
        cli_line(run, "format", "version %d, %s", facts.format_version, facts.precision);
    else
        cli_line(run, "format", "safetensors from another program, %s", facts.precision);
    cli_json(run, "format_version",
             facts.format_version ? json_integer(facts.format_version) : json_null());
    cli_json(run, "dtype", json_string(facts.precision));
    return QINET_OK;
}

const cli_command cli_info_command = {
    .name = "info",
    .summary = "describe a network file",
    .usage = "FILE",
    .description = "Describe a network file: its target, interval, activation and width, and the\n"
                   "range of its parameters. A file holds no error bound; certify proves one.",
    .examples = "qinet info sin.safetensors",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const cli_option[]){CLI_LOAD_OPTIONS, {0}},
    .run = info};
