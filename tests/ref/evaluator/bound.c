/* The proved bound against what the evaluator really returns, and against damaged tables. */
#include "ref/evaluator/bound.h"
#include "ref/evaluator/piece.h"
#include "ref/network/expansion.h"
#include "ref/support/ball.h"
#include "tests/support/awkward.h"
#include "tests/support/check.h"
#include "tests/support/exact.h"

enum {
    POINTS = 120
};

/* The distance from the table to the polynomial g on [-1, 1], given a remainder and a radius for
 * each coefficient of that size. */
static double bound_against(const qinet_eval_table *table, const double *g, slong length,
                            double slack) {
    qinet_cell cell;
    qinet_model model;
    mag_t bound;
    qinet_cell_init(&cell);
    qinet_model_init(&model);
    mag_init(bound);
    qinet_cell_set_interval(&cell, -1, 1);
    arb_poly_fit_length(model.polynomial, length);
    for (slong k = 0; k < length; k++) {
        arb_set_d(model.polynomial->coeffs + k, g[k]);
        mag_set_d(arb_radref(model.polynomial->coeffs + k), slack);
    }
    _arb_poly_set_length(model.polynomial, length);
    mag_set_d(model.remainder, slack);
    qinet_eval_table_bound(bound, table, &cell, &model);
    double result = qinet_mag_upper(bound);
    mag_clear(bound);
    qinet_model_clear(&model);
    qinet_cell_clear(&cell);
    return result;
}

/* x^2 on [-1, 1], exactly: three pieces, of which the middle one links to three more. */
static const qinet_eval_piece square[] = {{{1, -2, 1}},   {{NAN, 2, 4}},
                                          {{1, 2, 1}},    {{0.25, -0.5, 0.25}},
                                          {{0, 0, 0.25}}, {{0.25, 0.5, 0.25}}};
static const double x_squared[] = {0, 0, 1};

static double bound_with(size_t piece, int term, double value) {
    qinet_eval_piece pieces[6];
    memcpy(pieces, square, sizeof pieces);
    pieces[piece].c[term] = value;
    return bound_against(&(qinet_eval_table){{-1, 1}, 1, 1, 6, pieces}, x_squared, 3, 0);
}

Test(evaluator_bound, a_changed_coefficient_moves_it_by_as_much) {
    cr_assert_leq(bound_with(0, 0, 1), 3 * DBL_EPSILON);
    for (int k = 0; k < QINET_PIECE_TERMS; k++) {
        double change = ldexp(1e-9, k), bound = bound_with(4, k, square[4].c[k] + change);
        cr_assert(bound >= 0.999999e-9 && bound <= 1.00001e-9, "term %d: %g", k, bound);
    }
    for (size_t piece = 2; piece < 6; piece++)
        cr_assert_geq(bound_with(piece, 0, square[piece].c[0] + 0x1p-40), 0x1p-40);
    cr_assert_geq(bound_against(&(qinet_eval_table){{-1, 1}, 1, 1, 6, square}, x_squared, 3, 1e-9),
                  4e-9);
}

Test(evaluator_bound, a_malformed_table_proves_nothing) {
    const double scales[] = {1, 3, -2, 0, 4, 0x1p60, NAN}, rows[] = {5, 0, 1, 3.5, 1e300, NAN};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++)
        cr_assert(isinf(bound_with(1, QINET_LINK_SCALE, scales[i])), "scale %g", scales[i]);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        cr_assert(isinf(bound_with(1, QINET_LINK_ROW, rows[i])), "row %g", rows[i]);
    cr_assert(isinf(bound_with(2, 7, NAN)) && isinf(bound_with(2, 0, INFINITY)));
    cr_assert(
        isinf(bound_against(&(qinet_eval_table){{-1, 1}, 1.5, 1, 6, square}, x_squared, 3, 0)));
    cr_assert(isinf(bound_against(&(qinet_eval_table){{-1, 1}, 1, 0, 6, square}, x_squared, 3, 0)));
    cr_assert(isinf(bound_against(&(qinet_eval_table){{-1, 1}, 1, 1, 5, square}, x_squared, 3, 0)));
}

Test(evaluator_bound, terms_of_a_long_model_are_not_lost) {
    double g[2 * QINET_COMPARED_TERMS] = {0, 0, 1, [2 * QINET_COMPARED_TERMS - 1] = 1e-3};
    cr_assert_geq(bound_against(&(qinet_eval_table){{-1, 1}, 1, 1, 6, square}, g,
                                2 * QINET_COMPARED_TERMS, 0),
                  1e-3);
}

/* The least double is halved to zero in the root, and links then magnify what was lost. */
Test(evaluator_bound, an_underflow_in_the_root_is_counted) {
    enum {
        LINKS = 30
    };
    qinet_eval_piece pieces[LINKS + 1] = {[LINKS] = {{0, 1}}};
    for (int i = 0; i < LINKS; i++)
        pieces[i] = (qinet_eval_piece){{NAN, 0x1p34, i + 1}};
    const qinet_eval_table table = {{0, DBL_TRUE_MIN}, 0.5, 0, LINKS + 1, pieces};
    /* The piece is t, which should reach 2^-55 and may be off by as much. */
    double horner = 0x1p-53, t = 0x1p-55;
    cr_assert_float_eq(bound_against(&table, NULL, 0, 0), horner + 2 * t, t / 100);
    pieces[0].c[QINET_LINK_SCALE] *= 2;
    cr_assert(isinf(bound_against(&table, NULL, 0, 0)));
}

static double horner_bound(const qinet_eval_piece *piece) {
    mag_t bound;
    mag_init(bound);
    qinet_horner_error(bound, piece);
    double result = qinet_mag_upper(bound);
    mag_clear(bound);
    return result;
}

Test(evaluator_bound, horner_errs_by_no_more_than_is_proved_and_not_much_less) {
    MPFR_DECL_INIT(exact, EXACT_BITS);
    MPFR_DECL_INIT(difference, EXACT_BITS);
    qinet_random random = {1};
    const int exponents[] = {0, 1000, -1022, -1060};
    double closest = 0;
    for (int trial = 0; trial < 20000; trial++) {
        qinet_eval_piece piece;
        for (int k = 0; k < QINET_PIECE_TERMS; k++)
            piece.c[k] =
                ldexp(qinet_random_uniform(&random, -1, 1), exponents[trial % 4] - k * (trial % 7));
        double t = qinet_random_uniform(&random, -0.5, 0.5), y[2] = {0, 0},
               bound = horner_bound(&piece);
        mpfr_set_zero(exact, 1);
        for (int k = QINET_PIECE_TERMS - 1; k >= 0; k--) {
            y[0] = y[0] * t + piece.c[k];
            y[1] = fma(y[1], t, piece.c[k]);
            mpfr_mul_d(exact, exact, t, MPFR_RNDN);
            mpfr_add_d(exact, exact, piece.c[k], MPFR_RNDN);
        }
        for (int fused = 0; fused < 2; fused++) {
            mpfr_sub_d(difference, exact, y[fused], MPFR_RNDN);
            mpfr_div_d(difference, difference, bound, MPFR_RNDN);
            closest = fmax(closest, fabs(mpfr_get_d(difference, MPFR_RNDA)));
        }
    }
    cr_assert(closest <= 1 && closest > 0.95, "%g", closest);
    cr_assert_eq(horner_bound(&(qinet_eval_piece){{3}}), 0);
    /* Among subnormal numbers the roundings add up to 1 + 1/2 + ... + 1/64 of the least one. */
    cr_assert_eq(horner_bound(&(qinet_eval_piece){{[7] = 0x1p-1060}}), 2 * DBL_TRUE_MIN);
    cr_assert(isinf(horner_bound(&(qinet_eval_piece){{1.5e308, 1e308}})));
}

typedef struct {
    const qinet_eval_table *table;
    double worst;
} measurement;

static bool bound_on_leaf(const qinet_branch *leaf, void *context) {
    measurement *m = context;
    qinet_model model;
    mag_t bound;
    qinet_model_init(&model);
    mag_init(bound);
    qinet_sum_get_model(&model, &leaf->sum, leaf->sum.negligible);
    qinet_eval_table_bound(bound, m->table, &leaf->cell, &model);
    m->worst = fmax(m->worst, qinet_mag_upper(bound));
    mag_clear(bound);
    qinet_model_clear(&model);
    return true;
}

/* What a certificate adds to the error for the evaluator, for a network of about this size. */
static double proved_distance(const qinet_network *network, unsigned derivative, double size) {
    qinet_evaluator *evaluator;
    ASSERT_OK(qinet_evaluator_new(&evaluator, network,
                                  &(qinet_evaluator_options){.derivative = derivative}, &error));
    measurement m = {qinet_evaluator_table(evaluator), 0};
    qinet_pulse pulse;
    qinet_pulse_init(&pulse, NULL, 0, NULL);
    qinet_expansion expansion;
    qinet_subject subject = {qinet_network_parameters(network), derivative, ilogb(size) - 62};
    cr_assert(qinet_expansion_init(&expansion, subject, &pulse));
    for (size_t part = 0; part < expansion.parts.count; part++)
        cr_assert(qinet_expansion_walk(&expansion, part, bound_on_leaf, &m, &pulse));
    qinet_expansion_clear(&expansion);
    qinet_evaluator_free(evaluator);
    return m.worst;
}

/* The largest distance from the network that any instruction set shows. */
static double seen_distance(const qinet_network *network, unsigned derivative,
                            qinet_random *random) {
    const qinet_parameters *p = qinet_network_parameters(network);
    double x[POINTS], y[POINTS], base[POINTS], base_error[POINTS], worst = 0;
    awkward_points(x, POINTS, p, random);
    for (qinet_instruction_set set = 0; set <= qinet_instruction_set_best(); set++) {
        qinet_evaluator *evaluator;
        qinet_evaluator_options options = {.derivative = derivative, .instruction_set = set};
        ASSERT_OK(qinet_evaluator_new(&evaluator, network, &options, &error));
        ASSERT_OK(qinet_evaluate(y, evaluator, x, POINTS, &error));
        for (size_t i = 0; i < POINTS; i++) {
            if (set == 0) {
                base[i] = y[i];
                base_error[i] = exact_network_error(p, derivative, x[i], y[i], 0);
            }
            worst = fmax(worst, fabs(base_error[i] + (y[i] - base[i])));
        }
        qinet_evaluator_free(evaluator);
    }
    return worst;
}

Test(evaluator_bound, holds_and_is_tight_on_awkward_networks) {
    qinet_random random = {2};
    for (size_t i = 0; i < AWKWARD_CASES; i++) {
        const awkward_case *c = &awkward_cases[i];
        qinet_network *network = awkward_network(c);
        double proved = proved_distance(network, 0, c->size),
               ulp = ldexp(DBL_EPSILON, ilogb(c->size));
        cr_expect_leq(seen_distance(network, 0, &random), proved, "%s", c->name);
        cr_expect_leq(proved, 1.5 * ulp, "%s: %g ulps", c->name, proved / ulp);
        qinet_network_free(network);
    }
}

Test(evaluator_bound, holds_and_is_tight_on_random_networks_and_their_derivatives) {
    qinet_random random = {3};
    for (qinet_activation a = 0; a < QINET_ACTIVATION_COUNT; a++)
        for (unsigned k = 0; k <= QINET_MAX_DERIVATIVE; k++) {
            qinet_network *network =
                network_random(&random, a, (qinet_interval){-0.3, 2.1}, 3, 1e3);
            double x[POINTS], y[POINTS], size = 0;
            awkward_points(x, POINTS, qinet_network_parameters(network), &random);
            ASSERT_OK(qinet_network_evaluate(y, network, x, POINTS,
                                             &(qinet_evaluator_options){.derivative = k}, &error));
            for (size_t i = 0; i < POINTS; i++)
                size = fmax(size, fabs(y[i]));
            double proved = proved_distance(network, k, size);
            cr_expect_leq(seen_distance(network, k, &random), proved, "%s, order %u",
                          qinet_activation_name(a), k);
            cr_expect_leq(proved, 2 * DBL_EPSILON * size, "%s, order %u", qinet_activation_name(a),
                          k);
            qinet_network_free(network);
        }
}
