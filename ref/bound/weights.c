/* The exact outer weights of a scheme's network, and the proof that a stored one is near them. */
#include "ref/bound/constants.h"

#include "ref/function/enclose.h"
#include "ref/network/activation.h"
#include "ref/support/ball.h"

enum {
    COEFFICIENT_BITS = 128, /* for errors far below any weight's floor */
    PRECISION = 192,
    WEIGHTS_PER_REPORT = 256
};

typedef struct {
    const qinet_scheme *scheme;
    const qinet_function *function;
    const qinet_control *control;
    unsigned order;
    slong count;     /* of the kernels */
    slong length;    /* of the stencil, from -K_c to K_c */
    arb_ptr stencil; /* b_j lambda / (mass gamma^r) */
    arb_t gamma;
} convolution;

/* Receives the exact weight of the neuron with this index, counted from 0. */
typedef qinet_status (*weight_visitor)(const convolution *c, slong index, const arb_t weight,
                                       void *context, qinet_error *error);

/* The node of the kernel with this index, which may be out of range for a sample. */
static void node(arb_t x, const qinet_scheme *scheme, slong index) {
    arb_set_d(x, (double)index - (double)scheme->halo - (double)scheme->cells / 2);
    qinet_exact_point(x, scheme, x, PRECISION);
}

static qinet_status fill_stencil(convolution *c, const qinet_normalizer *n, qinet_error *error) {
    slong middle = (slong)c->scheme->stencil;
    qinet_coefficients b;
    qinet_coefficients_init(&b, qinet_useful_stencil(n, c->scheme->stencil));
    qinet_status status = qinet_coefficients_compute(&b, n, COEFFICIENT_BITS, error);
    arb_t scale, mass;
    arb_init(scale);
    arb_init(mass);
    qinet_exact_spacing(c->gamma, c->scheme, PRECISION);
    arb_div(c->gamma, n->lambda, c->gamma, PRECISION);
    qinet_exact_mass(mass, c->scheme->activation, PRECISION);
    arb_pow_ui(scale, c->gamma, c->order, PRECISION);
    arb_mul(scale, scale, mass, PRECISION);
    arb_div(scale, n->lambda, scale, PRECISION);
    for (slong i = 0; i < c->length; i++) {
        size_t j = FLINT_ABS(i - middle);
        if (j <= b.stencil)
            arb_set(c->stencil + i, b.values + j);
        else
            arb_add_error(c->stencil + i, b.tail);
        arb_mul(c->stencil + i, c->stencil + i, scale, PRECISION);
    }
    arb_clear(scale);
    arb_clear(mass);
    qinet_coefficients_clear(&b);
    return status;
}

static qinet_status sample(arb_t value, const convolution *c, slong index, qinet_error *error) {
    arb_t x;
    arb_init(x);
    node(x, c->scheme, index);
    qinet_function_value(value, c->function, c->order, x, PRECISION);
    double place = qinet_ball_nearest(x);
    arb_clear(x);
    if (!arb_is_finite(value))
        return QINET_FAIL(error, QINET_ERROR_DOMAIN, "the target is undefined at the node x = %g",
                          place);
    return QINET_OK;
}

/* `window` holds the samples that the stencil covers; sample i is at i mod its length. */
static qinet_status convolve(const convolution *c, arb_ptr window, arb_t weight,
                             weight_visitor visit, void *context, qinet_error *error) {
    for (slong i = 0; i < c->count + c->length - 1; i++) {
        QINET_TRY(sample(window + i % c->length, c, i - (slong)c->scheme->stencil, error));
        slong index = i - (c->length - 1);
        if (index < 0)
            continue;
        slong oldest = index % c->length, unwrapped = c->length - oldest;
        arb_dot(weight, NULL, 0, window + oldest, 1, c->stencil, 1, unwrapped, PRECISION);
        arb_dot(weight, weight, 0, window, 1, c->stencil + unwrapped, 1, oldest, PRECISION);
        QINET_TRY(visit(c, index, weight, context, error));
        if (index % WEIGHTS_PER_REPORT == 0) {
            qinet_progress progress = {"enclosing the weights", (double)index / (double)c->count,
                                       (size_t)c->count, NAN};
            QINET_TRY(qinet_control_report(c->control, progress, error));
        }
    }
    return QINET_OK;
}

static qinet_status visit_weights(const qinet_function *function, const qinet_scheme *scheme,
                                  const qinet_control *control, weight_visitor visit, void *context,
                                  qinet_error *error) {
    convolution c = {.scheme = scheme,
                     .function = function,
                     .control = control,
                     .order = qinet_kernel_lookup(scheme->activation)->order,
                     .count = (slong)(scheme->cells + 2 * scheme->halo + 1),
                     .length = 2 * (slong)scheme->stencil + 1};
    c.stencil = _arb_vec_init(c.length);
    arb_ptr window = _arb_vec_init(c.length);
    arb_t scratch;
    arb_init(c.gamma);
    arb_init(scratch);
    arb_set_d(scratch, scheme->bandwidth);
    qinet_normalizer n;
    qinet_status status =
        qinet_normalizer_init(&n, scheme->activation, scratch, QINET_ROUGH_BITS, control, error);
    if (status == QINET_OK)
        status = fill_stencil(&c, &n, error);
    if (status == QINET_OK)
        status = convolve(&c, window, scratch, visit, context, error);
    qinet_normalizer_clear(&n);
    arb_clear(scratch);
    arb_clear(c.gamma);
    _arb_vec_clear(window, c.length);
    _arb_vec_clear(c.stencil, c.length);
    return status;
}

static qinet_status keep(const convolution *c, slong index, const arb_t weight, void *weights,
                         qinet_error *error) {
    (void)c;
    (void)error;
    arb_set((arb_ptr)weights + index, weight);
    return QINET_OK;
}

qinet_status qinet_bound_weights(arb_ptr weights, const qinet_function *function,
                                 const qinet_scheme *scheme, const qinet_control *control,
                                 qinet_error *error) {
    QINET_TRY(qinet_scheme_check(scheme, error));
    return visit_weights(function, scheme, control, keep, weights, error);
}

static void scale_by(arb_t ball, double factor) {
    arb_t exact;
    arb_init(exact);
    arb_set_d(exact, factor);
    arb_mul(ball, ball, exact, PRECISION);
    arb_clear(exact);
}

/* Whether it is proved that |stored - exact| <= relative |scale| + absolute. */
static bool within(double stored, const arb_t exact, double relative, const arb_t scale,
                   double absolute) {
    arb_t distance, allowed, term;
    arb_init(distance);
    arb_init(allowed);
    arb_init(term);
    arb_set_d(distance, stored);
    arb_sub(distance, distance, exact, PRECISION);
    arb_abs(distance, distance);
    arb_set_d(term, relative);
    arb_mul(term, term, scale, PRECISION);
    arb_abs(term, term);
    arb_set_d(allowed, absolute);
    arb_add(allowed, allowed, term, PRECISION);
    bool proved = arb_le(distance, allowed);
    arb_clear(distance);
    arb_clear(allowed);
    arb_clear(term);
    return proved;
}

typedef struct {
    const qinet_bound_envelope *envelope;
    const qinet_parameters *stored;
} comparison;

static qinet_status compare(const convolution *c, slong index, const arb_t weight, void *context,
                            qinet_error *error) {
    const comparison *with = context;
    const qinet_parameters *p = with->stored;
    double e = with->envelope->relative, sign = c->order == 2 && p->slopes[index] < 0 ? -1 : 1;
    arb_t bias, scale;
    arb_init(bias);
    arb_init(scale);
    node(bias, c->scheme, index);
    arb_set_d(scale, fmax(fabs(c->scheme->interval.lower), fabs(c->scheme->interval.upper)));
    if (arf_cmpabs(arb_midref(bias), arb_midref(scale)) > 0)
        arb_set(scale, bias);
    arb_mul(scale, scale, c->gamma, PRECISION);
    scale_by(bias, -p->slopes[index]);
    const char *fault = NULL;
    if (!within(sign * p->slopes[index], c->gamma, e, c->gamma, 0))
        fault = "slope";
    else if (!within(p->biases[index], bias, e, scale, 0))
        fault = "bias";
    else if (!within(p->weights[index], weight, e, weight, with->envelope->weight_floor))
        fault = "weight";
    arb_clear(bias);
    arb_clear(scale);
    if (fault)
        return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                          "the %s of neuron %ld is outside its envelope", fault, (long)index);
    return QINET_OK;
}

/* The value (k = 0) or the slope (k = 1) of the stored network at x. */
static void network_derivative(arb_t sum, const qinet_parameters *p, unsigned k, double x) {
    arb_ptr series = _arb_vec_init(2);
    arb_t z, number;
    arb_init(z);
    arb_init(number);
    arb_set_d(sum, k ? 0 : p->constant);
    for (size_t j = 0; j < p->width; j++) {
        arb_set_d(z, x);
        scale_by(z, p->slopes[j]);
        arb_set_d(number, p->biases[j]);
        arb_add(z, z, number, PRECISION);
        qinet_activation_series(series, p->activation, z, k + 1, PRECISION);
        arb_set_d(number, p->weights[j]);
        scale_by(number, k ? p->slopes[j] : 1);
        arb_addmul(sum, number, series + k, PRECISION);
    }
    arb_clear(z);
    arb_clear(number);
    _arb_vec_clear(series, 2);
}

static bool meets_at_anchor(const qinet_bound *bound, const qinet_function *function,
                            const qinet_parameters *p, unsigned k) {
    double anchor = qinet_scheme_anchor(&bound->scheme);
    arb_t miss, target;
    arb_init(miss);
    arb_init(target);
    arb_set_d(miss, anchor);
    qinet_function_value(target, function, k, miss, PRECISION);
    network_derivative(miss, p, k, anchor);
    arb_sub(miss, miss, target, PRECISION);
    bool meets = within(0, miss, 0, target, bound->envelope.anchor[k]);
    arb_clear(miss);
    arb_clear(target);
    return meets;
}

static bool has_shape(const qinet_parameters *p, const qinet_scheme *scheme, unsigned order) {
    size_t n = scheme->cells + 2 * scheme->halo + 1;
    if (p->activation != scheme->activation || p->width != n + (order == 2 ? 2 : 0) ||
        p->interval.lower < scheme->interval.lower || p->interval.upper > scheme->interval.upper)
        return false;
    if (order == 2)
        return p->slopes[n] == -p->slopes[n + 1] && p->biases[n] == -p->biases[n + 1] &&
               p->weights[n] == -p->weights[n + 1];
    return order == 1 || p->constant == 0;
}

qinet_status qinet_bound_check(const qinet_bound *bound, const qinet_function *function,
                               const qinet_network *network, const qinet_control *control,
                               qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(network);
    QINET_TRY(qinet_scheme_check(&bound->scheme, error));
    unsigned order = qinet_kernel_lookup(bound->scheme.activation)->order;
    if (!has_shape(p, &bound->scheme, order))
        return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                          "the network's activation, interval, width or polynomial part is not "
                          "the scheme's");
    QINET_TRY(visit_weights(function, &bound->scheme, control, compare,
                            &(comparison){&bound->envelope, p}, error));
    for (unsigned k = 0; k < order; k++)
        if (!meets_at_anchor(bound, function, p, k))
            return QINET_FAIL(error, QINET_ERROR_TOLERANCE,
                              "the network's %s at the anchor is outside its envelope",
                              k ? "slope" : "value");
    return QINET_OK;
}
