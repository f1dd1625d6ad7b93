#include "tests/ref/bound/truth.h"
#include "tests/support/check.h"

#include <math.h>
#include <qinet/certify.h>
#include <qinet/construct_function.h>

static qinet_network *build(const qinet_function *function, const qinet_scheme *s) {
    qinet_construct_options options;
    qinet_construct_defaults(&options);
    options.activation = s->activation;
    options.cells = s->cells;
    options.bandwidth = s->bandwidth;
    options.halo = s->halo;
    options.stencil = s->stencil;
    qinet_derivatives f = qinet_function_derivatives(function);
    qinet_network *network;
    ASSERT_OK(qinet_construct(&network, NULL, &f, s->interval, &options, &error));
    return network;
}

/* Here the other four terms are far below the rounding, so that it alone must cover the error. */
Test(bound_stored, the_rounding_term_covers_a_certified_error) {
    const struct {
        const char *target;
        qinet_scheme scheme;
        double most;
    } cases[] = {
        {"sin(3*x)", {QINET_TANH, {0.1, 1.3}, 50, 0.19, 130, 420}, 1e-13},
        {"sin(3*x)", {QINET_SECH2, {0.1, 1.3}, 50, 0.19, 130, 420}, 1e-13},
        {"sin(3*x)", {QINET_GELU, {0.1, 1.3}, 50, 0.55, 25, 480}, 1e-13},
        /* Far from zero, the biases' rounding moves the kernels. */
        {"sin(3*x)", {QINET_SECH2, {1000.1, 1001.3}, 50, 0.19, 130, 420}, 1e-10},
        /* The constant has to undo large weights at the far end of the halo. */
        {"exp(-x)", {QINET_TANH, {0.1, 1.3}, 16, 0.19, 170, 900}, 1e-7},
    };
    qinet_certify_options options;
    qinet_certify_defaults(&options);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        qinet_function *function;
        ASSERT_OK(qinet_function_parse(&function, cases[i].target, &error));
        qinet_bound b = bound_of(cases[i].target, &cases[i].scheme, NULL);
        qinet_network *network = build(function, &cases[i].scheme);
        ASSERT_OK(qinet_bound_check(&b, function, network, NULL, &error));
        qinet_certificate c;
        ASSERT_OK(qinet_certify(&c, network, function, &options, &error));
        cr_assert_gt(c.lower, b.network.total, "case %zu", i);
        cr_assert_leq(c.upper, b.stored_total, "case %zu", i);
        cr_assert_lt(b.stored_total, cases[i].most, "case %zu: %g", i, b.stored_total);
        qinet_network_free(network);
        qinet_function_free(function);
    }
}

Test(bound_stored, the_check_finds_a_number_that_is_two_ulps_off) {
    enum {
        WIDTH = 31
    };
    const qinet_scheme s = {QINET_TANH, {-1, 1}, 10, 0.7, 10, 30};
    const char *names[] = {"slope", "bias", "weight", "value at the anchor"};
    qinet_function *function;
    ASSERT_OK(qinet_function_parse(&function, "cos(x)", &error));
    qinet_bound b = bound_of("cos(x)", &s, NULL);
    qinet_network *network = build(function, &s), *spoilt;
    for (int i = 0; i < 4; i++) {
        qinet_parameters p = *qinet_network_parameters(network);
        const double **arrays[] = {&p.slopes, &p.biases, &p.weights};
        double copy[WIDTH];
        if (i < 3) {
            memcpy(copy, *arrays[i], sizeof copy);
            copy[3] = nextafter(nextafter(copy[3], INFINITY), INFINITY);
            *arrays[i] = copy;
        } else {
            p.constant += 2 * b.envelope.anchor[0];
        }
        ASSERT_OK(qinet_network_new(&spoilt, &p, &error));
        ASSERT_FAILS(qinet_bound_check(&b, function, spoilt, NULL, &error), QINET_ERROR_TOLERANCE,
                     names[i]);
        qinet_network_free(spoilt);
    }
    b.scheme.halo++;
    ASSERT_FAILS(qinet_bound_check(&b, function, network, NULL, &error), QINET_ERROR_TOLERANCE,
                 "width");
    qinet_network_free(network);
    qinet_function_free(function);
}
