#include "cli/cli.h"

#include <qinet/cardinal.h>

static json_t *enclosure_json(const qinet_enclosure *e) {
    if (!e)
        return json_null();
    return json_pack("{s:s, s:s, s:o, s:o}", "mid", e->mid, "rad", e->rad, "lower",
                     cli_number(e->lower, QINET_ROUND_DOWN), "upper",
                     cli_number(e->upper, QINET_ROUND_UP));
}

static void report_line(cli_run *run, const char *label, const qinet_enclosure *e) {
    if (e)
        cli_line(run, label, "%s%s +/- %s", e->mid[0] == '-' ? "" : " ", e->mid, e->rad);
}

static void report(cli_run *run, const qinet_cardinal *cardinal,
                   const qinet_cardinal_options *options) {
    static const struct {
        qinet_cardinal_figure figure;
        const char *key, *label;
        const char *option; /* without which it is left out, or NULL */
    } rows[] = {
        {QINET_CARDINAL_SIGMA_STAR, "sigma_star", "sigma*", NULL},
        {QINET_CARDINAL_MARGIN, "d0", "d0(sigma)", NULL},
        {QINET_CARDINAL_DOMINANCE, "proposition4", "Proposition 4", NULL},
        {QINET_CARDINAL_NYQUIST, "normalizer_at_pi", "D(pi)", NULL},
        {QINET_CARDINAL_NORMALIZER, "normalizer", "D(theta)", "--theta"},
        {QINET_CARDINAL_TRANSFORM, "transform", "F(xi)", "--xi"},
        {QINET_CARDINAL_SUM, "sum_abs", "sum |c_j|/h", NULL},
        {QINET_CARDINAL_TAIL, "tail", "  for |j| > K", NULL},
    };
    const char *kernel = qinet_activation_name(options->activation);
    double sigma = qinet_cardinal_get(cardinal, QINET_CARDINAL_SIGMA)->nearest;
    cli_line(run, "kernel", " %s, lambda = %s, sigma = %s", kernel, options->lambda.decimal,
             options->sigma.decimal ? options->sigma.decimal : cli_exact(sigma).text);
    cli_json(run, "kernel", json_string(kernel));
    cli_json(run, "lambda", json_string(options->lambda.decimal));
    cli_json(run, "sigma", json_real(sigma));
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (rows[i].option && !cli_given(run, rows[i].option))
            continue;
        const qinet_enclosure *e = qinet_cardinal_get(cardinal, rows[i].figure);
        report_line(run, rows[i].label, e);
        cli_json(run, rows[i].key, enclosure_json(e));
    }
    json_t *coefficients = json_array();
    for (size_t j = 0; j <= options->stencil; j++) {
        char label[32];
        snprintf(label, sizeof label, "c_%zu/h", j);
        report_line(run, label, qinet_cardinal_coefficient(cardinal, j));
        json_array_append_new(coefficients,
                              enclosure_json(qinet_cardinal_coefficient(cardinal, j)));
    }
    cli_json(run, "coefficients", coefficients);
}

static qinet_status cardinal(cli_run *run, qinet_error *error) {
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.activation = QINET_SECH2;
    options.control = run->control;
    options.lambda.decimal = cli_given(run, "--lambda");
    options.sigma.decimal = cli_given(run, "--sigma");
    options.theta.decimal = cli_given(run, "--theta");
    options.xi.decimal = cli_given(run, "--xi");
    if (cli_given(run, "--kernel"))
        QINET_TRY(qinet_kernel_parse(&options.activation, cli_given(run, "--kernel"), error));
    if (!options.lambda.decimal)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "--lambda is needed, such as --lambda 0.25");
    size_t digits = options.digits;
    QINET_TRY(cli_count(&digits, run, "--digits", 1, QINET_CARDINAL_MAX_DIGITS, error));
    QINET_TRY(cli_count(&options.stencil, run, "--stencil", 0, QINET_CARDINAL_MAX_STENCIL, error));
    options.digits = (unsigned)digits;

    qinet_cardinal *result;
    QINET_TRY(qinet_cardinal_new(&result, &options, error));
    report(run, result, &options);
    qinet_cardinal_free(result);
    return QINET_OK;
}

const cli_command cli_cardinal_command = {
    .name = "cardinal",
    .summary = "enclose the cardinal coefficients and the normalizer",
    .usage = "--lambda L [--kernel NAME] [--stencil K] [--digits D] [--sigma S]",
    .description =
        "Enclose the cardinal coefficients c_j/h, the Fourier coefficients of 1/D, where\n"
        "the normalizer D(theta) is the sum of F((theta + 2 pi m)/lambda) over all m and\n"
        "F is the kernel's transform. Also enclose the sum of |c_j|/h; sigma*, the\n"
        "half-width of the widest strip in which D has no zero; and d0, the least |D| on\n"
        "the strip of half-width sigma. Decimals are exact: 0.2 is one fifth.",
    .examples = "qinet cardinal --lambda 0.25 --stencil 300 --digits 100\n"
                "qinet cardinal --lambda 1 --kernel silu --sigma 0.45 --json",
    .options =
        (const cli_option[]){
            {"--lambda", "L", "the kernel's slope times the grid's spacing"},
            {"--kernel", "NAME", "sech2 (default; also tanh), sigmoid, gelu, silu or gaussian"},
            {"--stencil", "K", "give c_j/h for j = 0 to K (default 10)"},
            {"--digits", "D", "significant digits, up to 1000 (default 20)"},
            {"--sigma", "S", "the strip for d0, below sigma* (default about 0.9 sigma*)"},
            {"--theta", "T", "also enclose D(T)"},
            {"--xi", "X", "also enclose F(X)"},
            {0}},
    .run = cardinal};
