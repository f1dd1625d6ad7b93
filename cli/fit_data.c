#include "cli/data.h"

#include <math.h>
#include <qinet/fit_samples.h>

/* A gap is mentioned if it is this share of the interval, and this many times the mean spacing. */
static const double NOTABLE_SHARE = 0.05, NOTABLE_SPACINGS = 2.5;

static void report_number(cli_run *run, const char *key, double value) {
    cli_json(run, key, cli_number(value, QINET_ROUND_NEAREST));
}

static void report_coverage(cli_run *run, const qinet_samples_report *r, size_t count) {
    if (r->count < count)
        cli_line(run, "passed over", "%zu samples outside the interval", count - r->count);
    cli_json(run, "data.used", json_integer((json_int_t)r->count));
    qinet_interval interval = qinet_network_parameters(run->network)->interval,
                   gap = r->largest_gap;
    double share = (gap.upper - gap.lower) / (interval.upper - interval.lower);
    if (share > fmax(NOTABLE_SHARE, NOTABLE_SPACINGS / (double)r->count))
        cli_line(run, "gap", "no sample from %g to %g: the estimate says nothing there", gap.lower,
                 gap.upper);
    cli_json(run, "largest_gap", json_pack("[ff]", gap.lower, gap.upper));
}

static void report_accuracy(cli_run *run, const qinet_samples_report *r) {
    static const char *const reasons[] = {
        [QINET_SAMPLES_TOLERANCE] = "within the tolerance",
        [QINET_SAMPLES_NOISE] = "at the noise level of the samples",
        [QINET_SAMPLES_WIDTH] = "at the greatest width allowed",
        [QINET_SAMPLES_DATA] = "where more neurons predict held-out samples no better",
        [QINET_SAMPLES_BUDGET] = "at the budget of work"};
    cli_line(run, "grid", "%s", qinet_grid_name(r->grid));
    cli_line(run, "residuals", "%.2e rms, %.2e at most", r->residual_rms, r->residual_max);
    if (isnan(r->estimated_error))
        cli_line(run, "estimate", "none: there is no sample to hold out");
    else
        cli_line(run, "estimate", "%.2e rms, %.2e at most, from held-out samples", r->estimated_rms,
                 r->estimated_error);
    if (r->noise > 0)
        cli_line(run, "noise", "%.2e, as a standard deviation", r->noise);
    if (r->stop == QINET_SAMPLES_TOLERANCE)
        cli_line(run, "stopped", "%s of %.3g", reasons[r->stop], r->tolerance);
    else
        cli_line(run, "stopped", "%s", reasons[r->stop]);

    cli_json(run, "grid", json_string(qinet_grid_name(r->grid)));
    cli_json(run, "stop_reason", json_string(qinet_samples_stop_name(r->stop)));
    report_number(run, "tolerance", r->tolerance);
    report_number(run, "residual_rms", r->residual_rms);
    report_number(run, "residual_max", r->residual_max);
    report_number(run, "estimated_rms", r->estimated_rms);
    report_number(run, "estimated_error", r->estimated_error);
    report_number(run, "noise", r->noise);
}

qinet_status cli_fit_data(cli_run *run, qinet_samples samples, const qinet_fit_options *options,
                          qinet_error *error) {
    qinet_interval interval = {0, 0};
    QINET_TRY(cli_interval(&interval, run, error));
    qinet_samples_report report;
    qinet_status status = qinet_fit_samples(
        &run->network, &report, samples, cli_given(run, "--on") ? &interval : NULL, options, error);
    if (run->network) {
        cli_report_network(run, run->network);
        report_coverage(run, &report, samples.count);
        report_accuracy(run, &report);
        cli_report_certificate(run, &(qinet_certificate){.verdict = QINET_UNCERTIFIED});
    }
    QINET_TRY(status);
    return cli_save(run, run->network, error);
}
