/* Certificates against errors that are known in closed form. */
#include "ref/certify/certify.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"
#include "tests/support/networks.h"
#include <float.h>
#include <math.h>
#include <qinet/series.h>

#define NETWORK(activation, lower, upper, constant, w, b, v)                                       \
    network_make((qinet_parameters){                                                               \
        activation, {lower, upper}, sizeof(w) / sizeof(double), w, b, v, constant, NULL})
#define LIST(...) ((double[]){__VA_ARGS__})

static qinet_certificate certify_with(const qinet_network *network, const char *expression,
                                      const qinet_certify_options *options) {
    qinet_function *function;
    qinet_certificate certificate;
    ASSERT_OK(qinet_function_parse(&function, expression, &error));
    ASSERT_OK(qinet_certify(&certificate, network, function, options, &error));
    qinet_function_free(function);
    return certificate;
}

static qinet_certificate certify(const qinet_network *network, const char *expression,
                                 unsigned derivative, double bound) {
    qinet_certify_options options = {.derivative = derivative, .bound = bound, .error_only = true};
    return certify_with(network, expression, &options);
}

/* Frees the network. */
static qinet_certificate expect_error(qinet_network *network, const char *expression,
                                      double error) {
    qinet_certificate c = certify(network, expression, 0, INFINITY);
    cr_assert_eq(c.verdict, QINET_PROVED, "%s: [%g, %g]", expression, c.lower, c.upper);
    cr_assert(c.lower <= error * (1 + 1e-15) && error * (1 - 1e-15) <= c.upper,
              "%s: %.17g is not in [%.17g, %.17g]", expression, error, c.lower, c.upper);
    cr_assert_leq(c.upper, 1.01 * c.lower);
    qinet_network_free(network);
    return c;
}

/* A network is its own target, written out in full, and then one weight moves. */
Test(certify_error, a_few_ulp_in_one_weight_show) {
    static const char *const targets[QINET_ACTIVATION_COUNT] = {
        "0.75*tanh(3*x+0.5)-2*tanh(0.25-7*x)",
        "0.75/(1+exp(-3*x-0.5))-2/(1+exp(7*x-0.25))",
        "0.375*(3*x+0.5)*(1+erf((3*x+0.5)/sqrt(2)))-(0.25-7*x)*(1+erf((0.25-7*x)/sqrt(2)))",
        "0.75*(3*x+0.5)/(1+exp(-3*x-0.5))-2*(0.25-7*x)/(1+exp(7*x-0.25))",
        "0.75*exp(-(3*x+0.5)^2/2)-2*exp(-(0.25-7*x)^2/2)",
        "0.75*sech(3*x+0.5)^2-2*sech(0.25-7*x)^2"};
    const double peaks[QINET_ACTIVATION_COUNT] = {
        tanh(3.5), 1 / (1 + exp(-3.5)), 1.75 * erfc(-3.5 / sqrt(2)), 3.5 / (1 + exp(-3.5)), 1, 1};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_network *network = NETWORK(a, -1, 1, 0, LIST(3, -7), LIST(0.5, 0.25), LIST(0.75, -2));
        for (unsigned derivative = 0; derivative <= QINET_MAX_DERIVATIVE; derivative++) {
            qinet_certificate c = certify(network, targets[a], derivative, INFINITY);
            cr_assert(c.verdict == QINET_PROVED && c.lower == 0, "%d, order %u", a, derivative);
            cr_assert_lt(c.upper, 4e-18 * pow(10, derivative));
        }
        qinet_network_free(network);
        for (int ulps = 1; ulps <= 4; ulps += 3) {
            double change = ulps * 0x1p-53;
            expect_error(
                NETWORK(a, -1, 1, 0, LIST(3, -7), LIST(0.5, 0.25), LIST(0.75 + change, -2)),
                targets[a], change * peaks[a]);
        }
    }
}

Test(certify_error, exact_networks_have_no_error) {
    qinet_network *three = NETWORK(QINET_TANH, -1, 1, 3, LIST(1), LIST(0), LIST(0));
    for (unsigned derivative = 0; derivative < 2; derivative++) {
        qinet_certificate c = certify(three, "3", derivative, 0);
        cr_assert(c.verdict == QINET_PROVED && c.upper == 0);
    }
    qinet_network_free(three);
}

Test(certify_error, twins_cancel_exactly) {
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        double mirror = a == QINET_TANH ? 1 : a == QINET_GAUSSIAN || a == QINET_SECH2 ? -1 : 0;
        qinet_network *network = NETWORK(a, -1, 1, 3, LIST(2, 5, -5, 2, 2), LIST(1, 1, -1, 1, 1),
                                         LIST(0x1p900, fabs(mirror), mirror, 0x1p901, -0x3p900));
        cr_assert_eq(certify(network, "3", 0, 0).verdict, QINET_PROVED, "%d", a);
        qinet_network_free(network);
    }
    /* These do not add up to a double, and those are no mirror images. */
    expect_error(NETWORK(QINET_TANH, -1, 1, 0, LIST(1, 1), LIST(0, 0), LIST(1, 1e-17)), "tanh(x)",
                 1e-17 * tanh(1));
    expect_error(NETWORK(QINET_SIGMOID, -1, 1, 0, LIST(1, -1), LIST(0, 0), LIST(1, 1)), "0", 1);
}

Test(certify_error, an_error_past_the_largest_double_is_undecided) {
    qinet_network *network = NETWORK(QINET_TANH, -1, 1, 0, LIST(1e300), LIST(0), LIST(1));
    qinet_certificate c = certify(network, "x", 4, INFINITY);
    cr_assert(c.verdict == QINET_UNDECIDED && c.lower == DBL_MAX && isinf(c.upper));
    cr_assert_eq(certify(network, "x", 4, 1e300).verdict, QINET_REFUTED);
    qinet_network_free(network);
}

Test(certify_error, huge_weights_cancel) {
    static const double sizes[] = {1e12, 1e40, 1e300};
    for (int i = 0; i < 3; i++) {
        double v = sizes[i];
        /* sigmoid(z) + sigmoid(-z) = 1 */
        expect_error(NETWORK(QINET_SIGMOID, -1, 1, -v, LIST(2, 1, -2), LIST(0.5, 0, -0.5),
                             LIST(v, 1e-17, v)),
                     "0", 1e-17 / (1 + exp(-1)));
        /* GELU(z) - GELU(-z) = z */
        expect_error(NETWORK(QINET_GELU, -1, 1, 0, LIST(2, -2, 1, -1), LIST(0, 0, 0, 0),
                             LIST(v, -v, -2 * v, 2 * v)),
                     "x/8", 0.125);
    }
}

Test(certify_error, narrow_spikes_are_found) {
    qinet_certificate c = expect_error(
        NETWORK(QINET_TANH, -1, 1, 0, LIST(1e9, 1e9), LIST(-3e8 + 1, -3e8 - 1), LIST(0.25, -0.25)),
        "0", 0.5 * tanh(1));
    cr_assert_lt(fabs(c.at - 0.3), 1e-9);
    expect_error(NETWORK(QINET_SECH2, -1, 1, 1, LIST(1e32), LIST(7), LIST(1e-15)), "1", 1e-15);
    expect_error(NETWORK(QINET_GAUSSIAN, 0, 1, 1, LIST(-1e300), LIST(50), LIST(1e3)), "1", 1e3);
    expect_error(NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(0)), "exp(-1e18*(x-0.3)^2)",
                 1);
}

Test(certify_error, scales_do_not_matter) {
    double gap = 1 - tanh(1);
    expect_error(NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(1e300)), "1e300*x",
                 1e300 * gap);
    expect_error(NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(1e-300)), "1e-300*x",
                 1e-300 * gap);
    expect_error(NETWORK(QINET_TANH, -1e50, 1e50, 0, LIST(1e-50), LIST(0), LIST(1)), "x/1e50", gap);
    expect_error(NETWORK(QINET_TANH, -1e-50, 0, 0, LIST(1e50), LIST(0), LIST(1)), "x*1e50", gap);
    expect_error(NETWORK(QINET_TANH, -1e300, 1e300, 1, LIST(1e300), LIST(0), LIST(1)), "0", 2);
    expect_error(NETWORK(QINET_TANH, 1e8, 1e8 + 1, 0, LIST(1), LIST(-1e8), LIST(1)), "x-1e8", gap);
}

Test(certify_error, singular_targets) {
    expect_error(NETWORK(QINET_TANH, 0, 1, 0, LIST(1), LIST(0), LIST(0)), "sqrt(x)-x", 0.25);
    expect_error(NETWORK(QINET_TANH, -1, 1, 2, LIST(1), LIST(0), LIST(0)), "abs(x-0.3)", 2);
    expect_error(NETWORK(QINET_TANH, -1, 2, 0, LIST(1), LIST(0), LIST(0)), "sin(x)/x", 1);
}

/* The survey bounds this zero by 1e258, which must not pass for a tight bound on the error. */
Test(certify_error, a_zero_with_huge_terms_hides_no_error) {
    expect_error(NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(1)),
                 "1e300*(sin(x)^2+cos(x)^2-1)", tanh(1));
}

/* The spike is at 1/3, and is 0 at every double. */
Test(certify_error, a_peak_between_doubles_is_undecided) {
    qinet_network *network =
        NETWORK(QINET_GAUSSIAN, 0, 1, 0.125, LIST(3 * 0x1p80), LIST(-0x1p80), LIST(1));
    static const double bounds[] = {INFINITY, 0.5};
    for (int i = 0; i < 2; i++) {
        qinet_certificate c = certify(network, "0", 0, bounds[i]);
        cr_assert_eq(c.verdict, QINET_UNDECIDED);
        cr_assert(0.124 < c.lower && c.lower <= 0.125 && 1.125 <= c.upper && c.upper < 1.13);
    }
    cr_assert_eq(certify(network, "0", 0, 1.13).verdict, QINET_PROVED);
    qinet_network_free(network);
}

Test(certify_error, bounds_within_the_gap_are_decided) {
    /* The error is greatest at x = -1/3, where it is 2^-52. */
    qinet_network *network = NETWORK(QINET_SECH2, -1, 1, 0, LIST(3), LIST(1), LIST(1 + 0x1p-52));
    for (int bits = 4; bits <= 49; bits += 15) {
        double above = 0x1p-52 * (1 + ldexp(1, -bits)), below = 0x1p-52 * (1 - ldexp(1, -bits));
        qinet_certificate c = certify(network, "sech(3*x+1)^2", 0, above);
        cr_assert(c.verdict == QINET_PROVED && c.upper <= above, "%d bits", bits);
        c = certify(network, "sech(3*x+1)^2", 0, below);
        cr_assert(c.verdict == QINET_REFUTED && c.lower > below, "%d bits", bits);
    }
    cr_assert_eq(certify(network, "sech(3*x+1)^2", 0, 0x1p-52).verdict, QINET_UNDECIDED);
    qinet_network_free(network);

    network = NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(1));
    cr_assert_eq(certify(network, "tanh(x)+1e-40*x", 0, 2e-40).verdict, QINET_PROVED);
    cr_assert_eq(certify(network, "tanh(x)+1e-40*x", 0, 0.5e-40).verdict, QINET_REFUTED);
    qinet_network_free(network);
}

Test(certify_error, witnesses_name_each_peak_above_the_bound) {
    qinet_network *network =
        NETWORK(QINET_GAUSSIAN, -1, 1, 0, LIST(100, 100, 100), LIST(-30, 10, 70), LIST(2, 0.5, -3));
    qinet_function *zero;
    qinet_survey survey;
    qinet_certificate c;
    qinet_witnesses found;
    ASSERT_OK(qinet_function_parse(&zero, "0", &error));
    ASSERT_OK(qinet_function_survey(&survey, zero, 0, -1, 1, NULL, &error));
    qinet_certify_options options = {.bound = 1.9, .error_only = true};
    ASSERT_OK(qinet_certify_surveyed(&c, &found, network, zero, &survey, &options, &error));
    cr_assert(found.count >= 2 && found.points[0].at == c.at && fabs(c.at + 0.7) < 1e-3);
    size_t second = 0;
    for (size_t i = 0; i < found.count; i++) {
        cr_assert(found.points[i].distance > 1.9 &&
                  fabs(fabs(found.points[i].at + 0.2) - 0.5) < 0.01);
        second += found.points[i].at > 0;
    }
    cr_assert_geq(second, 1);
    qinet_survey_clear(&survey);
    qinet_function_free(zero);
    qinet_network_free(network);
}

/* Many neurons, each sharp enough to have a part of the interval to itself. */
static qinet_network *wide_network(void) {
    enum {
        WIDTH = 3000
    };
    static double w[WIDTH], b[WIDTH], v[WIDTH];
    for (int j = 0; j < WIDTH; j++) {
        w[j] = WIDTH;
        b[j] = -(j * 1237 % WIDTH);
        v[j] = sin(j);
    }
    return NETWORK(QINET_SECH2, 0, 1, 0, w, b, v);
}

Test(certify_error, threads_change_nothing) {
    qinet_network *network = wide_network();
    qinet_certify_options options = {.bound = INFINITY, .error_only = true, .control.threads = 1};
    qinet_certificate one = certify_with(network, "x", &options);
    options.control.threads = 3;
    qinet_certificate three = certify_with(network, "x", &options);
    cr_assert(one.lower == three.lower && one.upper == three.upper && one.at == three.at);
    double worst =
        fabs(exact_network_error(qinet_network_parameters(network), 0, one.at, one.at, 0));
    cr_assert(one.lower <= worst && worst <= one.upper && one.upper <= 1.01 * one.lower);
    qinet_network_free(network);
}

/* The parts of a wide network share models of f among their leaves, but not those that hold an end
 * of the interval or the kink. */
Test(certify_error, a_wide_network_is_compared_with_the_right_stretch_of_f) {
    enum {
        PAIRS = 3000
    };
    static double w[2 * PAIRS], b[2 * PAIRS], v[2 * PAIRS];
    for (int j = 0; j < 2 * PAIRS; j++) { /* sigmoid(z) + sigmoid(-z) = 1 */
        w[j] = j < PAIRS ? 2 * PAIRS : -2 * PAIRS;
        b[j] = j < PAIRS ? -2 * j : 2 * (j - PAIRS);
        v[j] = 1;
    }
    qinet_certificate c =
        expect_error(NETWORK(QINET_SIGMOID, 0.01, 0.99, -PAIRS, w, b, v), "exp(-(9*x-4)^2)", 1);
    cr_assert_lt(fabs(c.at - 4.0 / 9), 0.01);
    expect_error(NETWORK(QINET_SIGMOID, 0.01, 0.99, -PAIRS, w, b, v), "1-abs(x-0.7)", 1);
    expect_error(NETWORK(QINET_SIGMOID, 0.01, 0.99, -PAIRS, w, b, v), "x", 0.99);
}

static bool stop_certifying(const qinet_progress *progress, void *context) {
    (void)context;
    return strcmp(progress->stage, "certifying") != 0;
}

Test(certify_error, refusals) {
    qinet_network *network = NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(1));
    qinet_function *pole, *line;
    qinet_certificate c;
    ASSERT_OK(qinet_function_parse(&pole, "1/(x-0.25)", &error));
    ASSERT_OK(qinet_function_parse(&line, "x", &error));
    ASSERT_FAILS(qinet_certify(&c, network, pole, NULL, &error), QINET_ERROR_DOMAIN, "0.25");
    qinet_certify_options options = {.derivative = 5};
    ASSERT_FAILS(qinet_certify(&c, network, line, &options, &error), QINET_ERROR_ARGUMENT, "order");
    options = (qinet_certify_options){.bound = NAN};
    ASSERT_FAILS(qinet_certify(&c, network, line, &options, &error), QINET_ERROR_ARGUMENT, "bound");
    options = (qinet_certify_options){.control.progress = stop_certifying};
    ASSERT_FAILS(qinet_certify(&c, network, line, &options, &error), QINET_ERROR_CANCELLED,
                 "interrupted");
    qinet_function_free(pole);
    qinet_function_free(line);
    qinet_network_free(network);
}

/* Claims to be 1 on every ball, but 5 at the point 1 itself. */
static void two_faced(arb_poly_t y, const arb_poly_t x, slong length, slong precision,
                      void *context) {
    (void)length, (void)precision, (void)context;
    arb_poly_set_si(y, x->length > 0 && arb_is_one(x->coeffs) ? 5 : 1);
}

Test(certify_error, bounds_that_cross_give_no_verdict) {
    qinet_network *network = NETWORK(QINET_TANH, -1, 1, 0, LIST(1), LIST(0), LIST(0));
    qinet_function *function;
    ASSERT_OK(qinet_function_from_series(&function, two_faced, NULL, &error));
    for (double *bound = LIST(INFINITY, 2, 0.5, 0); *bound > 0; bound++) {
        qinet_certify_options options = {.bound = *bound};
        qinet_certificate c;
        ASSERT_FAILS(qinet_certify(&c, network, function, &options, &error), QINET_ERROR_UNDECIDED,
                     "contradict");
    }
    qinet_function_free(function);
    qinet_network_free(network);
}
