#include "cli/cli.h"

#include <qinet/bound.h>

static json_t *upper(double value) {
    return cli_number(value, QINET_ROUND_UP);
}

static void report_terms(cli_run *run, const char *key, const char *label, qinet_bound_terms t) {
    cli_line(run, label, "%-10s %-10s %-10s %-10s %s", cli_bound(t.resolution, QINET_ROUND_UP).text,
             cli_bound(t.aliasing, QINET_ROUND_UP).text, cli_bound(t.halo, QINET_ROUND_UP).text,
             cli_bound(t.stencil, QINET_ROUND_UP).text, cli_bound(t.total, QINET_ROUND_UP).text);
    cli_json(run, key,
             json_pack("{s:o, s:o, s:o, s:o, s:o}", "resolution", upper(t.resolution), "aliasing",
                       upper(t.aliasing), "halo", upper(t.halo), "stencil", upper(t.stencil),
                       "total", upper(t.total)));
}

static void report_target(cli_run *run, const qinet_bound *b) {
    static const struct {
        const char *name, *phrase;
    } sources[] = {[QINET_SPECTRUM_TRIGONOMETRIC] = {"trigonometric", "proved: a sum of sines"},
                   [QINET_SPECTRUM_ANALYTIC] = {"analytic", "proved analytic; once windowed,"},
                   [QINET_SPECTRUM_ASSUMED] = {"assumed", "assumed, not proved:"},
                   [QINET_SPECTRUM_EXPONENTIAL] = {"exponential",
                                                   "proved: exponentials, sines and powers of x"}};
    const char *target = qinet_function_expression(run->function);
    qinet_interval interval = b->scheme.interval;
    cli_line(run, "target", "%s on [%s, %s]", target, cli_exact(interval.lower).text,
             cli_exact(interval.upper).text);
    cli_json(run, "target", json_string(target));
    cli_json(run, "interval", json_pack("[ff]", interval.lower, interval.upper));
    cli_json(run, "activation", json_string(qinet_activation_name(b->scheme.activation)));
    cli_json(run, "spectrum", json_string(sources[b->spectrum].name));
    cli_json(run, "assumed", json_boolean(b->spectrum == QINET_SPECTRUM_ASSUMED));
    if (b->spectrum == QINET_SPECTRUM_TRIGONOMETRIC || b->spectrum == QINET_SPECTRUM_EXPONENTIAL) {
        cli_line(run, "spectrum", "%s", sources[b->spectrum].phrase);
        return;
    }
    cli_line(run, "spectrum", "%s rho = %s, B_rho = %s", sources[b->spectrum].phrase,
             cli_bound(b->rho, QINET_ROUND_DOWN).text, cli_bound(b->b_rho, QINET_ROUND_UP).text);
    cli_json(run, "rho", cli_number(b->rho, QINET_ROUND_DOWN));
    cli_json(run, "b_rho", upper(b->b_rho));
}

static void report_constants(cli_run *run, const qinet_bound_constants *k) {
    cli_line(run, "strip", "sigma = %.6g, d0 >= %s", k->sigma,
             cli_bound(k->d0, QINET_ROUND_DOWN).text);
    cli_line(run, "constants", "C_c = %s, C_Q = %s, C_L = %s, C_alias = %s",
             cli_bound(k->c_c, QINET_ROUND_UP).text, cli_bound(k->c_q, QINET_ROUND_UP).text,
             cli_bound(k->c_l, QINET_ROUND_UP).text, cli_bound(k->c_alias, QINET_ROUND_UP).text);
    cli_json(run, "constants",
             json_pack("{s:f, s:o, s:o, s:o, s:o, s:o, s:f, s:o, s:o, s:o, s:o}", "sigma", k->sigma,
                       "d0", cli_number(k->d0, QINET_ROUND_DOWN), "C_c", upper(k->c_c), "C_Q",
                       upper(k->c_q), "C_L", upper(k->c_l), "C_alias", upper(k->c_alias),
                       "alias_exponent", k->alias_exponent, "S", upper(k->kernel_sum), "B",
                       upper(k->coefficient_sum), "T", upper(k->stencil_sum), "H",
                       upper(k->halo_sum)));
}

static void report(cli_run *run, const qinet_bound *b) {
    report_target(run, b);
    report_constants(run, &b->constants);
    cli_line(run, "", "%-10s %-10s %-10s %-10s %s", "resolution", "aliasing", "halo", "stencil",
             "total");
    report_terms(run, "operator7", "equation 7", b->cut_samples);
    report_terms(run, "operator", "equation 8", b->cut_kernels);
    report_terms(run, "network", "network", b->network);
    cli_line(run, "stored in fp64", "<= %s, of which rounding is %s",
             cli_bound(b->stored_total, QINET_ROUND_UP).text,
             cli_bound(b->rounding, QINET_ROUND_UP).text);
    cli_json(run, "network.rounding", upper(b->rounding));
    cli_json(run, "network.stored_total", upper(b->stored_total));
}

static qinet_status read_scheme(qinet_scheme *scheme, const cli_run *run, qinet_error *error) {
    static const char *const needed[] = {"--cells", "--lambda", "--halo", "--stencil"};
    for (size_t i = 0; i < sizeof needed / sizeof needed[0]; i++)
        if (!cli_given(run, needed[i]))
            return QINET_FAIL(
                error, QINET_ERROR_ARGUMENT,
                "%s is needed, as in --cells 64 --lambda 0.25 --halo 70 --stencil 220", needed[i]);
    *scheme = (qinet_scheme){.activation = QINET_TANH, .interval = {-1, 1}};
    QINET_TRY(cli_interval(&scheme->interval, run, error));
    QINET_TRY(cli_activation(&scheme->activation, run, error));
    QINET_TRY(cli_count(&scheme->cells, run, "--cells", 1, QINET_MAX_WIDTH, error));
    QINET_TRY(cli_count(&scheme->halo, run, "--halo", 0, QINET_MAX_WIDTH, error));
    return cli_count(&scheme->stencil, run, "--stencil", 0, QINET_MAX_STENCIL, error);
}

static qinet_status bound(cli_run *run, qinet_error *error) {
    qinet_scheme scheme;
    QINET_TRY(read_scheme(&scheme, run, error));
    qinet_bound_options options;
    qinet_bound_defaults(&options);
    options.lambda = cli_given(run, "--lambda");
    options.control = run->control;
    QINET_TRY(cli_real(&options.rho, run, "--rho", QINET_ROUND_DOWN, error));
    QINET_TRY(cli_real(&options.b_rho, run, "--b-rho", QINET_ROUND_UP, error));
    if ((cli_given(run, "--rho") || cli_given(run, "--b-rho")) &&
        !(options.rho > 0 && options.b_rho > 0))
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "--rho and --b-rho go together, and both must be positive");
    QINET_TRY(cli_parse(run, run->operands[0], error));
    qinet_bound result;
    QINET_TRY(qinet_bound_compute(&result, run->function, &scheme, &options, error));
    report(run, &result);
    return QINET_OK;
}

const cli_command cli_bound_command = {
    .name = "bound",
    .summary = "bound the construction's error before building it",
    .usage = "EXPR --cells N --lambda L --halo R --stencil K",
    .description =
        "Evaluate the error theorem for the quasi-interpolant of EXPR and for the network\n"
        "that construct builds with the same parameters: the resolution, aliasing, halo\n"
        "and stencil terms in exact arithmetic, and a fifth for rounding to fp64.\n"
        "Equation 7 cuts off the samples beyond the halo; equation 8, which the network\n"
        "implements, cuts off the kernels. EXPR must be analytic wherever it is sampled,\n"
        "which is up to R + K cells outside the interval.",
    .examples = "qinet bound 'sin(2*pi*x)' --cells 64 --lambda 0.25 --halo 70 --stencil 220\n"
                "qinet bound '1/(1+25*x^2)' --cells 128 --lambda 0.25 --halo 70 --stencil 220",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        (const cli_option[]){
            {"--cells", "N", "the cells of the grid on the interval"},
            {"--lambda", "L", "the neurons' slope times the grid's spacing: an exact decimal"},
            {"--halo", "R", "the neurons beyond each end"},
            {"--stencil", "K", "the cardinal coefficients kept on each side"},
            CLI_INTERVAL_OPTION,
            CLI_ACTIVATION_OPTION,
            {"--rho", "RHO", "assume, without proof, |transform(w)| <= B exp(-RHO |w|)"},
            {"--b-rho", "B", "the B of that assumption"},
            {0}},
    .run = bound};
