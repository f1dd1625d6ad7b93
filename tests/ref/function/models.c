/* Models are tight enough that halving covers an interval with few cells. */
#include "ref/function/enclose.h"
#include "tests/ref/function/helpers.h"
#include <math.h>

enum {
    DEGREE = 36,
    PRECISION = 128,
    MAX_DEPTH = 400
};

static size_t cover(const qinet_function *function, unsigned derivative, const qinet_cell *cell,
                    const mag_t accuracy, int depth) {
    cr_assert_lt(depth, MAX_DEPTH, "%s", qinet_function_expression(function));
    qinet_model model;
    qinet_model_init(&model);
    qinet_function_model(&model, function, derivative, cell, DEGREE, accuracy, PRECISION);
    for (slong k = 0; k < model.polynomial->length; k++)
        mag_add(model.remainder, model.remainder, arb_radref(model.polynomial->coeffs + k));
    size_t cells = mag_cmp(model.remainder, accuracy) <= 0;
    qinet_model_clear(&model);
    if (cells)
        return cells;
    qinet_cell half;
    qinet_cell_init(&half);
    for (int side = -1; side <= 1; side += 2) {
        qinet_cell_half(&half, cell, side);
        cells += cover(function, derivative, &half, accuracy, depth + 1);
    }
    qinet_cell_clear(&half);
    return cells;
}

Test(function_models, few_cells_reach_22_digits) {
    static const struct {
        const char *text;
        double lower, upper;
        unsigned derivative;
        size_t cells;
    } cases[] = {{"sin(1000*x)", -1, 1, 0, 512},
                 {"exp(sin(3*pi*x))", -1, 1, 0, 40},
                 {"1/(1+1e6*x^2)", -1, 1, 0, 128},
                 {"tanh(200*(x+0.5))*cos(3*x)", -1, 1, 0, 40},
                 {"exp(-1e6*(x-0.3)^2)", -1, 1, 0, 40},
                 {"besselj(0,x)", 0, 50, 0, 16},
                 {"gamma(x)", 1, 5, 0, 10},
                 {"airyai(x)", -20, 10, 0, 32},
                 {"sin(x)", 1e8, 1e8 + 1, 0, 1},
                 {"exp(1e50*x)", -1e-50, 1e-50, 0, 1},
                 {"(x+1e60)-1e60+0.1", -1, 1, 0, 1},
                 {"sin(x)/x", -1, 1, 4, 1},
                 {"sin(x)/x", 1e-9, 1, 0, 1},
                 {"sin(x-0.3)/(x-0.3)", -0.4, 1, 0, 1},
                 {"sin(x)/(x-pi)", 0, 4, 0, 1},
                 {"sin(x^2-2)/(x^2-2)", 0, 2, 0, 8},
                 {"(log(x)-1)/(x-e)", 1, 4, 0, 8},
                 {"(tan(x)-1)/(x-pi/4)", 0, 1, 0, 8},
                 {"sin(5*x/2)/sin(x/2)", -7, 7, 0, 24},
                 {"sqrt(x-x^2)", 0, 1, 0, 500},
                 {"sqrt(x-sin(x))", 0, 1, 0, 320},
                 {"sqrt(sin(pi*x))", 0, 1, 0, 500},
                 {"x^x", 0, 1, 0, 150},
                 {"x^(1+x)", 0, 1, 0, 150},
                 {"x^1.8", 0, 1, 1, 200},
                 {"exp(-1/(1-x^2))", -1, 1, 0, 80},
                 {"abs(x-0.3)^3", -1, 1, 2, 100},
                 {"(x+abs(x))^1.5", -1, 1, 0, 200},
                 {"(abs(x)-x)^pi", -1, 1, 1, 200}};
    qinet_cell cell;
    mag_t accuracy;
    qinet_cell_init(&cell);
    mag_init(accuracy);
    mag_set_d(accuracy, 1e-22);
    for (size_t i = 0; i < COUNT(cases); i++) {
        qinet_function *function = parsed(cases[i].text);
        qinet_cell_set_interval(&cell, cases[i].lower, cases[i].upper);
        size_t cells = cover(function, cases[i].derivative, &cell, accuracy, 0);
        cr_expect_leq(cells, cases[i].cells, "%s took %zu cells", cases[i].text, cells);
        qinet_function_free(function);
    }
    qinet_cell_clear(&cell);
    mag_clear(accuracy);
}

Test(function_models, a_fault_leaves_no_model_however_small_it_is) {
    static const char *const faulty[] = {"(sin(x-0.3)+1e-60)/(x-0.3)",
                                         "sin(x-0.3)/(x-0.3)^2*1e-60",
                                         "sin(x-0.3)/(x-0.3-1e-200)",
                                         "1e-60*abs(x-0.3)/(x-0.3)",
                                         "1e-60*sin(1/(x-0.3))",
                                         "sqrt((x-0.3)^2-1e-200)",
                                         "0*log(x-0.3)",
                                         "1/(1/(x-x))",
                                         "(x-0.3+abs(x-0.3))^-pi*(x-0.3)^4",
                                         "abs(x-0.3)^3.1415926535/abs(x-0.3)^pi",
                                         "(x-0.3)*gamma(x-0.3-1e-99)"};
    qinet_cell cell;
    qinet_model model;
    mag_t accuracy;
    qinet_cell_init(&cell);
    qinet_model_init(&model);
    mag_init(accuracy);
    for (size_t i = 0; i < COUNT(faulty); i++) {
        qinet_function *function = parsed(faulty[i]);
        for (int bits = 2; bits < 50; bits += 9) {
            qinet_cell_set_interval(&cell, 0.3 - ldexp(1, -bits), 0.3 + ldexp(3, -bits));
            qinet_function_model(&model, function, 0, &cell, DEGREE, accuracy, PRECISION);
            cr_assert_not(qinet_model_is_finite(&model), "%s", faulty[i]);
        }
        qinet_function_free(function);
    }
    qinet_cell_clear(&cell);
    qinet_model_clear(&model);
    mag_clear(accuracy);
}

/* Each rule for germs, against plain values ever nearer to the singular point. */
Test(function_models, a_singular_cell_holds_the_values_near_its_point) {
    static const char *const texts[] = {
        "atan(1/x^2)",          "erf(-1/abs(x))+x",    "x*log(abs(x))",
        "abs(x)^pi/abs(x)^3",   "exp(-1e-3/abs(x))",   "x*tanh(1/x)",
        "abs(x)^(1+x)/cbrt(x)", "cos(sqrt(x+abs(x)))", "0*x^-20+5"};
    qinet_cell cell;
    qinet_model model;
    mag_t accuracy;
    arb_t value, range;
    qinet_cell_init(&cell);
    qinet_model_init(&model);
    mag_init(accuracy);
    arb_init(value);
    arb_init(range);
    qinet_cell_set_interval(&cell, -0.125, 0.125);
    for (size_t i = 0; i < COUNT(texts); i++) {
        qinet_function *function = parsed(texts[i]);
        qinet_function_model(&model, function, 0, &cell, 0, accuracy, PRECISION);
        cr_assert(qinet_model_is_finite(&model), "%s", texts[i]);
        arb_poly_get_coeff_arb(range, model.polynomial, 0);
        arb_add_error_mag(range, model.remainder);
        for (int bits = 3; bits < 100; bits += bits / 3) {
            arb_set_d(value, ldexp(bits % 2 ? 1 : -1, -bits));
            qinet_function_value(value, function, 0, value, PRECISION);
            cr_assert(arb_is_finite(value) && arb_overlaps(range, value), "%s", texts[i]);
        }
        qinet_function_free(function);
    }
    qinet_cell_clear(&cell);
    qinet_model_clear(&model);
    mag_clear(accuracy);
    arb_clear(value);
    arb_clear(range);
}

/* The rational that stands for pi is so close that only a vast cell shows what it leaves over. */
Test(function_models, an_irrational_power_is_enclosed_at_the_far_end) {
    qinet_function *function = parsed("x^pi/x");
    qinet_cell cell;
    qinet_model model;
    mag_t accuracy;
    arb_t value, range;
    qinet_cell_init(&cell);
    qinet_model_init(&model);
    mag_init(accuracy);
    arb_init(value);
    arb_init(range);
    qinet_cell_set_interval(&cell, 0, 0x1p1000);
    qinet_function_model(&model, function, 0, &cell, 0, accuracy, PRECISION);
    arb_poly_get_coeff_arb(range, model.polynomial, 0);
    arb_add_error_mag(range, model.remainder);
    arb_set_d(value, 0x1p1000);
    qinet_function_value(value, function, 0, value, PRECISION);
    cr_assert(arb_is_finite(range) && arb_contains(range, value));
    qinet_function_free(function);
    qinet_cell_clear(&cell);
    qinet_model_clear(&model);
    mag_clear(accuracy);
    arb_clear(value);
    arb_clear(range);
}

/* The series of each special function on a wide ball holds its series at the ball's ends. */
Test(function_models, special_functions_on_wide_balls) {
    enum {
        LENGTH = 12
    };
    static const char *const texts[] = {"besselj(0,x^2)",    "besselj(7,x)", "besselj(1/3,x^2)",
                                        "besselj(-3.7,x^2)", "gamma(x)",     "lgamma(x)",
                                        "airyai(x)"};
    arb_ptr wide = _arb_vec_init(2 * LENGTH + 1), end = wide + LENGTH, x = end + LENGTH;
    for (size_t i = 0; i < COUNT(texts); i++) {
        qinet_function *function = parsed(texts[i]);
        for (int step = -12; step <= 12; step++) {
            double centre = step / 2.0 + 0.25, radius = ldexp(1, -4 - (step & 3));
            arb_set_d(x, centre);
            mag_set_d(arb_radref(x), radius);
            qinet_function_series(wide, function, x, LENGTH, PRECISION);
            arb_set_d(x, centre + (step & 4 ? radius : -radius));
            qinet_function_series(end, function, x, LENGTH, PRECISION);
            for (int k = 0; k < LENGTH; k++)
                cr_assert(arb_is_finite(wide + k) && arb_overlaps(wide + k, end + k),
                          "term %d of %s at %g", k, texts[i], centre);
        }
        qinet_function_free(function);
    }
    _arb_vec_clear(wide, 2 * LENGTH + 1);
}
