/* Networks that are hard to tabulate, and points at which a table is most likely to be wrong. */
#ifndef QINET_TESTS_AWKWARD_H
#define QINET_TESTS_AWKWARD_H

#include "src/support/random.h"
#include "tests/support/networks.h"
#include <float.h>
#include <math.h>

typedef struct {
    const char *name;
    qinet_activation activation;
    qinet_interval interval;
    double w[2], b[2], v[2], c;
    double size;        /* about max |net| */
    size_t most_pieces; /* that its table should need */
} awkward_case;

static const awkward_case awkward_cases[] = {
    {"smooth", QINET_TANH, {0.1, 0.7}, {3, -2}, {-1, 0.3}, {0.5, 0.25}, 0.1, 0.4, 200},
    {"large values", QINET_TANH, {-1, 1}, {3}, {0.1}, {1e307}, 0, 1e307, 600},
    {"small values", QINET_TANH, {-1, 1}, {3}, {0.1}, {1e-300}, 0, 1e-300, 600},
    {"nearly subnormal", QINET_TANH, {-1, 1}, {3}, {0.1}, {1e-306}, 0, 1e-306, 600},
    {"long interval", QINET_SILU, {-1e50, 1e50}, {3e-50}, {0.1}, {1}, 0, 3, 600},
    {"short interval", QINET_GELU, {-1e-200, 1e-200}, {3e200}, {0.1}, {1}, 0, 3, 600},
    {"longest interval", QINET_TANH, {0, 1.5e308}, {2e-308}, {-1}, {1}, 0, 1, 600},
    {"far from zero", QINET_TANH, {1e8, 1e8 + 1}, {3}, {-3e8 - 1}, {1}, 0, 1, 300},
    {"two doubles", QINET_TANH, {1, 1 + DBL_EPSILON}, {3}, {-2}, {1}, 0, 0.8, 20},
    {"a thousand doubles", QINET_TANH, {-1 - 2e-13, -1}, {1e13}, {1e13 + 1}, {1}, 0, 0.8, 4000},
    {"spike", QINET_GAUSSIAN, {-1, 1}, {1e9, 1}, {-3e8, 0}, {1, 1}, 0, 2, 4000},
    {"spike of two steps", QINET_TANH, {-1, 1}, {1e9, 1e9}, {7e8, 7e8 + 1}, {-1, 1}, 0, 0.9, 4000},
    {"spike on one double", QINET_SECH2, {0, 1}, {0x1p90}, {-0.3 * 0x1p90}, {1}, 0, 1, 4000},
    {"step between doubles", QINET_TANH, {-1, 1}, {3e30}, {-1e30}, {1}, 0, 1, 4000},
    {"step at zero", QINET_SIGMOID, {-1, 1}, {1e290}, {0}, {1}, 0, 1, 100000},
    {"step at an end", QINET_TANH, {0, 1}, {1e32, 1e16}, {0, 0}, {1, 1}, 0, 2, 8000},
    {"step just outside", QINET_TANH, {0, 1}, {1e12, 1}, {5, 0}, {1, 1}, 0, 1.8, 4000},
    {"step in a vast interval", QINET_TANH, {-1e250, 1e250}, {1}, {0}, {1}, 0, 1, 100000},
    {"kink", QINET_GELU, {-1, 1}, {1e20, -1e20}, {0, 0}, {1e-20, 1e-20}, 0, 1, 6000},
    {"cancellation", QINET_TANH, {-1, 1}, {2, 2}, {0, 1e-10}, {-1e10, 1e10}, 0, 1, 600},
    {"far tail", QINET_SIGMOID, {-1, 1}, {1}, {-200}, {7e86}, 0, 2.6, 200},
    {"slope of zero", QINET_TANH, {-1, 1}, {0}, {0.5}, {1}, 0, 0.46, 40},
};

enum {
    AWKWARD_CASES = sizeof awkward_cases / sizeof *awkward_cases
};

static inline qinet_network *awkward_network(const awkward_case *c) {
    size_t width = 1 + (c->v[1] != 0);
    return network_make(
        (qinet_parameters){c->activation, c->interval, width, c->w, c->b, c->v, c->c, NULL});
}

/* Points of the interval: its ends, and then some anywhere, some with few bits, which are where
 * pieces meet, and some at all distances from the neurons' centres. */
static inline void awkward_points(double *x, size_t count, const qinet_parameters *p,
                                  qinet_random *random) {
    qinet_interval in = p->interval;
    for (size_t i = 0; i < count; i++) {
        size_t j = qinet_random_bits(random) % p->width;
        double point = in.lower + (in.upper - in.lower) * qinet_random_uniform(random, 0, 1);
        if (i < 2) {
            point = i ? in.upper : in.lower;
        } else if (i % 4 == 0) {
            double step = ldexp(1, ilogb(in.upper - in.lower) - (int)(i / 4 % 12));
            point = rint(point / step) * step;
        } else if (i % 4 >= 2 && p->slopes[j] != 0) {
            double z = ldexp(qinet_random_uniform(random, -4, 4), i % 4 == 2 ? 0 : (int)(i % 61));
            point = -p->biases[j] / p->slopes[j] + z / p->slopes[j];
            if (i % 3 == 0)
                point = nextafter(point, z * INFINITY);
        }
        x[i] = fmin(fmax(point, in.lower), in.upper);
    }
}

#endif
