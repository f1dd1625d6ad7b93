#include "ref/support/ball.h"

#include <math.h>
#include <stdbool.h>

/* Arb rounds a ball's ends outward to this many bits, and arf_get_d then rounds as it is told,
 * overflow and subnormal numbers included. */
enum {
    END_BITS = 64
};

static double ball_end(const arb_t ball, arf_rnd_t direction) {
    bool up = direction == ARF_RND_CEIL;
    if (!arb_is_finite(ball))
        return up ? INFINITY : -INFINITY;
    arf_t end;
    arf_init(end);
    (up ? arb_get_ubound_arf : arb_get_lbound_arf)(end, ball, END_BITS);
    double result = arf_get_d(end, direction);
    arf_clear(end);
    return result;
}

double qinet_ball_upper(const arb_t ball) {
    return ball_end(ball, ARF_RND_CEIL);
}

double qinet_ball_lower(const arb_t ball) {
    return ball_end(ball, ARF_RND_FLOOR);
}

double qinet_ball_nearest(const arb_t ball) {
    return arf_get_d(arb_midref(ball), ARF_RND_NEAR);
}

void qinet_ball_between(arb_t ball, double lower, double upper) {
    arf_t low, high;
    arf_init(low);
    arf_init(high);
    arf_set_d(low, lower);
    arf_set_d(high, upper);
    arb_set_interval_arf(ball, low, high, END_BITS);
    arf_clear(low);
    arf_clear(high);
}

double qinet_mag_upper(const mag_t magnitude) {
    arf_t exact;
    arf_init(exact);
    arf_set_mag(exact, magnitude);
    double result = arf_get_d(exact, ARF_RND_CEIL);
    arf_clear(exact);
    return result;
}

void qinet_ball_stretch(arb_ptr coefficients, slong length, const arb_t scale, slong precision) {
    arb_t power;
    arb_init(power);
    arb_one(power);
    for (slong k = 1; k < length; k++) {
        arb_mul(power, power, scale, precision);
        arb_mul(coefficients + k, coefficients + k, power, precision);
    }
    arb_clear(power);
}
