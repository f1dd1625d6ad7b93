/* Fitting with proof: widths and times on the standard functions, the growth of the time with the
 * width, and 200 random sharp functions. It fails if any of them is not proved. */
#include "bench/timing.h"
#include "tests/support/targets.h"
#include <qinet/arb.h>
#include <qinet_ref.h>

enum {
    RANDOM_COUNT = 200
};

typedef struct {
    bool proved;
    size_t width;
    double seconds;
    qinet_certificate certificate;
    qinet_fit_report report;
} result;

static result fit(const char *expression, qinet_interval interval, qinet_grid_kind grid) {
    qinet_fit_options options;
    qinet_fit_defaults(&options);
    options.grid = grid;
    qinet_function *function = NULL;
    qinet_network *network = NULL;
    qinet_error error;
    result r = {0};
    double start = bench_now();
    r.proved = qinet_function_parse(&function, expression, &error) == QINET_OK &&
               qinet_fit_function(&network, &r.certificate, &r.report, function, interval, &options,
                                  &error) == QINET_OK;
    r.seconds = bench_now() - start;
    if (r.proved)
        r.width = qinet_network_parameters(network)->width;
    else
        printf("FAILED: %s on [%.17g, %.17g]: %s\n", expression, interval.lower, interval.upper,
               error.message);
    qinet_network_free(network);
    qinet_function_free(function);
    return r;
}

static result fit_row(const fit_case *c) {
    result r = fit(c->expression, c->interval, c->grid);
    char interval[32];
    snprintf(interval, sizeof interval, "[%g, %g]", c->interval.lower, c->interval.upper);
    printf("%-47s %-10s %-8s %6zu %9.2e %9.2e %8.3f\n", c->expression, interval,
           qinet_grid_name(r.report.grid), r.width, r.certificate.upper, r.report.tolerance,
           r.seconds);
    return r;
}

static bool fit_table(const fit_case *cases) {
    bool proved = true;
    for (const fit_case *c = cases; c->expression; c++)
        proved &= fit_row(c).proved;
    return proved;
}

static bool fit_waves(void) {
    result small = fit_row(&(fit_case){.expression = "sin(1000*x)", .interval = {-1, 1}});
    result large = fit_row(&(fit_case){.expression = "sin(10000*x)", .interval = {-1, 1}});
    printf("ten times the frequency takes %.1f times as long\n", large.seconds / small.seconds);
    return small.proved && large.proved;
}

static bool fit_random(void) {
    qinet_random random = {1};
    size_t proved = 0, neurons = 0, widest = 0;
    double seconds = 0, slowest = 0;
    for (int i = 0; i < RANDOM_COUNT; i++) {
        random_target target = random_sharp_target(&random);
        result r = fit(target.expression, target.interval, QINET_GRID_AUTO);
        proved += r.proved;
        neurons += r.width;
        widest = r.width > widest ? r.width : widest;
        seconds += r.seconds;
        slowest = fmax(slowest, r.seconds);
    }
    printf(
        "random spikes, fronts and kinks: %zu of %d proved; width %zu on average and %zu at most; "
        "%.2f s on average and %.2f s at most\n",
        proved, RANDOM_COUNT, neurons / RANDOM_COUNT, widest, seconds / RANDOM_COUNT, slowest);
    return proved == RANDOM_COUNT;
}

int main(void) {
    printf("Fitting with tanh at the default tolerance, proof included\n");
    printf("%-47s %-10s %-8s %6s %9s %9s %8s\n", "f", "interval", "grid", "width", "proved",
           "tolerance", "seconds");
    bool proved = fit_table(smooth_cases);
    proved &= fit_table(sharp_cases);
    proved &= fit_waves();
    proved &= fit_random();
    flint_cleanup();
    return !proved;
}
