#include "cli/data.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <qinet/diagnose.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static json_t *number(double value) {
    return cli_number(value, QINET_ROUND_NEAREST);
}

static json_t *count(size_t value) {
    return json_integer((json_int_t)value);
}

static json_t *list(qinet_spectrum spectrum) {
    json_t *array = spectrum.count ? json_array() : json_null();
    for (size_t k = 0; k < spectrum.count; k++)
        json_array_append_new(array, number(spectrum.values[k]));
    return array;
}

static void report_spread(cli_run *run, const char *key, qinet_spread s) {
    cli_line(run, key, "mean %.3g, median %.3g, largest %.3g", s.mean, s.median, s.max);
    cli_json(run, key,
             json_pack("{s:o, s:o, s:o}", "mean", number(s.mean), "median", number(s.median), "max",
                       number(s.max)));
}

static void report_error(cli_run *run, const qinet_diagnosis *d) {
    if (isnan(d->max_error)) {
        cli_line(run, "sampled error", "unknown: give the target, as EXPR or with --data");
        cli_json(run, "sampled", json_null());
        return;
    }
    cli_line(run, "sampled error", "%.2e at x = %.6g, relative L2 %.2e, on %zu points",
             d->max_error, d->max_error_at, d->relative_l2, d->points);
    cli_json(run, "sampled",
             json_pack("{s:o, s:o, s:o, s:o}", "max_error", number(d->max_error), "at",
                       number(d->max_error_at), "relative_l2", number(d->relative_l2), "points",
                       count(d->points)));
}

static void report_geometry(cli_run *run, const qinet_diagnosis *d) {
    size_t idle = qinet_network_parameters(run->network)->width - d->active;
    if (idle > 0)
        cli_line(run, "unused", "%zu neurons have the outer weight 0, and are left out below",
                 idle);
    cli_json(run, "active", count(d->active));
    cli_line(run, "lambda", "%.3g (slope times spacing; %.2g is good)", d->lambda, d->good_lambda);
    cli_json(run, "lambda.effective", number(d->lambda));
    cli_json(run, "lambda.nominal", number(d->nominal_lambda));
    cli_json(run, "lambda.good", number(d->good_lambda));
    report_spread(run, "slopes", d->slopes);
    report_spread(run, "weights", d->weights);
    cli_line(run, "cancellation", "%.3g; a forward pass loses up to %.0e of the network's size",
             d->cancellation, d->rounding_error);
    cli_json(run, "cancellation", number(d->cancellation));
    cli_json(run, "rounding_error", number(d->rounding_error));
    if (d->single_precision)
        cli_line(run, "precision", "every parameter has been rounded to F32");
    cli_json(run, "single_precision", json_boolean(d->single_precision));
    cli_line(run, "centres", "%zu inside; in the halo %zu below and %zu above; %zu saturated",
             d->inside, d->halo_below, d->halo_above, d->saturated);
    cli_json(run, "centres",
             json_pack("{s:o, s:o, s:o, s:o}", "inside", count(d->inside), "halo_below",
                       count(d->halo_below), "halo_above", count(d->halo_above), "saturated",
                       count(d->saturated)));
}

static void report_omission(cli_run *run, const char *label, size_t width, size_t limit) {
    if (width > limit)
        cli_line(run, label, "left out above %zu neurons (--max-width raises that, up to %zu)",
                 limit, QINET_DIAGNOSE_MAX_WIDTH);
    else
        cli_line(run, label, "left out: the matrix overflows");
}

static void report_design(cli_run *run, const qinet_diagnosis *d, size_t limit) {
    cli_json(run, "rank", d->design_points ? count(d->rank) : json_null());
    cli_json(run, "singular_values", list(d->singular_values));
    if (!d->design_points) {
        report_omission(run, "rank, pruning", d->active, limit);
        cli_json(run, "pruning", json_null());
        return;
    }
    cli_line(run, "rank", "%zu of %zu, on %zu points", d->rank, d->active, d->design_points);
    char text[160] = "";
    size_t length = 0, last = d->frontier.count - 1;
    for (int digits = 3; digits <= 12; digits += 3) {
        size_t needed = qinet_diagnosis_neurons_needed(d, pow(10, -digits));
        if (needed < last)
            length +=
                snprintf(text + length, sizeof text - length, "%zu for 1e-%d, ", needed, digits);
    }
    cli_line(run, "pruning", "neurons kept: %s%zu for %.0e", text, last, d->frontier.values[last]);
    json_t *neurons = json_array();
    for (size_t k = 0; k < last; k++)
        json_array_append_new(neurons, count(d->frontier_neurons[k]));
    cli_json(run, "pruning.relative_l2", list(d->frontier));
    cli_json(run, "pruning.neurons", neurons);
}

static void report_hessian(cli_run *run, const qinet_diagnosis *d, size_t limit) {
    qinet_spectrum exact = d->hessian, approximate = d->gauss_newton;
    cli_json(run, "hessian.exact", list(exact));
    cli_json(run, "hessian.gauss_newton", list(approximate));
    if (!approximate.count) {
        report_omission(run, "Hessian", d->active, limit);
        return;
    }
    cli_line(run, "Hessian", "eigenvalues from %.2e down to %.1e", exact.values[0],
             exact.values[exact.count - 1]);
    size_t felt = 0;
    while (felt < approximate.count &&
           approximate.values[felt] > DBL_EPSILON * approximate.values[0])
        felt++;
    cli_line(run, "Gauss-Newton", "largest eigenvalue %.2e; %zu of %zu are above 2^-52 of it",
             approximate.values[0], felt, approximate.count);
}

/* Appends a word to a command line, in quotes if a shell would otherwise change it. */
static void put_word(FILE *command, const char *word) {
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr("+,-./:_", *c);
    fputs(plain ? " " : " '", command);
    for (const char *c = word; *c; c++)
        if (*c == '\'')
            fputs("'\\''", command);
        else
            fputc(*c, command);
    fputs(plain ? "" : "'", command);
}

/* A name in the current folder, after the input's, that no file has. */
static void put_new_file(FILE *command, const char *input) {
    enum {
        LONGEST_STEM = 200
    };
    const char *name = strrchr(input, '/') ? strrchr(input, '/') + 1 : input;
    name += strspn(name, "-.");
    size_t stem = strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name);
    char path[LONGEST_STEM + 64];
    struct stat facts;
    unsigned version = 2;
    do
        snprintf(path, sizeof path, "%.*s-%u.safetensors", stem > LONGEST_STEM ? 0 : (int)stem,
                 name, version++);
    while (lstat(path, &facts) == 0);
    put_word(command, path);
}

static void put_remedy(FILE *command, const cli_run *run, const qinet_diagnosis *d) {
    static const cli_option data_options[] = {CLI_DATA_OPTIONS};
    const qinet_parameters *p = qinet_network_parameters(run->network);
    fputs("qinet fit", command);
    if (!cli_given(run, "--data"))
        put_word(command, run->function ? qinet_function_expression(run->function) : "EXPR");
    for (size_t i = 0; i < sizeof data_options / sizeof *data_options; i++)
        if (cli_given(run, data_options[i].name)) {
            put_word(command, data_options[i].name);
            put_word(command, cli_given(run, data_options[i].name));
        }
    fprintf(command, " --on %s,%s", cli_exact(p->interval.lower).text,
            cli_exact(p->interval.upper).text);
    if (p->activation != QINET_TANH)
        fprintf(command, " --activation %s", qinet_activation_name(p->activation));
    if (d->width_suffices)
        fprintf(command, " --width %zu", p->width);
    fputs(" -o", command);
    put_new_file(command, run->operands[0]);
}

static qinet_status report_limit(cli_run *run, const qinet_diagnosis *d, qinet_error *error) {
    cli_line(run, NULL, "\n%s", d->summary);
    cli_json(run, "limit", json_string(qinet_limit_name(d->limit)));
    cli_json(run, "summary", json_string(d->summary));
    cli_json(run, "command", json_null());
    if (d->limit == QINET_LIMIT_NONE || d->limit == QINET_LIMIT_NOISE)
        return QINET_OK;
    char *text = NULL;
    size_t size;
    FILE *command = open_memstream(&text, &size);
    if (!command)
        return QINET_OUT_OF_MEMORY(error);
    put_remedy(command, run, d);
    bool written = fclose(command) == 0;
    if (written) {
        cli_line(run, NULL, "To improve it%s:\n  %s",
                 isnan(d->max_error) ? ", with its target or --data TABLE in place of EXPR" : "",
                 text);
        cli_json(run, "command", json_string(text));
    }
    free(text);
    return written ? QINET_OK : QINET_OUT_OF_MEMORY(error);
}

/* The points would miss a pole, and the verdict would then blame the network. A function that is
 * only too wild to be proved continuous can still be sampled. */
static qinet_status choose_target(qinet_target *target, const cli_run *run, qinet_error *error) {
    qinet_status status = qinet_function_check(
        run->function, qinet_network_parameters(run->network)->interval, &run->control, error);
    *target = qinet_function_target(run->function, 0);
    return status == QINET_ERROR_UNDECIDED ? QINET_OK : status;
}

static qinet_status diagnose_with(cli_run *run, const qinet_table *table, qinet_error *error) {
    qinet_diagnose_options options;
    qinet_diagnose_defaults(&options);
    options.control = run->control;
    if (table)
        options.samples = qinet_table_samples(table);
    else if (run->function)
        QINET_TRY(choose_target(&options.target, run, error));
    QINET_TRY(cli_count(&options.max_design_width, run, "--max-width", 0, QINET_DIAGNOSE_MAX_WIDTH,
                        error));
    if (cli_given(run, "--max-width"))
        options.max_hessian_width = options.max_design_width;

    qinet_diagnosis *d;
    QINET_TRY(qinet_diagnose(&d, run->network, &options, error));
    report_error(run, d);
    report_geometry(run, d);
    report_design(run, d, options.max_design_width);
    report_hessian(run, d, options.max_hessian_width);
    qinet_status status = report_limit(run, d, error);
    qinet_diagnosis_free(d);
    return status;
}

static qinet_status diagnose(cli_run *run, qinet_error *error) {
    if (cli_given(run, "--data") && run->operand_count > 1)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "give EXPR or --data, not both");
    QINET_TRY(cli_load_with_target(run, error));
    cli_report_network(run, run->network);
    qinet_table *table;
    QINET_TRY(cli_read_data(&table, run, error));
    qinet_status status = diagnose_with(run, table, error);
    qinet_table_free(table);
    return status;
}

const cli_command cli_diagnose_command = {
    .name = "diagnose",
    .summary = "say what limits a network, and how to improve it",
    .usage = "FILE [EXPR]\nFILE --data TABLE",
    .description =
        "Examine any network, one trained in PyTorch included: its effective lambda,\n"
        "slopes and outer weights, their cancellation, its centres, the numerical rank\n"
        "of its design matrix, how far it can be pruned, and the spectrum of its loss's\n"
        "Hessian. The report ends with what limits the network, and a command that would\n"
        "improve it. --json adds the whole spectra and the pruning frontier.\n"
        "\n"
        "EXPR defaults to the file's target. With no target, the network is judged by\n"
        "its parameters alone. Every figure is sampled; certify proves a bound.",
    .examples = "qinet diagnose sin.safetensors\n"
                "qinet diagnose torch.safetensors 'sin(2*pi*x)' --on -1,1 --activation tanh\n"
                "qinet diagnose run.safetensors --data run.csv",
    .min_operands = 1,
    .max_operands = 2,
    .options = (const cli_option[]){CLI_LOAD_OPTIONS,
                                    CLI_DATA_OPTIONS,
                                    {"--max-width", "W",
                                     "limit for the rank (default 1024) and the Hessian (512)"},
                                    {0}},
    .run = diagnose};
