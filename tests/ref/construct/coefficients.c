/* The doubles of libqinet against the balls of libqinet-ref, which shares no code with it here. */
#include "src/support/random.h"
#include "tests/support/check.h"
#include <math.h>
#include <qinet/kernel.h>
#include <qinet_ref.h>

enum {
    MAX_STENCIL = 300,
    BITS = 256
};

static void expect_coefficients(const qinet_scheme *scheme) {
    double high[MAX_STENCIL + 1], low[MAX_STENCIL + 1];
    ASSERT_OK(qinet_scheme_coefficients(high, low, scheme, &error));
    qinet_cardinal_options options;
    qinet_cardinal_defaults(&options);
    options.activation = scheme->activation;
    options.lambda.value = scheme->bandwidth;
    options.stencil = scheme->stencil;
    options.digits = 36;
    qinet_cardinal *cardinal;
    ASSERT_OK(qinet_cardinal_new(&cardinal, &options, &error));

    arb_t rest, part;
    arb_init(rest);
    arb_init(part);
    for (size_t j = 0; j <= scheme->stencil; j++) {
        const qinet_enclosure *ball = qinet_cardinal_coefficient(cardinal, j);
        cr_assert(ball->lower <= high[j] && high[j] <= ball->upper, "%s, lambda %.17g, j = %zu",
                  qinet_activation_name(scheme->activation), scheme->bandwidth, j);
        arb_set_d(part, high[j]);
        arb_sub(rest, qinet_cardinal_coefficient_ball(cardinal, j), part, BITS);
        arb_set_d(part, low[j]);
        arb_sub(rest, rest, part, BITS);
        arb_abs(rest, rest);
        arb_set_d(part, fmax(0x1p-100 * fabs(high[j]), 0x1p-1074));
        cr_assert(arb_le(rest, part), "%s, lambda %.17g, low part of j = %zu",
                  qinet_activation_name(scheme->activation), scheme->bandwidth, j);
    }
    arb_clear(rest);
    arb_clear(part);
    qinet_cardinal_free(cardinal);
}

/* From the least valid bandwidth to the greatest. */
Test(construct_cardinal, each_coefficient_lies_in_its_enclosure, .fini = flint_cleanup) {
    static const double least[QINET_ACTIVATION_COUNT] = {0.09, 0.179, 0.299, 0.166, 0.313, 0.09};
    enum {
        STEPS = 7
    };
    qinet_random random = {3};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (int i = 0; i <= STEPS; i++) {
            double place = i % STEPS ? i + qinet_random_uniform(&random, -0.5, 0.5) : i;
            double bandwidth = least[a] * pow(QINET_MAX_BANDWIDTH / least[a], place / STEPS);
            size_t stencil =
                (size_t)qinet_random_uniform(&random, 0, MAX_STENCIL / fmax(bandwidth, 1));
            expect_coefficients(
                &(qinet_scheme){a, {-1, 1}, 1, fmin(bandwidth, QINET_MAX_BANDWIDTH), 0, stencil});
        }
}
