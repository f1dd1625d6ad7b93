/* Conversions against MPFR and the C library. */
#include "src/data/field.h"
#include "src/support/random.h"
#include "tests/support/check.h"
#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

static qinet_powers powers;

static void setup(void) {
    qinet_powers_init(&powers);
}

TestSuite(data_numeral, .init = setup);

static bool scan(qinet_numeral *numeral, const char *text, char decimal) {
    return qinet_numeral_scan(numeral, (qinet_field){text, strlen(text)}, decimal);
}

static void check(const char *text, char decimal, double expected) {
    qinet_numeral numeral;
    bool scanned = scan(&numeral, text, decimal);
    double value = scanned ? qinet_numeral_value(&numeral, &powers) : NAN;
    if (value != expected || !signbit(value) != !signbit(expected))
        cr_assert_fail("%s gives %a, not %a", text, value, expected);
}

Test(data_numeral, spellings) {
    check("1.0D-3", '.', 1e-3);
    check("-.5d+2", '.', -50);
    check("+7.", '.', 7);
    check("0.25-100", '.', 0.25e-100);
    check("\xe2\x88\x92"
          "2,5E3",
          ',', -2500);
    check("1,234,567.5", '.', 1234567.5);
    check("1.234,5", ',', 1234.5);
    check("-0.000", '.', -0.0);
    check("3 # metres", '.', 3);
    check("1e99999999999999999999", '.', INFINITY);
    check("1e-99999999999999999999", '.', 0);
    const char *refused[] = {"",    "-",    ".",   "e5",  "1e",       "1e+", "1.2.3",   "1,23",
                             "1 2", "0x10", "nan", "12-", "2024-101", "5%",  "0,123.4", "1.#INF"};
    qinet_numeral numeral;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        cr_expect_not(scan(&numeral, refused[i], '.'), "%s", refused[i]);
}

Test(data_numeral, random_digits_round_as_in_the_c_library) {
    qinet_random random = {1};
    for (int i = 0; i < 300000; i++) {
        char text[64];
        unsigned long long digits = qinet_random_bits(&random) >> qinet_random_bits(&random) % 64;
        snprintf(text, sizeof text, "%llue%d", digits,
                 (int)qinet_random_uniform(&random, -350, 320));
        check(text, '.', strtod(text, NULL));
    }
}

Test(data_numeral, midpoints_and_their_neighbours) {
    check("9007199254740993", '.', 0x1p53);
    check("9007199254740995", '.', 0x1p53 + 4);
    check("1.7976931348623158e308", '.', 0x1.fffffffffffffp1023);
    check("1.7976931348623159e308", '.', INFINITY);
    qinet_random random = {2};
    MPFR_DECL_INIT(midpoint, 4000);
    for (int i = 0; i < 2000; i++) {
        double below = ldexp(qinet_random_uniform(&random, 1, 2),
                             (int)qinet_random_uniform(&random, -1074, 1023));
        double above = nextafter(below, INFINITY);
        char text[1300];
        mpfr_set_d(midpoint, below, MPFR_RNDN);
        mpfr_add_d(midpoint, midpoint, above, MPFR_RNDN);
        mpfr_div_2ui(midpoint, midpoint, 1, MPFR_RNDN);
        mpfr_snprintf(text, sizeof text, "%.1200Re", midpoint);
        check(text, '.', mpfr_get_d(midpoint, MPFR_RNDN));
        for (int decimals = 18; decimals <= 1200; decimals += 1182) {
            mpfr_nextabove(midpoint);
            mpfr_snprintf(text, sizeof text, "%.*RUe", decimals, midpoint);
            check(text, '.', above);
            mpfr_nextbelow(midpoint);
            mpfr_nextbelow(midpoint);
            mpfr_snprintf(text, sizeof text, "%.*RDe", decimals, midpoint);
            check(text, '.', below);
            mpfr_nextabove(midpoint);
        }
    }
}
