/* The accuracies that src/activation/activation.h states, on each instruction set at hand. */
#include "src/activation/kernels.h"
#include "src/support/random.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"

/* Odd, so that the last vector is partial. */
enum {
    POINTS = 301
};

#define EACH_ACTIVATION(a) for (qinet_activation a = 0; (a) < QINET_ACTIVATION_COUNT; (a)++)
#define EACH_SET(set)                                                                              \
    for (qinet_instruction_set set = 0; (set) <= qinet_instruction_set_best(); (set)++)

/* Half of them span the reach, and half its middle. */
static double draw(qinet_random *random, qinet_activation activation, size_t i) {
    double range = i % 2 ? 1.1 * qinet_activation_lookup(activation)->reach : i % 4 ? 4 : 1;
    return i == 0 ? 0 : qinet_random_uniform(random, -range, range);
}

static void exact_at(mpfr_t y, qinet_activation activation, unsigned derivative, qinet_dd z) {
    MPFR_DECL_INIT(point, EXACT_BITS);
    mpfr_set_d(point, z.high, MPFR_RNDN);
    mpfr_add_d(point, point, z.low, MPFR_RNDN);
    exact_activation(y, activation, derivative, point);
}

static double distance(const mpfr_t exact, qinet_dd value) {
    MPFR_DECL_INIT(difference, EXACT_BITS);
    mpfr_sub_d(difference, exact, value.high, MPFR_RNDN);
    mpfr_sub_d(difference, difference, value.low, MPFR_RNDN);
    return fabs(mpfr_get_d(difference, MPFR_RNDN));
}

Test(activation, doubles_are_accurate) {
    MPFR_DECL_INIT(exact, EXACT_BITS);
    qinet_random random = {1};
    EACH_ACTIVATION(a) {
        double z[POINTS], y[QINET_AVX512 + 1][3][POINTS];
        for (size_t i = 0; i < POINTS; i++)
            z[i] = draw(&random, a, i);
        EACH_SET(set)
        qinet_activation_kernels_for(a, set)->values(y[set][0], y[set][1], y[set][2], z, POINTS);
        for (size_t i = 0; i < POINTS; i++)
            for (unsigned k = 0; k < 3; k++) {
                exact_at(exact, a, k, (qinet_dd){z[i], 0});
                EACH_SET(set) {
                    double value = y[set][k][i], error = distance(exact, (qinet_dd){value, 0});
                    cr_expect_leq(error, k ? 0x1p-49 : 0x1p-51 * fmax(1, fabs(value)),
                                  "%s, order %u, set %d, z %g: %g", qinet_activation_name(a), k,
                                  set, z[i], error);
                }
            }
    }
}

Test(activation, double_doubles_are_accurate_and_the_same_on_every_set) {
    MPFR_DECL_INIT(exact, EXACT_BITS);
    qinet_random random = {2};
    EACH_ACTIVATION(a) for (unsigned k = 0; k <= QINET_MAX_DERIVATIVE; k++) {
        qinet_dd z[POINTS], y[POINTS], other[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            z[i] = qinet_dd_product(draw(&random, a, i), 0.9999);
        qinet_activation_values_dd(y, a, k, z, POINTS);
        for (size_t i = 0; i < POINTS; i++) {
            exact_at(exact, a, k, z[i]);
            cr_expect_leq(distance(exact, y[i]), 1e-29 * fmax(1, fabs(y[i].high)),
                          "%s, order %u, z %g: %g", qinet_activation_name(a), k, z[i].high,
                          distance(exact, y[i]));
        }
        EACH_SET(set) {
            qinet_activation_kernels_for(a, set)->values_dd(other, k, false, z, POINTS);
            cr_assert_arr_eq(other, y, sizeof y);
        }
    }
}

Test(activation, tails_are_relatively_accurate_and_end_at_the_reach) {
    MPFR_DECL_INIT(exact, EXACT_BITS);
    MPFR_DECL_INIT(line, EXACT_BITS);
    EACH_ACTIVATION(a) for (unsigned k = 0; k <= QINET_MAX_DERIVATIVE; k++) {
        const qinet_activation_row *row = qinet_activation_lookup(a);
        for (int step = -5; step <= 5; step += 2) {
            qinet_dd z = {row->reach * step / 3, 0}, tail;
            qinet_asymptote side = step < 0 ? row->left : row->right;
            qinet_activation_tails_dd(&tail, a, k, &z, 1);
            exact_at(exact, a, k, z);
            mpfr_set_d(line, k == 0 ? side.constant + side.slope * z.high : (k == 1) * side.slope,
                       MPFR_RNDN);
            mpfr_sub(exact, exact, line, MPFR_RNDN);
            cr_expect_leq(distance(exact, tail), 1e-28 * fabs(tail.high), "%s, order %u, z %g",
                          row->name, k, z.high);
            if (step == 3 || step == -3)
                cr_expect_lt(fabs(tail.high), k ? 1e-27 : 1e-31, "%s, order %u", row->name, k);
        }
    }
}

Test(activation, far_arguments_give_the_asymptotes_and_nan_stays_nan) {
    const double z[] = {-1e300, -800, 800, 1e300, NAN};
    EACH_ACTIVATION(a) EACH_SET(set) {
        const qinet_activation_row *row = qinet_activation_lookup(a);
        const qinet_activation_kernels *kernels = qinet_activation_kernels_for(a, set);
        double value[5], first[5], second[5];
        kernels->values(value, first, second, z, 5);
        cr_assert(isnan(value[4]) && isnan(first[4]) && isnan(second[4]));
        for (size_t i = 0; i < 4; i++) {
            qinet_asymptote side = z[i] < 0 ? row->left : row->right;
            qinet_dd precise = {z[i], 0};
            kernels->values_dd(&precise, 0, false, &precise, 1);
            cr_assert(value[i] == side.constant + side.slope * z[i] && precise.high == value[i]);
            cr_assert(first[i] == side.slope && second[i] == 0 && precise.low == 0);
        }
    }
}

Test(activation, networks_with_mixed_slopes_at_unsorted_points) {
    enum {
        WIDTH = 12,
        COUNT = 21
    };
    qinet_random random = {3};
    EACH_ACTIVATION(a) for (unsigned k = 0; k <= QINET_MAX_DERIVATIVE; k++) {
        double w[WIDTH], b[WIDTH], v[WIDTH], x[COUNT], size = 0;
        for (size_t j = 0; j < WIDTH; j++) {
            w[j] = j == 0 ? 0 : qinet_random_uniform(&random, -1, 1) * (double)(j * j * j) / 4;
            b[j] = qinet_random_uniform(&random, -1, 1) * (1 + fabs(w[j]));
            v[j] = qinet_random_uniform(&random, -1, 1);
            size += pow(1 + fabs(w[j]), fmax(k, 1));
        }
        for (size_t i = 0; i < COUNT; i++)
            x[i] = qinet_random_uniform(&random, -1.5, 1.5);
        qinet_parameters network = {a, {-1, 1}, WIDTH, w, b, v, 0.3, NULL};
        qinet_dd y[COUNT];
        ASSERT_OK(qinet_network_values_dd(y, &network, k, x, COUNT, NULL, &error));
        for (size_t i = 0; i < COUNT; i++)
            cr_expect_leq(fabs(exact_network_error(&network, k, x[i], y[i].high, y[i].low)),
                          1e-28 * size, "%s, order %u", qinet_activation_name(a), k);
    }
}

Test(activation, a_far_tail_with_a_huge_weight_counts) {
    double w = 1, b = -200, v = 7e86, x = 0.5;
    qinet_parameters network = {QINET_SIGMOID, {-1, 1}, 1, &w, &b, &v, 0, NULL};
    qinet_dd y;
    ASSERT_OK(qinet_network_values_dd(&y, &network, 0, &x, 1, NULL, &error));
    cr_assert_leq(fabs(exact_network_error(&network, 0, x, y.high, y.low)), 1e-28);
}

Test(activation, points_between_two_doubles_resolve_a_step) {
    /* tanh(2^100 (x - 1)) at z = -128, -1, 0.5 and 128. */
    double w = 0x1p100, b = -w, v = 1, x[] = {1, 1, 1, 1};
    double x_low[] = {-0x1p-93, -0x1p-100, 0x1p-101, 0x1p-93};
    qinet_parameters network = {QINET_TANH, {0, 2}, 1, &w, &b, &v, 0, NULL};
    qinet_dd y[4];
    ASSERT_OK(qinet_network_values_sorted_dd(y, &network, 0, x, x_low, 4, NULL, &error));
    for (size_t i = 0; i < 4; i++)
        cr_assert_float_eq(y[i].high, tanh(w * x_low[i]), 3e-16);
}

Test(activation, a_wide_network_does_not_depend_on_the_threads) {
    enum {
        WIDTH = 10000
    };
    static double w[WIDTH], b[WIDTH], v[WIDTH], x[WIDTH];
    static qinet_dd one[WIDTH], three[WIDTH];
    qinet_random random = {4};
    for (size_t j = 0; j < WIDTH; j++) {
        w[j] = 2000;
        b[j] = qinet_random_uniform(&random, -2000, 2000);
        v[j] = qinet_random_uniform(&random, -1, 1);
        x[j] = qinet_random_uniform(&random, -1, 1);
    }
    qinet_parameters p = {QINET_TANH, {-1, 1}, WIDTH, w, b, v, 0, NULL};
    ASSERT_OK(
        qinet_network_values_dd(one, &p, 0, x, WIDTH, &(qinet_control){.threads = 1}, &error));
    ASSERT_OK(
        qinet_network_values_dd(three, &p, 0, x, WIDTH, &(qinet_control){.threads = 3}, &error));
    cr_assert_arr_eq(one, three, sizeof one);
    cr_assert_leq(fabs(exact_network_error(&p, 0, x[0], one[0].high, one[0].low)), 1e-25);
}

/* Saturated neurons give exact terms, so only the order of the sum can make a difference. */
Test(activation, a_forward_pass_sums_in_one_order_on_every_instruction_set) {
    qinet_random random = {7};
    double w[POINTS] = {0}, b[POINTS], v[POINTS], x = 0, y[QINET_AVX512 + 1];
    for (size_t j = 0; j < POINTS; j++) {
        b[j] = 1000;
        v[j] = qinet_random_uniform(&random, -1, 1) / 3;
    }
    for (size_t width = 1; width <= POINTS; width++) {
        const qinet_parameters network = {QINET_TANH, {-1, 1}, width, w, b, v, 0.1, NULL};
        EACH_SET(set) {
            qinet_activation_kernels_for(QINET_TANH, set)->forward(&y[set], &network, &x, 1);
            cr_assert_eq(y[set], y[0], "width %zu", width);
        }
    }
}
