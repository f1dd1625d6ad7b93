#include "src/construct/choose.h"

#include "src/construct/profile.h"
#include <float.h>

/* Each of aliasing, halo and stencil gets this part of the accuracy. */
#define SHARE (1.0 / 16)

/* A chosen spacing is 4, 5 or 6 times a power of two, and a chosen bandwidth is a multiple of this
 * step, which each of them divides. So the slope lambda / h is exact, and so are the biases, which
 * are whole multiples of lambda. */
#define BANDWIDTH_STEP (15.0 / 2048)
enum {
    LEAST_MANTISSA = 4,
    GREATEST_MANTISSA = 6
};

/* GELU's and SiLU's kernels pass through zero before this point, and fall steadily after it. */
#define TAIL_START 4.0

/* The part of a wave of this frequency that the quasi-interpolant gives to its nearest images. */
static double aliasing(qinet_activation activation, double bandwidth, double frequency) {
    double (*log_transform)(double) = qinet_profile_of(activation)->log_transform;
    return 2 * exp(log_transform((2 * M_PI - frequency) / bandwidth) -
                   log_transform(frequency / bandwidth));
}

/* What the first kernel past the halo would add at the end of the interval. */
static double halo_loss(qinet_activation activation, double bandwidth, size_t halo) {
    double distance = bandwidth * (double)(halo + 1);
    return distance < TAIL_START ? 1 : fabs(qinet_profile_value(activation, distance));
}

double qinet_choose_bandwidth(qinet_activation activation, double accuracy) {
    double bandwidth = BANDWIDTH_STEP;
    while (aliasing(activation, bandwidth + BANDWIDTH_STEP, QINET_DESIGN_FREQUENCY) <=
           SHARE * accuracy)
        bandwidth += BANDWIDTH_STEP;
    return bandwidth;
}

size_t qinet_choose_halo(qinet_activation activation, double bandwidth, double accuracy) {
    size_t low = 0, high = (size_t)(2 * qinet_activation_lookup(activation)->reach / bandwidth);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (halo_loss(activation, bandwidth, middle) <= SHARE * accuracy)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The coefficients past K_c add up to about exp(-decay K_c) / D(pi). */
size_t qinet_choose_stencil(qinet_activation activation, double bandwidth, double accuracy) {
    double fall = M_LN2 * qinet_profile_lost_bits(activation, bandwidth) - log(SHARE * accuracy);
    return (size_t)ceil(fall / qinet_profile_of(activation)->decay(bandwidth));
}

void qinet_choose_grid(qinet_scheme *scheme, qinet_interval interval, double cells) {
    double widest = fmax((interval.upper - interval.lower) / cells, DBL_MIN);
    double unit = ldexp(1, ilogb(widest)) / LEAST_MANTISSA;
    double h = unit * fmin(floor(widest / unit), GREATEST_MANTISSA);
    double first = floor(interval.lower / h), last = ceil(interval.upper / h);
    /* A quotient may have been rounded to the whole number next to it. */
    first -= first * h > interval.lower;
    last += last * h < interval.upper;
    scheme->interval =
        (qinet_interval){fmin(first * h, interval.lower), fmax(last * h, interval.upper)};
    scheme->cells = (size_t)ceil((scheme->interval.upper - scheme->interval.lower) / h);
}

double qinet_scheme_floor(const qinet_scheme *scheme) {
    qinet_activation activation = scheme->activation;
    double bandwidth = scheme->bandwidth, lost = qinet_profile_lost_bits(activation, bandwidth);
    double decay = qinet_profile_of(activation)->decay(bandwidth);
    double rounding = DBL_EPSILON / 2 + exp2(lost - 2 * DBL_MANT_DIG);
    return rounding + 2 * aliasing(activation, bandwidth, 0) +
           halo_loss(activation, bandwidth, scheme->halo) +
           exp(M_LN2 * lost - decay * (double)scheme->stencil);
}
