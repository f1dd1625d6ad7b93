#include "ref/function/explain.h"

#include "ref/function/enclose.h"
#include "ref/function/function.h"
#include "ref/function/singular.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PROBE_BITS = 400, /* the function is probed at distances of 2^-400 and 2^-800, relative to x */
    PRECISION = 4096,
    MAX_QUOTED = 80
};

static const double growth = 1.5;      /* |f| grows this much between the probes if unbounded */
static const double settled = 0x1p-20; /* and changes by less than this if it has a limit */

typedef struct {
    char text[256];
} phrase;

/* The fewest digits that give the double back. */
static phrase spell(double x) {
    phrase number;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, x + 0.0); /* never -0 */
        if (strtod(number.text, NULL) == x)
            break;
    }
    return number;
}

const char *qinet_explain_subject(unsigned derivative) {
    static const char *const subjects[QINET_MAX_DERIVATIVE + 1] = {
        "the function", "the function's first derivative", "the function's second derivative",
        "the function's third derivative", "the function's fourth derivative"};
    return subjects[derivative];
}

qinet_status qinet_explain_overflow(unsigned derivative, double x, qinet_error *error) {
    return QINET_FAIL(error, QINET_ERROR_DOMAIN, "%s is too large for a double at x = %s",
                      qinet_explain_subject(derivative), spell(x).text);
}

/* Which part of the expression fails on the ball, and what it lacks. */
static phrase find_cause(const qinet_function *function, unsigned derivative, const arb_t ball) {
    if (!function->expression)
        return (phrase){": its callback gives no finite value"};
    const qinet_node *culprit = qinet_singular_culprit(function, 0, ball, PRECISION);
    const char *verb = "needs ", *object = "";
    if (!culprit) {
        culprit = qinet_singular_culprit(function, derivative, ball, PRECISION);
        verb = "is not smooth there";
    } else if (culprit->origin.call && culprit->origin.call->needs) {
        object = culprit->origin.call->needs;
    } else if (culprit->kind == QINET_NODE_DIVIDE) {
        verb = "divides by zero";
    } else if (culprit->kind == QINET_NODE_POWER || qinet_node_calls(culprit, "log")) {
        object = "a positive base";
    } else {
        verb = "overflows";
    }
    phrase cause = {""};
    if (culprit && culprit->origin.text)
        snprintf(cause.text, sizeof cause.text, ": %.*s%s %s%s",
                 FLINT_MIN(culprit->origin.length, MAX_QUOTED), culprit->origin.text,
                 culprit->origin.length > MAX_QUOTED ? "..." : "", verb, object);
    return cause;
}

/* x + side 2^-bits |x|, or that ball about x for side 0. */
static void beside(arb_t ball, const arf_t x, int side, slong bits) {
    arb_set_arf(ball, x);
    arb_abs(ball, ball);
    if (arb_is_zero(ball))
        arb_one(ball);
    arb_mul_2exp_si(ball, ball, -bits);
    if (side == 0)
        arb_get_mag(arb_radref(ball), ball);
    arf_mul_si(arb_midref(ball), arb_midref(ball), side, ARF_PREC_EXACT, ARF_RND_DOWN);
    arb_add_arf(ball, ball, x, ARF_PREC_EXACT);
}

typedef struct {
    enum {
        SETTLES,
        WANDERS,
        GROWS,
        POLE,
        UNDEFINED
    } kind;
    double limit;
} behaviour;

static behaviour probe(const qinet_function *function, unsigned derivative, const arf_t x,
                       int side) {
    arb_t far, near;
    arb_init(far);
    arb_init(near);
    beside(far, x, side, PROBE_BITS);
    beside(near, x, side, 2 * PROBE_BITS);
    const qinet_node *culprit = qinet_singular_culprit(function, 0, far, PRECISION);
    qinet_function_value(far, function, derivative, far, PRECISION);
    qinet_function_value(near, function, derivative, near, PRECISION);
    behaviour found = {UNDEFINED, arf_get_d(arb_midref(near), ARF_RND_NEAR)};
    if (arb_is_finite(far) && arb_is_finite(near)) {
        double before = arf_get_d(arb_midref(far), ARF_RND_NEAR);
        arb_div(near, near, far, PRECISION);
        double ratio = fabs(arf_get_d(arb_midref(near), ARF_RND_NEAR));
        if (ratio > ldexp(1, PROBE_BITS - 1))
            found.kind = POLE;
        else if (ratio > growth && fabs(found.limit) > growth)
            found.kind = GROWS;
        else if (fabs(found.limit - before) <= settled * fmax(1, fabs(before)))
            found.kind = SETTLES;
        else
            found.kind = WANDERS;
    } else if (!culprit) { /* the nearer probe was lost to rounding or overflow */
        found.kind = WANDERS;
    } else if (qinet_node_calls(culprit, "exp")) {
        found.kind = GROWS;
    }
    arb_clear(far);
    arb_clear(near);
    return found;
}

/* An end such as 0.3 is rounded to a double, which may fall just outside the domain. */
static phrase advise_on_end(const qinet_function *function, double end, int inward) {
    phrase advice = {""};
    if (!inward)
        return advice;
    double next = nextafter(end, inward * INFINITY);
    arb_t value;
    arb_init(value);
    arb_set_d(value, next);
    qinet_function_value(value, function, 0, value, PRECISION);
    if (arb_is_finite(value))
        snprintf(advice.text, sizeof advice.text,
                 "; as a double this end is %.20g, just outside the domain, so use %.32s", end,
                 spell(next).text);
    arb_clear(value);
    return advice;
}

qinet_status qinet_explain_point(const qinet_function *function, unsigned derivative, const arf_t x,
                                 int inward, qinet_error *error) {
    behaviour left = probe(function, derivative, x, inward ? inward : -1);
    behaviour right = inward ? left : probe(function, derivative, x, 1);
    if (inward && left.kind == SETTLES) { /* a jump at an end leaves no one value there */
        behaviour outside = probe(function, derivative, x, -inward);
        if (outside.kind == SETTLES)
            *(inward > 0 ? &left : &right) = outside;
    }
    double place = arf_get_d(x, ARF_RND_NEAR);
    phrase fault = {"has no limit that could be proved at"}, advice = {""};
    int side = 0; /* where the cause shows */
    if (left.kind == UNDEFINED && right.kind == UNDEFINED) {
        fault = (phrase){"is undefined at"};
        advice = advise_on_end(function, place, inward);
    } else if (left.kind == POLE || right.kind == POLE) {
        fault = (phrase){"has a pole at"};
    } else if (left.kind == GROWS || right.kind == GROWS) {
        fault = (phrase){"is unbounded near"};
    } else if (left.kind == UNDEFINED || right.kind == UNDEFINED) {
        side = left.kind == UNDEFINED ? -1 : 1;
        fault =
            side < 0 ? (phrase){"is undefined just below"} : (phrase){"is undefined just above"};
    } else if (left.kind == SETTLES && right.kind == SETTLES &&
               fabs(left.limit - right.limit) > DBL_EPSILON * fabs(left.limit) + DBL_EPSILON / 2) {
        snprintf(fault.text, sizeof fault.text, "jumps from %g to %g at", left.limit, right.limit);
    }
    arb_t ball;
    arb_init(ball);
    arb_set_arf(ball, x);
    if (side || !qinet_singular_culprit(function, derivative, ball, PRECISION))
        beside(ball, x, side, 2 * PROBE_BITS); /* x may only be close to the singular point */
    phrase cause = find_cause(function, derivative, ball);
    arb_clear(ball);
    return QINET_FAIL(error, QINET_ERROR_DOMAIN, "%s %s x = %s%s%s",
                      qinet_explain_subject(derivative), fault.text, spell(place).text, cause.text,
                      advice.text);
}
