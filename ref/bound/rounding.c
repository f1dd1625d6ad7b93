/* The fifth term: how far from the exact network one within the envelope can be (T8). */
#include "ref/bound/estimate.h"

#include "ref/function/enclose.h"
#include "ref/support/ball.h"
#include <float.h>

enum {
    PRECISION = 256
};

/* The envelope is a hypothesis, so these need only be wide enough for a careful construction:
 * half an ulp and a little more; a convolution in double-double; and samples that are corrected to
 * first order for the rounding of their nodes. */
static const double RELATIVE = 0x1.004p-53, CONVOLUTION_ERROR = 0x1p-86, NODE_ERROR = 0x1p-104;

typedef struct {
    double mass;        /* of the activation */
    double offset;      /* max(|x_0|, |x_N|), in cells */
    double coefficient; /* bounds |u_m| */
} scales;

static qinet_status choose_envelope(qinet_bound_envelope *envelope, const qinet_estimate *estimate,
                                    const qinet_constants *c, const qinet_function *function,
                                    scales s, qinet_error *error) {
    double samples =
        CONVOLUTION_ERROR * estimate->sample + NODE_ERROR * s.offset * s.offset * estimate->curve;
    double to_weight = pow(c->lambda, 1.0 - c->order) / s.mass;
    *envelope = (qinet_bound_envelope){
        .relative = RELATIVE,
        .weight_floor = samples * c->named.coefficient_sum * to_weight + DBL_TRUE_MIN};
    double span = (double)(c->scheme->cells + 2 * c->scheme->halo + 1);
    double h = qinet_ball_upper(c->spacing), anchor = qinet_scheme_anchor(c->scheme);
    bool defined = true;
    arb_t x, value;
    arb_init(x);
    arb_init(value);
    arb_set_d(x, anchor);
    for (unsigned k = 0; k < c->order; k++) {
        qinet_function_value(value, function, k, x, PRECISION);
        arb_abs(value, value);
        defined = defined && arb_is_finite(value);
        /* The constant and the linear weight undo the neurons' sum at the anchor. */
        unsigned integrals = c->order - k;
        double neurons = s.coefficient * pow(span, integrals) / (s.mass * integrals * pow(h, k));
        envelope->anchor[k] = RELATIVE * (qinet_ball_upper(value) + neurons) + DBL_TRUE_MIN;
    }
    arb_clear(x);
    arb_clear(value);
    if (!defined)
        return QINET_FAIL(error, QINET_ERROR_DOMAIN, "the target is undefined at x = %g", anchor);
    return QINET_OK;
}

static double rounding_term(const qinet_bound_envelope *envelope, const qinet_constants *c,
                            scales s) {
    unsigned r = c->order;
    double e = envelope->relative, shift = PRODUCT(c->lambda, s.offset);
    double farthest = PRODUCT(c->lambda, (double)(c->scheme->cells + c->scheme->halo));
    if (PRODUCT(e, SUM(2 * farthest, shift)) > QINET_MAX_DISPLACEMENT)
        return INFINITY;

    double floor =
        quotient(PRODUCT(envelope->weight_floor, s.mass, power(c->lambda, r)), c->lambda_below);
    double change = SUM(PRODUCT(e, s.coefficient), floor);
    if (r == 2)
        change = SUM(change, PRODUCT(e, SUM(s.coefficient, change)));
    double stored = SUM(s.coefficient, change);
    double weights = PRODUCT(qinet_constants_integral(c, 0), c->named.kernel_sum, change);

    /* A bump's displacement acts through K', which is at most 2 (1 + |z|) K. */
    const double *moments = c->moments + (r == 0);
    double displaced = PRODUCT(2 * e, stored, SUM(PRODUCT(shift, moments[0]), 2 * moments[1]));
    if (r > 0)
        displaced = PRODUCT(quotient(displaced, c->lambda_below), power(c->arm, r - 1));

    double arm = PRODUCT(c->arm, qinet_ball_upper(c->spacing));
    return SUM(weights, displaced, envelope->anchor[0], PRODUCT(envelope->anchor[1], arm));
}

qinet_status qinet_bound_rounding(qinet_bound *bound, const qinet_estimate *estimate,
                                  const qinet_constants *constants, const qinet_function *function,
                                  qinet_error *error) {
    qinet_interval interval = constants->scheme->interval;
    arb_t mass;
    arb_init(mass);
    qinet_exact_mass(mass, constants->scheme->activation, PRECISION);
    scales s = {.mass = qinet_ball_upper(mass),
                .offset = quotient(fmax(fabs(interval.lower), fabs(interval.upper)),
                                   qinet_ball_lower(constants->spacing)),
                .coefficient = estimate->coefficient};
    arb_clear(mass);
    QINET_TRY(choose_envelope(&bound->envelope, estimate, constants, function, s, error));
    bound->rounding = rounding_term(&bound->envelope, constants, s);
    bound->stored_total = SUM(bound->network.total, bound->rounding);
    return QINET_OK;
}
