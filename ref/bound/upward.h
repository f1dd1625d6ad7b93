/* Arithmetic on upper bounds that are non-negative doubles. Every result is rounded up: one step
 * past the nearest double is past the true value, through overflow and underflow too. */
#ifndef QINET_BOUND_UPWARD_H
#define QINET_BOUND_UPWARD_H

#include <math.h>
#include <qinet/arb.h>
#include <stddef.h>

/* For the result of one operation on doubles. */
static inline double rounded_up(double nearest) {
    return nextafter(nearest, INFINITY);
}

/* The same downward, for a result that is known not to be negative, or is to be cut off at 0. */
static inline double rounded_down(double nearest) {
    return nearest > 0 ? nextafter(nearest, 0) : 0;
}

static inline double upward_sum(const double *terms, size_t count) {
    double sum = terms[0];
    for (size_t i = 1; i < count; i++)
        sum = sum == 0 || terms[i] == 0 ? sum + terms[i] : rounded_up(sum + terms[i]);
    return sum;
}

/* A bound of zero is exact, and an infinite one stands for a finite number. */
static inline double upward_product(const double *factors, size_t count) {
    double product = factors[0];
    for (size_t i = 1; i < count; i++)
        product = product == 0 || factors[i] == 0 ? 0 : rounded_up(product * factors[i]);
    return product;
}

#define UPWARD_LIST(...) (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)
#define SUM(...) upward_sum(UPWARD_LIST(__VA_ARGS__))
#define PRODUCT(...) upward_product(UPWARD_LIST(__VA_ARGS__))

/* Of an upper bound and a lower bound. */
static inline double quotient(double above, double below) {
    return above == 0 ? 0 : below == 0 || isinf(above) ? INFINITY : rounded_up(above / below);
}

static inline double power(double base, unsigned exponent) {
    return exponent == 0 ? 1 : PRODUCT(base, power(base, exponent - 1));
}

/* An upper bound on exp(x), for x of either sign. */
double qinet_exp_upper(double x);

/* exp(-rate distance), from lower bounds on both. */
static inline double decay(double rate, double distance) {
    return qinet_exp_upper(-rounded_down(rate * distance));
}

/* The sum of decay(rate, k) over k >= 0. */
static inline double decay_sum(double rate) {
    return quotient(1, rounded_down(1 - decay(rate, 1)));
}

/* M_PI is below pi. */
#define PI_BELOW M_PI
#define PI_ABOVE rounded_up(M_PI)

#endif
