#include "cli/cli.h"

#include "cli/gnuplot.h"
#include <math.h>
#include <qinet/diagnose.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_NEURONS = 4000, /* that are drawn; of more, an even selection */
    MOST_TITLE = 90
};

static const char style[] = "set encoding utf8\n"
                            "set border 3 linecolor rgb '#666666'\n"
                            "set tics nomirror out\n"
                            "set grid linecolor rgb '#dddddd' dashtype solid\n"
                            "set key above right horizontal samplen 2\n"
                            "set lmargin 14\n"
                            "set rmargin 4\n";

static qinet_status choose_terminal(const char **terminal, const char *path, qinet_error *error) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (dot && strcasecmp(dot, ".svg") == 0)
        *terminal = "svg rounded font 'sans,13'";
    else if (dot && strcasecmp(dot, ".png") == 0)
        *terminal = "pngcairo rounded font 'sans,10'";
    else
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "plot needs an image to write: -o NAME.svg or -o NAME.png");
    return QINET_OK;
}

/* gnuplot's axes fail near the ends of the doubles' range, so each is drawn in a unit of 10^n. */
typedef struct {
    double factor;
    char suffix[24]; /* for the axis's label */
} unit;

static unit unit_for(double size) {
    unit u = {1, ""};
    int exponent = size > 0 ? (int)fmax(floor(log10(size)), -323) : 0;
    if (abs(exponent) > 3) {
        u.factor = pow(10, exponent);
        snprintf(u.suffix, sizeof u.suffix, " / 1e%d", exponent);
    }
    return u;
}

static void write_data(FILE *script, const qinet_parameters *p, const qinet_diagnosis *d, unit x,
                       unit y, unit error) {
    fputs("$curve << END\n", script);
    for (size_t i = 0; i < d->points; i++)
        fprintf(script, "%.17g %.17g %.4g\n", d->x[i] / x.factor, d->y[i] / y.factor,
                d->residuals[i] / error.factor);
    /* gnuplot complains of a block with no point, so the first is one that is never in view. */
    fputs("END\n$neurons << END\n1e300 1\n", script);
    for (size_t j = 0; j < p->width; j += p->width / MOST_NEURONS + 1)
        if (isfinite(p->biases[j] / p->slopes[j]))
            fprintf(script, "%.17g %.4g\n", -p->biases[j] / p->slopes[j] / x.factor,
                    fabs(p->slopes[j]));
    fputs("END\n", script);
}

static void write_function_panel(FILE *script, double least, double most) {
    double margin = most > least ? fmax(0.05 * (most - least), 1e-12 * fabs(most)) : 1;
    fprintf(script, "set yrange [%.17e:%.17e]\n", least - margin, most + margin);
    fputs("plot $curve using 1:2 with lines linewidth 1.6 linecolor rgb '#1d4ed8' notitle\n",
          script);
}

static void write_error_panel(FILE *script, const qinet_certificate *c, double top, unit error) {
    fprintf(script, "set ylabel 'error%s'\nset yrange [-%g:%g]\nplot ", error.suffix,
            1.15 * top / error.factor, 1.15 * top / error.factor);
    if (isfinite(c->upper))
        fprintf(script,
                "'+' using 1:(-%.17g):(%.17g) with filledcurves linecolor rgb '#d5ecd4' "
                "title 'proved: |net - f| <= %s', ",
                c->upper / error.factor, c->upper / error.factor,
                cli_bound(c->upper, QINET_ROUND_UP).text);
    fputs("$curve using 1:3 with lines linecolor rgb '#c2410c' title 'net - f'\n", script);
}

/* Half an interval on either side shows the halo. */
static void write_neuron_panel(FILE *script, const qinet_parameters *p) {
    double least = INFINITY, most = 0;
    for (size_t j = 0; j < p->width; j++) {
        least = fmin(least, p->slopes[j] ? fabs(p->slopes[j]) : INFINITY);
        most = fmax(most, fabs(p->slopes[j]));
    }
    fprintf(script, "set logscale y\nset yrange [1e%.0f:1e%.0f]\n",
            most ? floor(log10(least) - 0.1) : -1, most ? ceil(log10(most) + 0.1) : 1);
    fputs("set ylabel 'slope |w|'\nset format y '%g'\n"
          "set xrange [a - (b - a) / 2:b + (b - a) / 2]\n"
          "set object rectangle from a, graph 0 to b, graph 1 behind "
          "fillcolor rgb '#eef2f7' fillstyle solid noborder\n"
          "plot $neurons with points pointtype 7 pointsize 0.5 linecolor rgb '#1d4ed8' "
          "title 'centres -b/w; the interval is shaded'\n",
          script);
}

static void write_script(FILE *script, const cli_run *run, const char *terminal,
                         const qinet_diagnosis *d, const qinet_certificate *c) {
    const qinet_parameters *p = qinet_network_parameters(run->network);
    int panels = run->function ? 3 : 2;
    double least = INFINITY, most = -INFINITY,
           top = run->function ? (isfinite(c->upper) ? c->upper : d->max_error) : 0;
    for (size_t i = 0; i < d->points; i++) {
        least = fmin(least, d->y[i]);
        most = fmax(most, d->y[i]);
    }
    top = top > 0 ? top : 1;
    unit x = unit_for(p->interval.upper - p->interval.lower), y = unit_for(fmax(-least, most));
    unit error = unit_for(top);

    fprintf(script, "set terminal %s size 860,%d noenhanced background 'white'\n%s", terminal,
            240 * panels + 30, style);
    write_data(script, p, d, x, y, error);
    fprintf(script, "a = %.17e\nb = %.17e\nset xrange [a:b]\nset xlabel 'x%s' offset 0,0.6\n",
            p->interval.lower / x.factor, p->interval.upper / x.factor, x.suffix);
    if (fabs(p->interval.lower) > 1e3 * (p->interval.upper - p->interval.lower))
        fputs("set format x '%.15g'\n", script);
    fprintf(script, "set multiplot layout %d,1 title ", panels);
    cli_gnuplot_string(script, run->function ? qinet_function_expression(run->function) : "network",
                       MOST_TITLE);
    fprintf(script, ".':  %zu %s neurons'\nset ylabel '%s%s'\n", p->width,
            qinet_activation_name(p->activation), run->function ? "f" : "net", y.suffix);
    write_function_panel(script, least / y.factor, most / y.factor);
    if (run->function)
        write_error_panel(script, c, top, error);
    write_neuron_panel(script, p);
    fputs("unset multiplot\n", script);
}

static qinet_status draw(cli_run *run, const char *terminal, const qinet_diagnosis *diagnosis,
                         const qinet_certificate *certificate, qinet_error *error) {
    FILE *image;
    QINET_TRY(cli_create(&image, run, cli_given(run, "--output"), error));
    FILE *script = tmpfile();
    if (!script)
        return QINET_FAIL(error, QINET_ERROR_IO, "cannot make a temporary file for gnuplot");
    write_script(script, run, terminal, diagnosis, certificate);
    qinet_status status = cli_gnuplot(image, script, error);
    fclose(script);
    return status;
}

static qinet_status plot(cli_run *run, qinet_error *error) {
    const char *terminal;
    QINET_TRY(choose_terminal(&terminal, cli_given(run, "--output"), error));
    QINET_TRY(cli_load_with_target(run, error));
    qinet_certificate certificate;
    QINET_TRY(cli_certify_if_possible(&certificate, run, error));

    qinet_diagnose_options options;
    qinet_diagnose_defaults(&options);
    options.max_design_width = options.max_hessian_width = 0;
    options.control = run->control;
    if (run->function)
        options.target = qinet_function_target(run->function, 0);
    qinet_diagnosis *diagnosis;
    QINET_TRY(qinet_diagnose(&diagnosis, run->network, &options, error));
    qinet_status status = draw(run, terminal, diagnosis, &certificate, error);
    qinet_diagnosis_free(diagnosis);

    cli_report_network(run, run->network);
    cli_report_certificate(run, &certificate);
    cli_line(run, "image", "%s", cli_given(run, "--output"));
    return status;
}

const cli_command cli_plot_command = {
    .name = "plot",
    .summary = "draw a network, its error and its neurons",
    .usage = "FILE [EXPR] -o IMAGE",
    .description = "Draw the function, the error within its proved band, and the centre and slope\n"
                   "of each neuron. EXPR defaults to the file's target; with neither, there is no\n"
                   "error to draw. It needs gnuplot.",
    .examples = "qinet plot sin.safetensors -o sin.svg",
    .min_operands = 1,
    .max_operands = 2,
    .options = (const cli_option[]){{"--output", "IMAGE", "the .svg or .png file to write"},
                                    CLI_LOAD_OPTIONS,
                                    {0}},
    .run = plot};
