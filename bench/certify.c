/* A whole certificate beside Sollya's bound on the error alone, for the same network. Sollya sums
 * Taylor forms on equal pieces, which is its quickest way to a bound within 1%. */
#include "bench/timing.h"
#include "src/fit/readout.h"
#include <qinet_ref.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TARGET "sin(2*pi*x)"

enum {
    HALO = 12,
    POINTS_PER_CELL = 8
};

static qinet_error error;

static void require(qinet_status status) {
    if (status != QINET_OK) {
        fprintf(stderr, "certify: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Least squares on a uniform grid, with slope 1 / (4 h). */
static qinet_network *fit(const qinet_function *function, size_t cells) {
    qinet_grid grid;
    require(
        qinet_grid_init(&grid, QINET_TANH, (qinet_interval){-1, 1}, cells + 2 * HALO + 1, &error));
    qinet_grid_place_uniformly(&grid, HALO, 0.25);
    size_t count = POINTS_PER_CELL * cells + 1;
    double *x = malloc(3 * count * sizeof *x), *y = x + count, *low = y + count;
    require(x ? QINET_OK : QINET_OUT_OF_MEMORY(&error));
    for (size_t i = 0; i < count; i++)
        x[i] = -cos(M_PI * (double)i / (double)(count - 1));
    require(qinet_target_sample(y, low, qinet_function_target(function, 0), x, count, &error));
    qinet_network *network;
    qinet_points points = {.count = count, .x = x, .y = y, .y_low = low};
    require(qinet_readout(&network, NULL, &grid, points, QINET_LEAST_RIDGE, NULL, &error));
    free(x);
    qinet_grid_clear(&grid);
    return network;
}

typedef struct {
    const qinet_network *network;
    const qinet_function *function;
    qinet_certify_options options;
    qinet_certificate certificate;
} job;

static void certify(void *context) {
    job *j = context;
    require(qinet_certify(&j->certificate, j->network, j->function, &j->options, &error));
}

/* The script prints the bound and the seconds that it took, without Sollya's start. */
static void write_script(FILE *script, const qinet_parameters *p, int pieces, int degree) {
    fprintf(script, "prec = 100!; verbosity = 0!; roundingwarnings = off!;\ng = " TARGET " - (%a",
            p->constant);
    for (size_t j = 0; j < p->width; j++)
        fprintf(script, " + (%a) * tanh((%a) * x + (%a))", p->weights[j], p->slopes[j],
                p->biases[j]);
    fprintf(script,
            ");\nbound = 0; r = 1 / %d;\n"
            "seconds = time({ for i from 0 to %d do {\n"
            "  m = -1 + (2 * i + 1) * r;\n"
            "  form = taylorform(g, %d, m, [m - r; m + r], absolute);\n"
            "  here = sup(infnorm(form[0], [-r; r])) + sup(abs(form[2]));\n"
            "  for k from 0 to %d do here = here + sup(abs(form[1][k])) * r^k;\n"
            "  if here > bound then bound = round(here, 53, RU);\n"
            "}; });\nprint(bound, seconds); quit;\n",
            pieces, pieces - 1, degree, degree);
}

/* The seconds, or INFINITY if Sollya is missing. */
static double run_sollya(double *bound, const qinet_network *network, int pieces, int degree) {
    char path[] = "/tmp/qinet-sollya-XXXXXX", command[64], line[256];
    FILE *script = fdopen(mkstemp(path), "w");
    if (!script)
        return INFINITY;
    write_script(script, qinet_network_parameters(network), pieces, degree);
    fclose(script);
    snprintf(command, sizeof command, "sollya %s 2>/dev/null", path);
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): the command is our own */
    double seconds = INFINITY;
    if (output && fgets(line, sizeof line, output)) {
        char *rest;
        *bound = strtod(line, &rest);
        seconds = strtod(rest, NULL);
    }
    if (output)
        pclose(output);
    unlink(path);
    return seconds;
}

/* Sollya gets the best of these settings that bounds the error within 1%. */
static void compare(const qinet_function *function, size_t cells) {
    static const int settings[][2] = {{32, 18}, {64, 12}, {64, 13}, {128, 10}};
    qinet_network *network = fit(function, cells);
    job j = {.network = network, .function = function};
    qinet_certify_defaults(&j.options);
    j.options.error_only = true;
    double error_only = bench_best(certify, &j, 20);
    j.options.error_only = false;
    double whole = bench_best(certify, &j, 20);
    printf("%s, %zu tanh neurons: error in [%.4e, %.4e]\n", TARGET,
           qinet_network_parameters(network)->width, j.certificate.lower, j.certificate.upper);
    printf("  %-34s %9.2f ms\n", "qinet, whole certificate", 1e3 * whole);
    printf("  %-34s %9.2f ms\n", "qinet, error alone", 1e3 * error_only);

    double best = INFINITY;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        double bound = NAN, seconds = run_sollya(&bound, network, settings[i][0], settings[i][1]);
        if (seconds == INFINITY)
            break;
        printf("  Sollya, %3d pieces of degree %-5d %9.2f ms   bound %.4e\n", settings[i][0],
               settings[i][1], 1e3 * seconds, bound);
        if (bound <= 1.01 * j.certificate.lower)
            best = fmin(best, seconds);
    }
    if (best < INFINITY)
        printf("  Sollya's best over qinet: %.0fx (whole), %.0fx (error alone)\n", best / whole,
               best / error_only);
    else
        printf("  no bound within 1%% from Sollya\n");
    qinet_network_free(network);
}

static void scale(const qinet_function *function, qinet_activation activation, size_t cells) {
    qinet_derivatives f;
    for (unsigned k = 0; k < sizeof f.of / sizeof *f.of; k++)
        f.of[k] = qinet_function_target(function, k);
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    options.activation = activation;
    options.cells = cells;
    qinet_network *network;
    require(qinet_construct(&network, NULL, &f, (qinet_interval){-1, 1}, &options, &error));
    job j = {.network = network, .function = function};
    qinet_certify_defaults(&j.options);
    double seconds = bench_best(certify, &j, 1);
    size_t width = qinet_network_parameters(network)->width;
    printf("  %-9s %8zu %10.3f %12.1f %11.2e\n", qinet_activation_name(activation), width, seconds,
           1e6 * seconds / (double)width, j.certificate.upper);
    qinet_network_free(network);
}

int main(void) {
    qinet_function *function;
    require(qinet_function_parse(&function, TARGET, &error));
    compare(function, 28);
    printf("\nWhole certificates of constructed networks\n  %-9s %8s %10s %12s %11s\n", "", "width",
           "seconds", "us/neuron", "error");
    for (size_t cells = 1000; cells <= 100000; cells *= 10)
        scale(function, QINET_TANH, cells);
    for (qinet_activation a = QINET_SIGMOID; a < QINET_ACTIVATION_COUNT; a++)
        scale(function, a, 4096);
    qinet_function_free(function);
    return EXIT_SUCCESS;
}
