/* The fp64 networks and operators stay inside what the theorem proves, and its terms are real. */
#include "src/activation/activation.h"
#include "src/support/random.h"
#include "tests/ref/construct/measure.h"
#include "tests/support/check.h"
#include <math.h>
#include <qinet/arb.h>
#include <stdio.h>

TestSuite(construct_envelope, .fini = flint_cleanup);

enum {
    ROUNDS = 8
};

static size_t pick(qinet_random *random, size_t count) {
    return qinet_random_bits(random) % count;
}

/* Every other scheme is near machine precision, where the rounding term decides. */
static qinet_scheme random_scheme(qinet_random *random, qinet_activation activation, bool fine) {
    static const qinet_interval intervals[] = {{-1, 1}, {0.1, 0.7}, {-3, 0.5}, {10, 11}};
    double usual = qinet_activation_lookup(activation)->bandwidth;
    return (qinet_scheme){.activation = activation,
                          .interval = intervals[pick(random, sizeof intervals / sizeof *intervals)],
                          .cells = fine ? 100 + pick(random, 60) : 1 + pick(random, 60),
                          .bandwidth = usual * (fine ? qinet_random_uniform(random, 0.9, 1.1)
                                                     : qinet_random_uniform(random, 1, 6)),
                          .halo = fine ? 100 : pick(random, 40),
                          .stencil = fine ? 380 : pick(random, 80)};
}

static qinet_function *random_target(qinet_random *random) {
    static const char *const forms[][3] = {{"sin(", "*x+", ")"},
                                           {"cos(", "*x)+sin(7*x)/", "-1"},
                                           {"1/(1+(", "*x-", ")^2)"},
                                           {"exp(x/", ")*", ""},
                                           {"x^3/", "-x*", ""}};
    const char *const *form = forms[pick(random, sizeof forms / sizeof *forms)];
    double a = qinet_random_uniform(random, 1, 6), b = qinet_random_uniform(random, 0.5, 3);
    char expression[64];
    snprintf(expression, sizeof expression, "%s%.2f%s%.2f%s", form[0], a, form[1], b, form[2]);
    return construct_parse(expression);
}

Test(construct_envelope, networks_over_a_seeded_sweep) {
    qinet_random random = {2024};
    for (int round = 0; round < ROUNDS; round++)
        for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
            qinet_function *f = random_target(&random);
            qinet_scheme scheme = random_scheme(&random, a, round % 2);
            construct_check_envelopes(f, &scheme);
            qinet_function_free(f);
        }
}

Test(construct_envelope, operators_over_a_seeded_sweep) {
    qinet_random random = {7};
    for (int round = 0; round < ROUNDS / 2; round++)
        for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
            qinet_function *f = random_target(&random);
            qinet_scheme scheme = random_scheme(&random, a, round % 2);
            scheme.interval = (qinet_interval){-1, 1};
            scheme.cells = (size_t)1 << pick(&random, 8);
            qinet_bound bound;
            ASSERT_OK(qinet_bound_compute(&bound, f, &scheme, NULL, &error));
            cr_expect_leq(construct_operator_error(f, &scheme, QINET_CUT_SAMPLES),
                          bound.cut_samples.total, "round %d, %s", round, qinet_activation_name(a));
            cr_expect_leq(construct_operator_error(f, &scheme, QINET_CUT_KERNELS),
                          bound.cut_kernels.total, "round %d, %s", round, qinet_activation_name(a));
            qinet_function_free(f);
        }
}

Test(construct_envelope, a_weight_that_is_two_ulps_off_is_outside) {
    qinet_scheme scheme = {QINET_TANH, {-1, 1}, 64, 0.25, 70, 220};
    qinet_function *f = construct_parse("sin(2*pi*x)");
    construct_figures found = construct_check_envelopes(f, &scheme);
    cr_expect_leq(found.bound.network.total, 4 * found.proof.lower);

    qinet_derivatives derivatives = qinet_function_derivatives(f);
    qinet_network *network = construct_exactly(&derivatives, &scheme), *nudged;
    qinet_parameters p = *qinet_network_parameters(network);
    double weights[64 + 2 * 70 + 1];
    p.weights = memcpy(weights, p.weights, sizeof weights);
    weights[100] = nextafter(nextafter(weights[100], 1), 1);
    ASSERT_OK(qinet_network_new(&nudged, &p, &error));
    ASSERT_FAILS(qinet_bound_check(&found.bound, f, nudged, NULL, &error), QINET_ERROR_TOLERANCE,
                 "weight");
    qinet_network_free(nudged);
    qinet_network_free(network);
    qinet_function_free(f);
}

typedef enum {
    RESOLUTION,
    ALIASING,
    HALO,
    STENCIL
} term;

static double term_of(const qinet_bound_terms *terms, term which) {
    return (double[]){terms->resolution, terms->aliasing, terms->halo, terms->stencil}[which];
}

/* In both schemes the term is most of the network's total. From the first to the second, the term
 * and the proved error each fall by exp(-fall), to within `slack` in the exponent's ratio. */
static void expect_decay(const char *expression, term which, const qinet_scheme schemes[2],
                         double fall, double slack) {
    qinet_function *f = construct_parse(expression);
    double bounds[2], errors[2];
    for (int i = 0; i < 2; i++) {
        construct_figures found = construct_check_envelopes(f, &schemes[i]);
        bounds[i] = term_of(&found.bound.network, which);
        errors[i] = found.proof.lower;
        cr_expect_gt(bounds[i], 0.9 * found.bound.stored_total, "%g of %g", bounds[i],
                     found.bound.stored_total);
    }
    double bound_fall = log(bounds[0] / bounds[1]), error_fall = log(errors[0] / errors[1]);
    cr_expect_float_eq(bound_fall / fall, 1, slack, "the term falls by %g, not %g", bound_fall,
                       fall);
    cr_expect_float_eq(error_fall / fall, 1, slack, "the error falls by %g, not %g", error_fall,
                       fall);
    qinet_function_free(f);
}

/* exp(-pi rho / h), for poles at the height rho = 1/5. */
Test(construct_envelope, resolution_decays_with_the_cells) {
    qinet_scheme schemes[] = {{QINET_TANH, {-1, 1}, 40, 0.2, 110, 330},
                              {QINET_TANH, {-1, 1}, 80, 0.2, 110, 330}};
    expect_decay("1/(1+25*x^2)", RESOLUTION, schemes, M_PI / 5 * (80 - 40) / 2, 0.15);
}

/* exp(-pi (pi - theta) / lambda), for a wave of theta = pi / 16 radians in a cell. */
Test(construct_envelope, aliasing_decays_with_the_bandwidth) {
    qinet_scheme schemes[] = {{QINET_TANH, {-1, 1}, 64, 0.6, 70, 220},
                              {QINET_TANH, {-1, 1}, 64, 0.3, 70, 220}};
    expect_decay("sin(2*pi*x)", ALIASING, schemes, M_PI * (M_PI - M_PI / 16) * (1 / 0.3 - 1 / 0.6),
                 0.05);
}

/* exp(-2 lambda R). The wave has the same phase at both halos' ends. */
Test(construct_envelope, halo_decays_at_the_kernels_rate) {
    qinet_scheme schemes[] = {{QINET_TANH, {-1, 1}, 64, 0.25, 16, 220},
                              {QINET_TANH, {-1, 1}, 64, 0.25, 48, 220}};
    expect_decay("sin(2*pi*x)", HALO, schemes, 2 * 0.25 * (48 - 16), 0.01);
}

/* exp(-sigma* K_c), where sigma* = 0.263308 is the height of the normalizer's nearest zero. */
Test(construct_envelope, stencil_decays_at_the_rate_of_the_strip) {
    qinet_scheme schemes[] = {{QINET_TANH, {-1, 1}, 64, 0.25, 70, 80},
                              {QINET_TANH, {-1, 1}, 64, 0.25, 70, 144}};
    expect_decay("sin(2*pi*x)", STENCIL, schemes, 0.263308 * (144 - 80), 0.01);
}
