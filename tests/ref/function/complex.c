#include "ref/function/enclose.h"
#include "tests/ref/function/helpers.h"

enum {
    LENGTH = 3,
    PRECISION = 96
};

static void enclose(acb_ptr series, const char *text, double real, double imaginary,
                    double radius) {
    qinet_function *function = parsed(text);
    acb_t z;
    acb_init(z);
    acb_set_d_d(z, real, imaginary);
    mag_set_d(arb_radref(acb_realref(z)), radius);
    mag_set_d(arb_radref(acb_imagref(z)), radius);
    qinet_function_complex_series(series, function, z, LENGTH, PRECISION);
    acb_clear(z);
    qinet_function_free(function);
}

Test(function_complex, cuts_and_poles_are_respected) {
    static const struct {
        const char *text;
        double real, imaginary;
        bool holomorphic;
    } cases[] = {{"log(x)", -1, 0, false},      {"log(x)", -1, 0.5, true},
                 {"sqrt(x)", -1, 0, false},     {"x^3", -1, 0, true},
                 {"atan(x)", 0, 2, false},      {"atan(x)", 0, 0.5, true},
                 {"asinh(x)", 0, -2, false},    {"asin(x)", 2, 0, false},
                 {"asin(x)", 0, 2, true},       {"abs(x)", 0, 1, false},
                 {"cbrt(x)", -1, 0, true},      {"1/(1+x^2)", 0, 1, false},
                 {"tanh(pi*x)", 0, 0.5, false}, {"gamma(x)", -1, 0, false},
                 {"lgamma(x)", -0.5, 0, false}, {"0*log(x)", -1, 0, false},
                 {"sin(x)/x", 0, 0, true},      {"cos(x)/x", 0, 0, false},
                 {"besselj(2,x)", -1, 0, true}, {"besselj(0.5,x)", -1, 0, false}};
    acb_ptr series = _acb_vec_init(LENGTH);
    for (size_t i = 0; i < COUNT(cases); i++) {
        enclose(series, cases[i].text, cases[i].real, cases[i].imaginary, 0.01);
        cr_expect_eq(acb_is_finite(series) != 0, cases[i].holomorphic, "%s", cases[i].text);
    }
    _acb_vec_clear(series, LENGTH);
}

Test(function_complex, a_box_holds_the_series_at_its_corners) {
    static const struct {
        const char *text;
        double real, imaginary, size;
    } cases[] = {{"sinc(3*x)", 0, 0, 2},
                 {"sin(x-0.3)/(x-0.3)", 0.25, 0, 2},
                 {"besselj(0,10*x)", 4, 0.125, 100},
                 {"besselj(2.5,x)", 3, 2, 100},
                 {"besselj(1,x)", 0, 3, 16}};
    acb_ptr box = _acb_vec_init(2 * LENGTH), corner = box + LENGTH;
    mag_t size;
    mag_init(size);
    for (size_t i = 0; i < COUNT(cases); i++) {
        enclose(box, cases[i].text, cases[i].real, cases[i].imaginary, 0.125);
        acb_get_mag(size, box);
        cr_expect_lt(mag_get_d(size), cases[i].size, "%s", cases[i].text);
        for (int j = 0; j < 4; j++) {
            enclose(corner, cases[i].text, cases[i].real + (j & 1 ? 0.125 : -0.125),
                    cases[i].imaginary + (j & 2 ? 0.125 : -0.125), 0);
            for (int k = 0; k < LENGTH; k++)
                cr_expect(acb_is_finite(box + k) && acb_is_finite(corner + k) &&
                              acb_overlaps(box + k, corner + k),
                          "term %d of %s", k, cases[i].text);
        }
    }
    _acb_vec_clear(box, 2 * LENGTH);
    mag_clear(size);
}
