/* Enclosures of random expressions hold the values that plain MPFR computes. */
#include "ref/function/enclose.h"
#include "ref/function/survey.h"
#include "tests/ref/function/helpers.h"
#include "tests/support/expressions.h"
#include <math.h>

enum {
    REFERENCE_BITS = 640,
    SLACK_BITS = 110, /* the reference's own error, differences included, is far below this */
    PRECISION = 128
};

/* The reference as a ball; not finite where the expression is undefined as written. */
static void reference(arb_t value, const expression *drawn, unsigned derivative, const arf_t x) {
    mpfr_t point, y;
    mpfr_inits2(REFERENCE_BITS, point, y, NULL);
    arf_get_mpfr(point, x, MPFR_RNDN);
    expression_differentiate(y, drawn, derivative, point);
    arb_zero(value);
    arf_set_mpfr(arb_midref(value), y);
    arf_get_mag(arb_radref(value), arb_midref(value));
    mag_add_ui(arb_radref(value), arb_radref(value), 1);
    mag_mul_2exp_si(arb_radref(value), arb_radref(value), -SLACK_BITS);
    mpfr_clears(point, y, NULL);
}

static bool is_the_point(const expression *drawn, const arf_t x) {
    return drawn->point % 25 == 0 && arf_equal_d(x, drawn->point / 100.0);
}

static void check_model(const qinet_model *model, const expression *drawn, unsigned derivative,
                        const qinet_cell *cell, double s) {
    arb_t value, exact;
    arf_t x;
    arb_init(value);
    arb_init(exact);
    arf_init(x);
    qinet_cell_point(x, cell, s);
    if (!is_the_point(drawn, x)) {
        reference(exact, drawn, derivative, x);
        arb_set_d(value, s);
        arb_poly_evaluate(value, model->polynomial, value, REFERENCE_BITS);
        arb_add_error_mag(value, model->remainder);
        cr_assert(arb_is_finite(exact) && arb_overlaps(value, exact),
                  "derivative %u of %s on %a +- %a at s = %a", derivative, drawn->text,
                  arf_get_d(cell->centre, ARF_RND_NEAR), arf_get_d(cell->radius, ARF_RND_NEAR), s);
    }
    arb_clear(value);
    arb_clear(exact);
    arf_clear(x);
}

/* Half of the cells hold the expression's special point, or lie within a few radii of it. */
static void draw_cell(qinet_cell *cell, qinet_random *random, const expression *drawn) {
    double radius = exp2(-qinet_random_uniform(random, 0, 3) * qinet_random_uniform(random, 0, 4));
    double centre = qinet_random_uniform(random, -1, 1);
    if (qinet_random_bits(random) % 2)
        centre = drawn->point / 100.0 + radius * round(8 * centre * fabs(centre)) / 2;
    arf_set_d(cell->centre, centre);
    arf_set_d(cell->radius, radius);
}

/* Returns how many of the models were finite. */
static int check_models(expression_kind kind, uint64_t seed, int count) {
    qinet_random random = {seed};
    qinet_cell cell;
    qinet_model model;
    mag_t accuracy;
    qinet_cell_init(&cell);
    qinet_model_init(&model);
    mag_init(accuracy);
    int finite = 0;
    for (int i = 0; i < count; i++) {
        expression drawn;
        expression_random(&drawn, &random, kind, 1 + i % 3);
        qinet_function *function = parsed(drawn.text);
        unsigned derivative = i % 4 ? 0 : qinet_random_bits(&random) % 5;
        draw_cell(&cell, &random, &drawn);
        mag_set_ui_2exp_si(accuracy, i % 5 != 0, -(slong)(qinet_random_bits(&random) % 90));
        slong degree = (slong)(qinet_random_bits(&random) % 25);
        qinet_function_model(&model, function, derivative, &cell, degree, accuracy, PRECISION);
        if (qinet_model_is_finite(&model)) {
            finite++;
            cr_assert_leq(arb_poly_degree(model.polynomial), degree);
            check_model(&model, &drawn, derivative, &cell, -1);
            check_model(&model, &drawn, derivative, &cell, 1);
            check_model(&model, &drawn, derivative, &cell, qinet_random_uniform(&random, -1, 1));
        }
        qinet_function_free(function);
    }
    qinet_cell_clear(&cell);
    qinet_model_clear(&model);
    mag_clear(accuracy);
    return finite;
}

Test(function_random, models_of_smooth_expressions_enclose_them) {
    cr_assert_geq(check_models(EXPRESSION_SMOOTH, 1, 600), 570);
}

Test(function_random, models_at_singular_points_enclose_them) {
    cr_assert_geq(check_models(EXPRESSION_SINGULAR, 2, 900), 720);
}

Test(function_random, a_finite_model_means_that_the_expression_is_defined) {
    cr_assert_geq(check_models(EXPRESSION_WILD, 3, 900), 450);
}

Test(function_random, targets_carry_ninety_bits) {
    qinet_random random = {4};
    mpfr_t x, exact, sum;
    mpfr_inits2(REFERENCE_BITS, x, exact, sum, NULL);
    for (int i = 0; i < 500; i++) {
        expression drawn;
        expression_random(&drawn, &random, EXPRESSION_SINGULAR, 1 + i % 4);
        qinet_function *function = parsed(drawn.text);
        double point = drawn.point / 100.0 + ldexp(qinet_random_uniform(&random, -1, 1), -i % 40);
        double y, low;
        ASSERT_OK(
            qinet_target_sample(&y, &low, qinet_function_target(function, 0), &point, 1, &error));
        mpfr_set_d(x, point, MPFR_RNDN);
        expression_evaluate(exact, &drawn, x);
        mpfr_sub_d(sum, exact, y, MPFR_RNDN);
        mpfr_sub_d(sum, sum, low, MPFR_RNDN);
        cr_assert_leq(fabs(mpfr_get_d(sum, MPFR_RNDN)), 0x1p-89 * fabs(y) + 0x1p-500, "%s at %a",
                      drawn.text, point);
        qinet_function_free(function);
    }
    mpfr_clears(x, exact, sum, NULL);
}

Test(function_random, the_survey_accepts_continuous_expressions_and_finds_their_height) {
    qinet_random random = {5};
    mpfr_t x, y;
    mpfr_inits2(PRECISION, x, y, NULL);
    for (int i = 0; i < 150; i++) {
        expression drawn;
        expression_random(&drawn, &random, EXPRESSION_SINGULAR, 1 + i % 3);
        qinet_function *function = parsed(drawn.text);
        qinet_survey survey;
        qinet_error error = {0};
        cr_assert_eq(qinet_function_survey(&survey, function, 0, -1, 1, NULL, &error), QINET_OK,
                     "%s: %s", drawn.text, error.message);
        for (int j = 0; j < 20; j++) {
            mpfr_set_d(x, qinet_random_uniform(&random, -1, 1), MPFR_RNDN);
            expression_evaluate(y, &drawn, x);
            double size = fabs(mpfr_get_d(y, MPFR_RNDZ));
            cr_assert_leq(size, fmin(survey.upper, 1.02 * survey.lower) + 1e-30, "%s", drawn.text);
        }
        qinet_survey_clear(&survey);
        qinet_function_free(function);
    }
    mpfr_clears(x, y, NULL);
}

/* On a real box, the complex series is the real one: two evaluators and the algebra agree. */
Test(function_random, complex_boxes_agree_with_real_series) {
    enum {
        LENGTH = 4
    };
    qinet_random random = {6};
    acb_ptr box = _acb_vec_init(LENGTH + 1), z = box + LENGTH;
    arb_ptr series = _arb_vec_init(LENGTH);
    for (int i = 0; i < 300; i++) {
        expression drawn;
        expression_random(&drawn, &random, EXPRESSION_SINGULAR, 1 + i % 3);
        qinet_function *function = parsed(drawn.text);
        acb_set_d(z, qinet_random_uniform(&random, -1, 1));
        qinet_function_series(series, function, acb_realref(z), LENGTH, PRECISION);
        mag_set_d(arb_radref(acb_imagref(z)), 1e-25);
        qinet_function_complex_series(box, function, z, LENGTH, PRECISION);
        for (int k = 0; k < LENGTH; k++)
            cr_assert(acb_is_finite(box + k) && arb_is_finite(series + k) &&
                          arb_overlaps(acb_realref(box + k), series + k),
                      "term %d of %s", k, drawn.text);
        qinet_function_free(function);
    }
    _acb_vec_clear(box, LENGTH + 1);
    _arb_vec_clear(series, LENGTH);
}
