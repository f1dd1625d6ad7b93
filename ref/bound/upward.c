#include "ref/bound/upward.h"

#include "ref/support/ball.h"
#include <float.h>

/* Beyond it, exp is outside the range of doubles. */
static const double EXP_RANGE = 750;

double qinet_exp_upper(double x) {
    if (!(fabs(x) < EXP_RANGE))
        return x < 0 ? DBL_TRUE_MIN : INFINITY;
    arb_t value;
    arb_init(value);
    arb_set_d(value, x);
    arb_exp(value, value, DBL_MANT_DIG);
    double result = qinet_ball_upper(value);
    arb_clear(value);
    return result;
}
