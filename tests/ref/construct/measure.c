#include "tests/ref/construct/measure.h"

#include "tests/support/check.h"
#include "tests/support/exact.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

qinet_function *construct_parse(const char *expression) {
    qinet_function *f;
    ASSERT_OK(qinet_function_parse(&f, expression, &error));
    return f;
}

qinet_network *construct_exactly(const qinet_derivatives *f, const qinet_scheme *scheme) {
    qinet_construct_options options = {.activation = scheme->activation,
                                       .cells = scheme->cells,
                                       .bandwidth = scheme->bandwidth,
                                       .halo = scheme->halo,
                                       .stencil = scheme->stencil};
    qinet_network *network;
    ASSERT_OK(qinet_construct(&network, NULL, f, scheme->interval, &options, &error));
    return network;
}

double construct_operator_error(const qinet_function *f, const qinet_scheme *scheme,
                                qinet_cut cut) {
    size_t count = qinet_scheme_sample_count(scheme), points = 4 * scheme->cells + 1;
    size_t room = count > points ? count : points;
    double *x = malloc(4 * room * sizeof *x), *g = x + room, *low = g + room, *y = low + room;
    cr_assert_not_null(x);
    qinet_target target = qinet_function_target(f, 0);
    ASSERT_OK(qinet_scheme_nodes(x, NULL, scheme, &error));
    ASSERT_OK(qinet_target_sample(g, low, target, x, count, &error));

    qinet_interval on = scheme->interval;
    for (size_t i = 0; i < points; i++)
        x[i] = on.lower + (on.upper - on.lower) * (double)i / (double)(points - 1);
    ASSERT_OK(qinet_scheme_interpolate(y, scheme, cut, (qinet_extended){g, low, count}, x, points,
                                       &error));
    ASSERT_OK(qinet_target_sample(g, low, target, x, points, &error));
    double worst = 0;
    for (size_t i = 0; i < points; i++)
        worst = fmax(worst, fabs((y[i] - g[i]) - low[i]) - DBL_EPSILON * fabs(y[i]));
    free(x);
    return worst;
}

/* In MPFR, which shares nothing with the certifier. */
static double error_at(const qinet_network *network, const qinet_function *f, double x) {
    double high, low;
    ASSERT_OK(qinet_target_sample(&high, &low, qinet_function_target(f, 0), &x, 1, &error));
    return fabs(exact_network_error(qinet_network_parameters(network), 0, x, high, low));
}

construct_figures construct_check_envelopes(const qinet_function *f, const qinet_scheme *scheme) {
    qinet_interval on = scheme->interval;
    char name[200];
    snprintf(name, sizeof name, "%s on [%g, %g], %s, lambda %.17g, N %zu, R %zu, K %zu",
             qinet_function_expression(f), on.lower, on.upper,
             qinet_activation_name(scheme->activation), scheme->bandwidth, scheme->cells,
             scheme->halo, scheme->stencil);
    qinet_derivatives derivatives = qinet_function_derivatives(f);
    qinet_network *network = construct_exactly(&derivatives, scheme);

    construct_figures found;
    qinet_error cause;
    cr_assert_eq(qinet_bound_compute(&found.bound, f, scheme, NULL, &cause), QINET_OK, "%s: %s",
                 name, cause.message);
    cr_expect_eq(qinet_bound_check(&found.bound, f, network, NULL, &cause), QINET_OK, "%s: %s",
                 name, cause.message);
    ASSERT_OK(qinet_certify(&found.proof, network, f, NULL, &error));
    cr_expect_eq(found.proof.verdict, QINET_PROVED, "%s", name);

    double points[] = {found.proof.at, on.lower, on.upper, 0.382 * on.lower + 0.618 * on.upper};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        cr_expect_leq(error_at(network, f, points[i]), found.proof.upper, "%s", name);
    cr_expect(isfinite(found.bound.stored_total), "%s", name);
    cr_expect_leq(found.proof.lower, found.bound.stored_total, "%s: %g > %g", name,
                  found.proof.lower, found.bound.stored_total);
    qinet_network_free(network);
    return found;
}
