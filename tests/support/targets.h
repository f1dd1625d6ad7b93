/* Functions to fit: a table with the widths that they may take, and a generator of sharp ones. */
#ifndef QINET_TESTS_TARGETS_H
#define QINET_TESTS_TARGETS_H

#include "src/support/random.h"
#include <math.h>
#include <qinet/fit.h>
#include <stdio.h>

typedef struct {
    const char *expression;
    qinet_interval interval;
    size_t most_width; /* with tanh, at the default tolerance */
    qinet_grid_kind grid;
} fit_case;

static const fit_case smooth_cases[] = {{"exp(x)", {-1, 1}, 32, QINET_GRID_AUTO},
                                        {"sin(2*pi*x)", {-1, 1}, 48, QINET_GRID_AUTO},
                                        {"sin(4*pi*x)", {-1, 1}, 72, QINET_GRID_AUTO},
                                        {"1/(1+25*x^2)", {-1, 1}, 80, QINET_GRID_AUTO},
                                        {"1/(1+25*x^2)", {-1, 1}, 128, QINET_GRID_UNIFORM},
                                        {"exp(sin(3*pi*x))", {-1, 1}, 128, QINET_GRID_AUTO},
                                        {"sin(8*pi*(x+1)^2)", {-1, 1}, 300, QINET_GRID_AUTO},
                                        {"sin(100*x)", {-1, 1}, 384, QINET_GRID_AUTO},
                                        {"besselj(0,x)", {0, 50}, 128, QINET_GRID_AUTO},
                                        {"gamma(x)", {1, 5}, 64, QINET_GRID_AUTO},
                                        {"erf(x)", {-4, 4}, 64, QINET_GRID_AUTO},
                                        {0}};

static const fit_case sharp_cases[] = {
    {"1/(1+1e6*x^2)", {-1, 1}, 220, QINET_GRID_AUTO},
    {"atan(1e4*x)", {-1, 1}, 260, QINET_GRID_AUTO},
    {"1/(1+1e4*(x-0.3)^2)+tanh(200*(x+0.5))*cos(3*x)", {-1, 1}, 260, QINET_GRID_AUTO},
    {"log(x)", {1e-8, 1}, 300, QINET_GRID_AUTO},
    {"exp(-1e6*(x-0.3)^2)", {-1, 1}, 300, QINET_GRID_AUTO},
    {"sqrt(x)", {0, 1}, 300, QINET_GRID_AUTO},
    {"abs(x)", {-1, 1}, 300, QINET_GRID_AUTO},
    {"abs(x)^1.8", {-1, 1}, 300, QINET_GRID_AUTO},
    {"sqrt(1-x^2)", {-1, 1}, 600, QINET_GRID_AUTO},
    {0}};

typedef struct {
    char expression[1024];
    qinet_interval interval;
} random_target;

static inline double random_magnitude(qinet_random *random, double least, double most) {
    return pow(10, qinet_random_uniform(random, least, most));
}

/* A smooth background with up to three spikes, fronts or kinks, each from a tenth to a millionth of
 * the interval wide. The values and the interval are scaled and shifted over many decades. */
static inline random_target random_sharp_target(qinet_random *random) {
    static const char *const backgrounds[][2] = {
        {"0*(", ")"}, {"sin(", ")"}, {"exp(0.3*", ")"}, {"0.1*(", ")^2"}};
    static const char *const features[][2] = {
        {"1/(1+(", ")^2)"}, {"exp(-(", ")^2)"}, {"sech(", ")"}, {"tanh(", ")"},
        {"atan(", ")"},     {"erf(", ")"},      {"abs(", ")"}};
    const uint64_t kink = sizeof features / sizeof *features - 1;
    double radius = random_magnitude(random, -6, 6);
    double middle = radius * random_magnitude(random, -2, 2);
    if (qinet_random_bits(random) & 1)
        middle = -middle;
    random_target t = {.interval = {middle - radius, middle + radius}};

    double scale = random_magnitude(random, -12, 12), offset = random_magnitude(random, -3, 2);
    const char *const *form = backgrounds[qinet_random_bits(random) % 4];
    int length =
        snprintf(t.expression, sizeof t.expression, "%.3g*(%.3g+%s%.3g*(x%+.6g)%s", scale, offset,
                 form[0], qinet_random_uniform(random, 1, 8) / radius, -middle, form[1]);
    for (uint64_t count = 1 + qinet_random_bits(random) % 3; count > 0; count--) {
        uint64_t kind = qinet_random_bits(random) % (kink + 1);
        double height = qinet_random_uniform(random, -2, 2);
        double sharpness = (kind == kink ? 1 : random_magnitude(random, 1, 6)) / radius;
        double place = qinet_random_uniform(random, t.interval.lower, t.interval.upper);
        length +=
            snprintf(t.expression + length, sizeof t.expression - length, "%+.3g*%s%.3g*(x%+.9g)%s",
                     height, features[kind][0], sharpness, -place, features[kind][1]);
    }
    snprintf(t.expression + length, sizeof t.expression - length, ")");
    return t;
}

#endif
