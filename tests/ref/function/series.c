/* A user's own function fits and certifies like an expression. */
#include <qinet/series.h>

#include "tests/ref/function/helpers.h"
#include <qinet/fit_function.h>

/* exp(sin(frequency x)) */
static void wave(arb_poly_t y, const arb_poly_t x, slong length, slong precision, void *frequency) {
    arb_poly_scalar_mul(y, x, frequency, precision);
    arb_poly_sin_series(y, y, length, precision);
    arb_poly_exp_series(y, y, length, precision);
}

static void reciprocal(arb_poly_t y, const arb_poly_t x, slong length, slong precision,
                       void *context) {
    (void)context;
    arb_poly_inv_series(y, x, length, precision);
}

Test(function_series, fits_and_certifies_like_its_expression) {
    arb_t frequency;
    arb_init(frequency);
    arb_set_si(frequency, 3);
    qinet_function *own, *written = parsed("exp(sin(3*x))");
    ASSERT_OK(qinet_function_from_series(&own, wave, frequency, &error));
    cr_assert_null(qinet_function_expression(own));

    qinet_network *network;
    qinet_certificate fitted, first, second;
    qinet_fit_options fit;
    qinet_fit_defaults(&fit);
    ASSERT_OK(
        qinet_fit_function(&network, &fitted, NULL, own, (qinet_interval){-1, 1}, &fit, &error));
    cr_assert(fitted.verdict == QINET_PROVED && fitted.upper < 3e-15);

    qinet_certify_options options;
    qinet_certify_defaults(&options);
    for (options.derivative = 0; options.derivative <= 2; options.derivative += 2) {
        ASSERT_OK(qinet_certify(&first, network, own, &options, &error));
        ASSERT_OK(qinet_certify(&second, network, written, &options, &error));
        cr_assert(first.verdict == QINET_PROVED && first.lower <= second.upper &&
                  second.lower <= first.upper);
    }
    qinet_network_free(network);
    qinet_function_free(own);
    qinet_function_free(written);
    arb_clear(frequency);
}

Test(function_series, a_pole_is_refused) {
    qinet_function *own;
    ASSERT_FAILS(qinet_function_from_series(&own, NULL, NULL, &error), QINET_ERROR_ARGUMENT,
                 "no callback");
    ASSERT_OK(qinet_function_from_series(&own, reciprocal, NULL, &error));
    qinet_network *network;
    qinet_fit_options fit;
    qinet_fit_defaults(&fit);
    ASSERT_FAILS(
        qinet_fit_function(&network, NULL, NULL, own, (qinet_interval){-1, 1}, &fit, &error),
        QINET_ERROR_DOMAIN, "has a pole at x = 0");
    /* No cell is ever centred on the pole here, so it shows by the values around it. */
    ASSERT_FAILS(
        qinet_fit_function(&network, NULL, NULL, own, (qinet_interval){-1, 2}, &fit, &error),
        QINET_ERROR_DOMAIN, "too large for a double");
    qinet_function_free(own);
}
