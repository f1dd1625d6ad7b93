#include "ref/cardinal/cosine.h"
#include "ref/cardinal/normalizer.h"
#include "ref/support/ball.h"
#include "tests/support/check.h"
#include <math.h>

enum {
    PRECISION = 200
};

Test(cardinal_kernel, the_envelopes_hold) {
    acb_t z, value;
    arb_t size, envelope;
    mag_t height;
    acb_init(z);
    acb_init(value);
    arb_init(size);
    arb_init(envelope);
    mag_init(height);
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (int i = 0; i < 400; i++) {
            const qinet_kernel *kernel = qinet_kernel_lookup(a);
            int column = i / 5;
            acb_set_d_d(z, column / 4.0, 0);
            mag_zero(height);
            qinet_kernel_value(size, a, acb_realref(z), PRECISION);
            arb_abs(size, size);
            qinet_envelope_value(envelope, &kernel->value_envelope, acb_realref(z), height);
            cr_assert_not(arb_gt(size, envelope));

            acb_set_d_d(z, 1 + column / 4.0, i % 5 / 2.0);
            arb_get_mag(height, acb_imagref(z));
            qinet_kernel_transform(value, a, z, PRECISION);
            acb_abs(size, value, PRECISION);
            qinet_envelope_value(envelope, &kernel->transform_envelope, acb_realref(z), height);
            cr_assert_not(arb_gt(size, envelope));
        }
    acb_clear(z);
    acb_clear(value);
    arb_clear(size);
    arb_clear(envelope);
    mag_clear(height);
}

/* At this lambda the normalizer comes from K alone. The images left out are far below its ulp. */
Test(cardinal_kernel, both_sides_of_poissons_formula_agree) {
    acb_t theta, samples, images, term;
    arb_t lambda;
    acb_init(theta);
    acb_init(samples);
    acb_init(images);
    acb_init(term);
    arb_init(lambda);
    arb_set_d(lambda, 2.5);
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (int i = 0; i < 8; i++) {
            acb_set_d_d(theta, 0.4 * i, 0.5 * (i % 3));
            acb_zero(images);
            for (slong m = -PRECISION / 4; m <= PRECISION / 4; m++) {
                acb_const_pi(term, PRECISION);
                acb_mul_si(term, term, 2 * m, PRECISION);
                acb_add(term, term, theta, PRECISION);
                acb_div_arb(term, term, lambda, PRECISION);
                qinet_kernel_transform(term, a, term, PRECISION);
                acb_add(images, images, term, PRECISION);
            }
            acb_const_pi(term, PRECISION);
            acb_addmul_si(theta, term, -14L * i, PRECISION);
            qinet_kernel_normalizer(samples, a, lambda, theta, PRECISION);
            cr_assert(acb_overlaps(samples, images));
            cr_assert_gt(FLINT_MIN(acb_rel_accuracy_bits(samples), acb_rel_accuracy_bits(images)),
                         PRECISION - 30);
        }
    acb_clear(theta);
    acb_clear(samples);
    acb_clear(images);
    acb_clear(term);
    arb_clear(lambda);
}

Test(cardinal_kernel, the_search_confirms_the_closed_form_of_the_margin) {
    const struct {
        qinet_activation activation;
        double lambda;
    } cases[] = {{QINET_TANH, 0.1}, {QINET_TANH, 3}, {QINET_SIGMOID, 1}, {QINET_GAUSSIAN, 0.5}};
    arb_t lambda, sigma, closed, searched;
    arb_init(lambda);
    arb_init(sigma);
    arb_init(closed);
    arb_init(searched);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        qinet_normalizer n;
        arb_set_d(lambda, cases[i].lambda);
        ASSERT_OK(qinet_normalizer_init(&n, cases[i].activation, lambda, 64, NULL, &error));
        qinet_normalizer_height(sigma, &n, 0.8);
        ASSERT_OK(qinet_normalizer_margin(closed, &n, sigma, 64, &error));
        ASSERT_OK(qinet_contour_minimum(searched, &n, sigma, 64, 128, &error));
        cr_assert(arb_overlaps(searched, closed));
        cr_assert_geq(arb_rel_accuracy_bits(searched), 50);
        qinet_normalizer_clear(&n);
    }
    arb_clear(lambda);
    arb_clear(sigma);
    arb_clear(closed);
    arb_clear(searched);
}

/* For lambda = 1 they lie at the heights 1/2, 3/2, 5/2, ... */
Test(cardinal_kernel, counts_the_zeros_of_a_theta_function) {
    qinet_normalizer n;
    arb_t x;
    arb_init(x);
    arb_one(x);
    ASSERT_OK(qinet_normalizer_init(&n, QINET_GAUSSIAN, x, 64, NULL, &error));
    for (slong expected = 0; expected < 4; expected++) {
        slong count;
        arb_set_d(x, (double)expected + 0.25);
        ASSERT_OK(qinet_contour_zeros(&count, &n, x, &error));
        cr_assert_eq(count, expected);
    }
    qinet_normalizer_clear(&n);
    arb_clear(x);
}

Test(cardinal_kernel, the_cosine_transform_is_the_plain_sum) {
    for (int levels = 2; levels <= 7; levels++) {
        slong period = (slong)1 << levels, length = period / 2 + 1;
        arb_ptr x = _arb_vec_init(length), out = _arb_vec_init(length);
        for (slong j = 0; j < length; j++)
            arb_set_d(x + j, sin((double)(j * j + 1)));
        qinet_cosine_plan plan;
        qinet_cosine_init(&plan, levels, PRECISION);
        qinet_cosine_transform(out, x, &plan);
        for (slong k = 0; k < length; k++) {
            double sum = 0;
            for (slong j = 1 - period / 2; j <= period / 2; j++)
                sum += sin((double)(j * j + 1)) *
                       cos(2 * M_PI * (double)(j * k % period) / (double)period);
            cr_assert_float_eq(qinet_ball_upper(out + k), sum, 1e-12);
        }
        qinet_cosine_clear(&plan);
        _arb_vec_clear(x, length);
        _arb_vec_clear(out, length);
    }
}
