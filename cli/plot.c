#include "cli/cli.h"

#include "cli/gnuplot.h"
#include <math.h>
#include <qinet/diagnose.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_NEURONS = 4000, /* that are drawn; of more, an even selection */
    MOST_TITLE = 90,
    FAR_FROM_ZERO = 100 /* in lengths of an axis */
};

static const char style[] = "set border 3 linecolor rgb '#666666'\n"
                            "set tics nomirror out\n"
                            "set grid linecolor rgb '#dddddd' dashtype solid\n"
                            "set key above right horizontal samplen 2\n"
                            "set format '%g'\n"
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

/* gnuplot's axes fail near the ends of the doubles' range, and their labels on a range that is
 * short beside its distance from zero. So an axis shows (value - origin) / 10^n. */
typedef struct {
    double origin, factor;
    char label[96];
} axis;

static axis axis_for(const char *name, double least, double most) {
    axis a = {.factor = 1};
    char shifted[64], unit[24] = "";
    double length = most - least, size = fmax(-least, most);
    if (length > 0 && size > FAR_FROM_ZERO * length) {
        /* A round number near the range, so that the label is short. */
        char round[32];
        snprintf(round, sizeof round, "%.*e", (int)log10(size / length), least);
        a.origin = strtod(round, NULL);
        size = fmax(a.origin - least, most - a.origin);
    }
    int exponent = size > 0 ? (int)fmax(floor(log10(size)), -323) : 0;
    if (abs(exponent) > 3) {
        a.factor = pow(10, exponent);
        snprintf(unit, sizeof unit, " / 1e%d", exponent);
    }
    snprintf(shifted, sizeof shifted, *unit ? "(%s %c %s)" : "%s %c %s", name,
             a.origin > 0 ? '-' : '+', cli_exact(fabs(a.origin)).text);
    snprintf(a.label, sizeof a.label, "%s%s", a.origin != 0 ? shifted : name, unit);
    return a;
}

static double along(const axis *a, double value) {
    return (value - a->origin) / a->factor;
}

static void write_data(FILE *script, const qinet_parameters *p, const qinet_diagnosis *d,
                       const axis *x, const axis *y, const axis *error) {
    fputs("$curve << END\n", script);
    for (size_t i = 0; i < d->points; i++)
        fprintf(script, "%.17g %.9g %.4g\n", along(x, d->x[i]), along(y, d->y[i]),
                along(error, d->residuals[i]));
    /* gnuplot complains of a block with no point, so the first is one that is never in view. */
    fputs("END\n$neurons << END\n1e300 1\n", script);
    for (size_t j = 0; j < p->width; j += p->width / MOST_NEURONS + 1) {
        double centre = along(x, -p->biases[j] / p->slopes[j]);
        if (isfinite(centre))
            fprintf(script, "%.9g %.4g\n", centre, fabs(p->slopes[j]));
    }
    fputs("END\n", script);
}

static void write_function_panel(FILE *script, double least, double most) {
    double margin = most > least ? 0.05 * (most - least) : 1;
    fprintf(script, "set yrange [%.17e:%.17e]\n", least - margin, most + margin);
    fputs("plot $curve using 1:2 with lines linewidth 1.6 linecolor rgb '#1d4ed8' notitle\n",
          script);
}

static void write_error_panel(FILE *script, const qinet_certificate *c, double top,
                              const axis *error) {
    fprintf(script, "set ylabel '%s'\nset yrange [-%g:%g]\nplot ", error->label,
            1.15 * along(error, top), 1.15 * along(error, top));
    if (isfinite(c->upper))
        fprintf(script,
                "'+' using 1:(-%.17g):(%.17g) with filledcurves linecolor rgb '#d5ecd4' "
                "title 'proved: |net - f| <= %s', ",
                along(error, c->upper), along(error, c->upper),
                cli_bound(c->upper, QINET_ROUND_UP).text);
    fputs("$curve using 1:3 with lines linecolor rgb '#c2410c' title 'net - f'\n", script);
}

/* Half an interval on either side shows the halo. */
static void write_neuron_panel(FILE *script, const qinet_parameters *p) {
    double least = INFINITY, most = 0, half = (p->interval.upper - p->interval.lower) / 2;
    size_t unseen = 0;
    for (size_t j = 0; j < p->width; j++) {
        double centre = -p->biases[j] / p->slopes[j];
        unseen += !(centre >= p->interval.lower - half && centre <= p->interval.upper + half);
        least = fmin(least, p->slopes[j] ? fabs(p->slopes[j]) : INFINITY);
        most = fmax(most, fabs(p->slopes[j]));
    }
    fprintf(script, "set logscale y\nset yrange [1e%.0f:1e%.0f]\n",
            most ? floor(log10(least) - 0.1) : -1, most ? ceil(log10(most) + 0.1) : 1);
    fputs("set ylabel 'slope |w|'\n"
          "set xrange [a - (b - a) / 2:b + (b - a) / 2]\n"
          "set object rectangle from a, graph 0 to b, graph 1 behind "
          "fillcolor rgb '#eef2f7' fillstyle solid noborder\n"
          "plot $neurons with points pointtype 7 pointsize 0.5 linecolor rgb '#1d4ed8' "
          "title 'centres -b/w; the interval is shaded",
          script);
    if (unseen)
        fprintf(script, "; %zu out of view", unseen);
    fputs("'\n", script);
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
    axis x = axis_for("x", p->interval.lower, p->interval.upper);
    axis y = axis_for(run->function ? "f" : "net", least, most);
    axis error = axis_for("error", -top, top);

    fprintf(script, "set terminal %s size 860,%d noenhanced background 'white'\n%s", terminal,
            240 * panels + 30, style);
    write_data(script, p, d, &x, &y, &error);
    fprintf(script, "a = %.17e\nb = %.17e\nset xrange [a:b]\nset xlabel '%s' offset 0,0.6\n",
            along(&x, p->interval.lower), along(&x, p->interval.upper), x.label);
    fprintf(script, "set multiplot layout %d,1 title ", panels);
    cli_gnuplot_string(script, run->function ? qinet_function_expression(run->function) : "network",
                       MOST_TITLE);
    fprintf(script, ".':  %zu %s neuron%s'\nset ylabel '%s'\n", p->width,
            qinet_activation_name(p->activation), p->width == 1 ? "" : "s", y.label);
    write_function_panel(script, along(&y, least), along(&y, most));
    if (run->function)
        write_error_panel(script, c, top, &error);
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
