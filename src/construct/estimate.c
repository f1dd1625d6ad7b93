#include "src/construct/estimate.h"

#include "src/activation/activation.h"
#include "src/construct/sample.h"
#include "src/support/points.h"
#include <float.h>
#include <stdlib.h>

enum {
    LEAST_PARTS = 96
};

static void place_points(double *x, qinet_interval interval, size_t parts) {
    for (size_t i = 0; i <= parts; i++)
        x[i] = qinet_point_at(interval, (double)i - qinet_golden_offset(i), (double)parts);
    x[parts + 1] = interval.upper;
}

static qinet_probe summarize(const qinet_dd *f, const qinet_dd *net, size_t count) {
    qinet_probe probe = {0};
    double least = f[0].high, most = least;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, f[i].high);
        most = fmax(most, f[i].high);
        if (i > 0)
            probe.variation += fabs(f[i].high - f[i - 1].high);
        double error = net ? fabs(qinet_dd_add(f[i], qinet_dd_neg(net[i])).high) : 0;
        probe.error = isnan(error) ? INFINITY : fmax(probe.error, error);
    }
    probe.size = fmax(fabs(most), fabs(least));
    probe.amplitude = most / 2 - least / 2;
    return probe;
}

qinet_status qinet_construct_probe(qinet_probe *probe, qinet_target f, qinet_interval interval,
                                   size_t cells, const qinet_network *network,
                                   const qinet_control *control, qinet_error *error) {
    size_t parts = cells > LEAST_PARTS ? cells : LEAST_PARTS, count = parts + 2;
    double *x = malloc(count * sizeof *x);
    qinet_dd *y = malloc(2 * count * sizeof *y);
    qinet_status status = x && y ? QINET_OK : QINET_OUT_OF_MEMORY(error);
    if (status == QINET_OK) {
        place_points(x, interval, parts);
        status = qinet_construct_values(y, f, x, count, control, error);
    }
    if (status == QINET_OK && network)
        status = qinet_network_values_dd(y + count, qinet_network_parameters(network), 0, x, count,
                                         control, error);
    if (status == QINET_OK)
        *probe = summarize(y, network ? y + count : NULL, count);
    free(y);
    free(x);
    return status;
}

/* Bumps and mirrored ramps vanish on the interval. Steps do not: each addition rounds a sum that
 * follows the target through the halo, and these errors add up like a random walk. */
double qinet_construct_halo_noise(const qinet_scheme *scheme, const qinet_network *network) {
    if (qinet_scheme_order(scheme) != 1)
        return 0;
    const qinet_parameters *p = qinet_network_parameters(network);
    double lower = 0, upper = 0, walk = 0;
    for (size_t j = scheme->halo; j-- > 0;) {
        lower += p->weights[j];
        upper += p->weights[p->width - 1 - j];
        walk = hypot(walk, hypot(lower, upper));
    }
    return DBL_EPSILON / 4 * walk;
}
