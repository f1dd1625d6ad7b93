#include "tests/support/awkward.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"

#include <qinet/evaluator.h>

enum {
    POINTS = 150
};

static qinet_evaluator_options options_for(unsigned derivative) {
    qinet_evaluator_options options;
    qinet_evaluator_defaults(&options);
    options.derivative = derivative;
    return options;
}

static qinet_evaluator *compile(const qinet_network *network, qinet_evaluator_options options) {
    qinet_evaluator *evaluator;
    ASSERT_OK(qinet_evaluator_new(&evaluator, network, &options, &error));
    return evaluator;
}

/* The worst error of the table on any instruction set, in batches and at single points. */
static double table_error(const qinet_network *network, unsigned derivative, const double *x,
                          size_t count) {
    double worst = 0, y[POINTS], first[POINTS], first_error[POINTS];
    qinet_evaluator_options options = options_for(derivative);
    for (qinet_instruction_set set = 0; set <= qinet_instruction_set_best(); set++) {
        options.instruction_set = set;
        qinet_evaluator *evaluator = compile(network, options);
        ASSERT_OK(qinet_evaluate(y, evaluator, x, count, &error));
        for (size_t i = 0; i < count; i++) {
            cr_assert_eq(qinet_evaluate_at(evaluator, x[i]), y[i]);
            if (set == 0) {
                first[i] = y[i];
                first_error[i] = exact_network_error(qinet_network_parameters(network), derivative,
                                                     x[i], y[i], 0);
            }
            worst = fmax(worst, fabs(first_error[i] + (y[i] - first[i])));
        }
        qinet_evaluator_free(evaluator);
    }
    return worst;
}

Test(evaluator, awkward_networks_are_tabulated_to_an_ulp_in_few_pieces) {
    qinet_random random = {1};
    for (size_t i = 0; i < AWKWARD_CASES; i++) {
        const awkward_case *c = &awkward_cases[i];
        qinet_network *network = awkward_network(c);
        qinet_evaluator *evaluator = compile(network, options_for(0));
        size_t pieces = qinet_evaluator_table(evaluator)->count;
        cr_expect_leq(pieces, c->most_pieces, "%s: %zu pieces", c->name, pieces);

        double x[POINTS];
        awkward_points(x, POINTS, qinet_network_parameters(network), &random);
        double ulps = table_error(network, 0, x, POINTS) / (DBL_EPSILON * c->size);
        cr_expect_leq(ulps, 1.25, "%s: %g ulps", c->name, ulps);
        qinet_evaluator_free(evaluator);
        qinet_network_free(network);
    }
}

Test(evaluator, each_derivative_of_each_activation) {
    enum {
        FEW = 27,
        MANY = 4000
    };
    qinet_random random = {2};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (unsigned k = 0; k <= QINET_MAX_DERIVATIVE; k++) {
            qinet_network *network = network_random(&random, a, (qinet_interval){-2, 3}, 6, 100);
            qinet_evaluator_options options = options_for(k);
            double x[MANY], y[MANY], size = 0;
            awkward_points(x, MANY, qinet_network_parameters(network), &random);
            ASSERT_OK(qinet_network_evaluate(y, network, x, MANY, &options, &error));
            for (size_t i = 0; i < MANY; i++)
                size = fmax(size, fabs(y[i]));
            cr_expect_leq(table_error(network, k, x, FEW), 1.25 * DBL_EPSILON * size,
                          "%s, order %u", qinet_activation_name(a), k);
            qinet_network_free(network);
        }
}

Test(evaluator, a_derivative_is_accurate_where_it_is_small) {
    double w[] = {1e8, 1}, b[] = {0, 0}, v[] = {1, 1}, x[] = {0.3, 0.6, 0.9};
    qinet_network *network =
        network_make((qinet_parameters){QINET_TANH, {0, 1}, 2, w, b, v, 0, NULL});
    cr_assert_leq(table_error(network, 2, x, 3), 1e-14);
    qinet_network_free(network);
}

Test(evaluator, many_neurons_with_a_smooth_sum_need_few_pieces) {
    /* Equal steps at equal distances add up to the line x, but for a ripple of 1e-21. */
    enum {
        CELLS = 1 << 14,
        HALO = 120,
        WIDTH = CELLS + 2 * HALO + 1
    };
    static double w[WIDTH], b[WIDTH], v[WIDTH];
    for (int j = 0; j < WIDTH; j++) {
        w[j] = 0.25 * CELLS / 2;
        b[j] = 0.25 * (HALO + CELLS / 2.0 - j);
        v[j] = 1.0 / CELLS;
    }
    qinet_network *network =
        network_make((qinet_parameters){QINET_TANH, {-1, 1}, WIDTH, w, b, v, 0, NULL});
    qinet_evaluator *evaluator = compile(network, options_for(0));
    cr_assert_leq(qinet_evaluator_table(evaluator)->count, 70);
    cr_assert_float_eq(qinet_evaluate_at(evaluator, 0.7), 0.7, DBL_EPSILON);
    qinet_evaluator_free(evaluator);
    qinet_network_free(network);
}

/* A certificate made on one machine speaks of the table that any other compiles. If the compiler
 * is changed on purpose, the sum changes; it must then be the same again on every machine. */
Test(evaluator, the_table_has_the_same_bits_everywhere) {
    qinet_random sum = {0};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        double w[] = {3.1, -47, 1e7}, b[] = {0.2, 11, -3e6}, v[] = {0.7, -0.3, 1e-3};
        qinet_network *network =
            network_make((qinet_parameters){a, {-1, 1.3}, 3, w, b, v, 0.1, NULL});
        qinet_evaluator *evaluator = compile(network, options_for(a % (QINET_MAX_DERIVATIVE + 1)));
        const qinet_eval_table *table = qinet_evaluator_table(evaluator);
        for (size_t i = 0; i < table->count; i++)
            for (int k = 0; k < QINET_PIECE_TERMS; k++) {
                uint64_t bits = 0;
                if (!isnan(table->pieces[i].c[k]))
                    memcpy(&bits, &table->pieces[i].c[k], sizeof bits);
                sum.state = qinet_random_bits(&sum) ^ bits;
            }
        qinet_evaluator_free(evaluator);
        qinet_network_free(network);
    }
    cr_assert_eq(sum.state, 0x1bdfd7a27431e068U, "%#llx", (unsigned long long)sum.state);
}

Test(evaluator, points_outside_are_refused_by_name) {
    qinet_network *network = awkward_network(&awkward_cases[0]);
    qinet_evaluator_options options = options_for(0);
    for (qinet_instruction_set set = 0; set <= qinet_instruction_set_best(); set++) {
        options.instruction_set = set;
        qinet_evaluator *evaluator = compile(network, options);
        double x[POINTS], y[POINTS];
        for (size_t i = 0; i < POINTS; i++)
            x[i] = 0.7;
        x[140] = NAN;
        ASSERT_FAILS(qinet_evaluate(y, evaluator, x, POINTS, &error), QINET_ERROR_DOMAIN,
                     "x[140] is not a number");
        x[17] = -1;
        ASSERT_FAILS(qinet_network_evaluate(y, network, x, POINTS, NULL, &error),
                     QINET_ERROR_DOMAIN, "x[17] = -1 is outside");
        ASSERT_FAILS(qinet_evaluate(x, evaluator, x, POINTS, &error), QINET_ERROR_DOMAIN,
                     "x[17] = -1 is outside");
        ASSERT_OK(qinet_evaluate(NULL, evaluator, NULL, 0, &error));
        cr_assert(isnan(qinet_evaluate_at(evaluator, nextafter(0.7, 1))));
        cr_assert(isnan(qinet_evaluate_at(evaluator, nextafter(0.1, 0))));
        qinet_evaluator_free(evaluator);
    }
    qinet_network_free(network);
}

Test(evaluator, threads_extrapolate_in_place) {
    enum {
        COUNT = 100003
    };
    static double x[COUNT], y[COUNT], dense[COUNT];
    qinet_random random = {3};
    for (size_t i = 0; i < COUNT; i++)
        y[i] = x[i] = i % 1000 == 999 ? qinet_random_uniform(&random, -3, 3)
                                      : qinet_random_uniform(&random, 0.1, 0.7);
    y[5] = x[5] = INFINITY;
    qinet_network *network = awkward_network(&awkward_cases[0]);
    qinet_evaluator_options options = options_for(1);
    options.control.threads = 3;
    qinet_evaluator *strict = compile(network, options);
    ASSERT_FAILS(qinet_evaluate(dense, strict, x, COUNT, &error), QINET_ERROR_DOMAIN, "x[5] = inf");

    options.extrapolate = true;
    qinet_evaluator *lenient = compile(network, options);
    ASSERT_OK(qinet_network_evaluate(dense, network, x, COUNT, &options, &error));
    qinet_network_free(network);
    ASSERT_OK(qinet_evaluate(y, lenient, y, COUNT, &error));
    cr_assert(isnan(y[5]) && isnan(dense[5]));
    size_t wrong = 0;
    for (size_t i = 6; i < COUNT; i++) {
        double inside = qinet_evaluate_at(strict, x[i]);
        wrong +=
            y[i] != (isnan(inside) ? dense[i] : inside) || y[i] != qinet_evaluate_at(lenient, x[i]);
    }
    cr_assert_eq(wrong, 0);
    qinet_evaluator_free(lenient);
    qinet_evaluator_free(strict);
}

Test(evaluator, dense_sums_agree_with_mpfr) {
    qinet_random random = {4};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++) {
        qinet_network *network = network_random(&random, a, (qinet_interval){-1, 1}, 3 + 5 * a, 3);
        const qinet_parameters *p = qinet_network_parameters(network);
        double x[9], rounded[9], plain[9];
        awkward_points(x, 9, p, &random);
        ASSERT_OK(qinet_network_evaluate(rounded, network, x, 9, NULL, &error));
        qinet_network_forward(plain, network, x, 9);
        for (size_t i = 0; i < 9; i++) {
            cr_assert_leq(fabs(exact_network_error(p, 0, x[i], rounded[i], 0)),
                          ldexp(DBL_EPSILON / 2, ilogb(rounded[i])));
            cr_assert_float_eq(plain[i], rounded[i], 1e-14);
        }
        qinet_network_free(network);
    }
}

static bool cancel(const qinet_progress *progress, void *context) {
    (void)progress, (void)context;
    return false;
}

Test(evaluator, compiling_can_fail) {
    double w[] = {1e200, 1}, b[] = {0, 0}, v[] = {1e308, 1e308};
    qinet_network *network =
        network_make((qinet_parameters){QINET_TANH, {0, 9}, 2, w, b, v, 0, NULL});
    qinet_evaluator *evaluator = NULL;
    qinet_evaluator_options options = options_for(5);
    ASSERT_FAILS(qinet_evaluator_new(&evaluator, network, &options, &error), QINET_ERROR_ARGUMENT,
                 "at most 4");
    ASSERT_FAILS(qinet_evaluator_new(&evaluator, network, NULL, &error), QINET_ERROR_LIMIT,
                 "overflow");
    qinet_network_free(network);

    /* This one is finite on its interval, but not at 64, where its last piece is centred. */
    network = network_make(
        (qinet_parameters){QINET_GELU, {40, 63.99}, 1, w + 1, b, (double[]){0x1p1018}, 0, NULL});
    ASSERT_FAILS(qinet_evaluator_new(&evaluator, network, NULL, &error), QINET_ERROR_LIMIT,
                 "the table overflows");
    qinet_network_free(network);

    network = awkward_network(&awkward_cases[0]);
    options = options_for(0);
    options.control.progress = cancel;
    ASSERT_FAILS(qinet_evaluator_new(&evaluator, network, &options, &error), QINET_ERROR_CANCELLED,
                 "compiling");
    options.instruction_set = QINET_AVX512 + 1;
    ASSERT_FAILS(qinet_evaluator_new(&evaluator, network, &options, &error), QINET_ERROR_ARGUMENT,
                 "instruction set");
    cr_assert_null(evaluator);
    qinet_network_free(network);
}
