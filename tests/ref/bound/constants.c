#include "tests/ref/bound/truth.h"
#include "tests/support/check.h"

#include "ref/support/ball.h"
#include <math.h>
#include <qinet/kernel.h>
#include <stdlib.h>

enum {
    STENCIL = 100, /* past which the coefficients are lost in a double, at this lambda */
    REACH = 40
};

static const double LAMBDA = 1.25;

static double kappa(qinet_activation activation, double t) {
    arb_t x;
    arb_init(x);
    arb_set_d(x, LAMBDA * t);
    qinet_kernel_value(x, activation, x, 64);
    double value = LAMBDA * qinet_ball_nearest(x);
    arb_clear(x);
    return value;
}

static double cardinal_function(qinet_activation activation, const qinet_cardinal *b, double t) {
    double sum = 0;
    for (int j = -STENCIL; j <= STENCIL; j++)
        sum += qinet_cardinal_coefficient(b, abs(j))->nearest * kappa(activation, t - j);
    return sum;
}

Test(bound, the_constants_bound_what_they_name) {
    const double slack = 1 + 1e-12; /* for the doubles of this test */
    for (qinet_activation a = 0; a < QINET_SECH2; a++) {
        qinet_scheme s = {a, {0, 4}, 4, LAMBDA, 2, 5};
        qinet_bound_constants k = bound_of("1", &s, NULL).constants;
        qinet_cardinal_options options;
        qinet_cardinal_defaults(&options);
        options.activation = a;
        options.lambda.value = LAMBDA;
        options.stencil = STENCIL;
        qinet_cardinal *b;
        ASSERT_OK(qinet_cardinal_new(&b, &options, &error));
        for (int j = 0; j <= STENCIL; j++)
            cr_assert_leq(fabs(qinet_cardinal_coefficient(b, j)->nearest),
                          k.c_c * exp(-k.sigma * j));
        double peak = 0;
        for (int quarter = 0; quarter < 3; quarter++) {
            double t = quarter / 4.0, kernels = 0, halo = 0, norm = 0;
            for (int m = -REACH; m <= REACH; m++) {
                double l = fabs(cardinal_function(a, b, t - m)), size = fabs(kappa(a, t - m));
                cr_assert_leq(l, k.c_l * exp(-k.sigma * fabs(t - m)) + (slack - 1));
                norm += l;
                kernels += size;
                halo += m < -2 || m > 6 ? size : 0;
            }
            cr_assert(kernels <= k.kernel_sum * slack && halo <= k.halo_sum && norm <= k.c_q);
            peak = fmax(peak, kernels);
        }
        cr_assert_lt(k.kernel_sum, 1.5 * peak);
        qinet_cardinal_free(b);
    }
}
