/* Recognising a sum of exponentials in an expression, and finding a majorant of it (T10). */
#include "ref/bound/modes.h"

#include "ref/bound/upward.h"
#include "ref/function/tree.h"
#include "ref/support/ball.h"
#include <stdlib.h>

enum {
    PRECISION = 192
};

/* Two growths within this share of each other are alike. */
static const double ALIKE = 0x1p-20;

typedef struct {
    qinet_interval interval;
    double middle, arm;
    bool out_of_memory;
} reader;

static qinet_modes *modes_new(reader *r) {
    qinet_modes *s = malloc(sizeof *s);
    if (s)
        s->count = 0;
    else
        r->out_of_memory = true;
    return s;
}

void qinet_modes_free(qinet_modes *modes) {
    for (size_t i = 0; modes && i < modes->count; i++)
        arb_clear(modes->modes[i].frequency);
    free(modes);
}

/* False if there is no room, or a number is not finite. The frequency may have either sign.
 * Any two modes of one degree may be merged; those that are alike lose little by it. */
static bool add_mode(qinet_modes *s, arb_t frequency, double growth, unsigned degree, double mass) {
    if (!arb_is_finite(frequency) || !isfinite(growth) || !isfinite(mass) ||
        degree > QINET_MAX_MODES)
        return false;
    arb_abs(frequency, frequency);
    qinet_mode *mode = s->modes;
    for (; mode < s->modes + s->count; mode++)
        if (mode->degree == degree && fabs(mode->growth - growth) <= ALIKE * growth &&
            arb_overlaps(mode->frequency, frequency)) {
            arb_union(mode->frequency, mode->frequency, frequency, PRECISION);
            mode->growth = fmax(mode->growth, growth);
            mode->mass = SUM(mode->mass, mass);
            return true;
        }
    if (s->count == QINET_MAX_MODES)
        return false;
    s->count++;
    *mode = (qinet_mode){.growth = growth, .mass = mass, .degree = degree};
    arb_init(mode->frequency);
    arb_set(mode->frequency, frequency);
    return true;
}

/* The same at the frequency zero. A mass of zero adds nothing. */
static bool add_steady(qinet_modes *s, double growth, unsigned degree, double mass) {
    arb_t zero;
    arb_init(zero);
    bool fits = mass == 0 || add_mode(s, zero, growth, degree, mass);
    arb_clear(zero);
    return fits;
}

/* Whether the node is line[0] + line[1] x, with real constants. */
static bool read_line(arb_ptr line, const qinet_node *node) {
    if (node->constant) {
        qinet_constant_enclose(line, node, PRECISION);
        arb_zero(line + 1);
        return arb_is_finite(line);
    }
    const qinet_node *left = node->left, *right = node->right;
    if (node->kind == QINET_NODE_MULTIPLY && left->constant) {
        left = node->right;
        right = node->left;
    }
    bool affine = false;
    arb_ptr other = _arb_vec_init(2);
    switch (node->kind) {
    case QINET_NODE_X:
        arb_zero(line);
        arb_one(line + 1);
        affine = true;
        break;
    case QINET_NODE_NEGATE:
        affine = read_line(line, left);
        _arb_vec_neg(line, line, 2);
        break;
    case QINET_NODE_ADD:
    case QINET_NODE_SUBTRACT:
        affine = read_line(line, left) && read_line(other, right);
        (node->kind == QINET_NODE_ADD ? _arb_vec_add : _arb_vec_sub)(line, line, other, 2,
                                                                     PRECISION);
        break;
    case QINET_NODE_MULTIPLY:
    case QINET_NODE_DIVIDE:
        affine = right->constant && read_line(line, left) && read_line(other, right);
        if (node->kind == QINET_NODE_DIVIDE)
            arb_inv(other, other, PRECISION);
        _arb_vec_scalar_mul(line, line, 2, other, PRECISION);
        break;
    default:
        break;
    }
    _arb_vec_clear(other, 2);
    return affine && arb_is_finite(line);
}

static double size_of(const arb_t ball) {
    return fmax(qinet_ball_upper(ball), -qinet_ball_lower(ball));
}

/* The greatest value of exp(sign line) on the interval, which it takes at an end. */
static double peak(const reader *r, arb_srcptr line, int sign) {
    const double ends[] = {r->interval.lower, r->interval.upper};
    double exponent = -INFINITY;
    arb_t value;
    arb_init(value);
    for (int i = 0; i < 2; i++) {
        arb_set_d(value, ends[i]);
        arb_mul(value, value, line + 1, PRECISION);
        arb_add(value, value, line, PRECISION);
        exponent = fmax(exponent, sign > 0 ? qinet_ball_upper(value) : -qinet_ball_lower(value));
    }
    arb_clear(value);
    return qinet_exp_upper(exponent);
}

static bool add_call(qinet_modes *sum, const reader *r, const qinet_node *node, double scale) {
    bool circular = qinet_node_calls(node, "sin") || qinet_node_calls(node, "cos");
    bool hyperbolic = qinet_node_calls(node, "sinh") || qinet_node_calls(node, "cosh");
    arb_ptr line = _arb_vec_init(2);
    bool read =
        (circular || hyperbolic || qinet_node_calls(node, "exp")) && read_line(line, node->left);
    if (read && circular) {
        read = add_mode(sum, line + 1, 0, 0, scale);
    } else if (read) {
        double growth = size_of(line + 1), mass = peak(r, line, 1);
        if (hyperbolic)
            mass = PRODUCT(SUM(mass, peak(r, line, -1)), 0.5);
        read = add_steady(sum, growth, 0, PRODUCT(scale, mass));
    }
    _arb_vec_clear(line, 2);
    return read;
}

/* A bound on the size of a constant node, or of its reciprocal. */
static double constant_size(const qinet_node *node, bool reciprocal) {
    arb_t value;
    arb_init(value);
    qinet_constant_enclose(value, node, PRECISION);
    if (reciprocal)
        arb_inv(value, value, PRECISION);
    double size = size_of(value);
    arb_clear(value);
    return size;
}

/* Adds scale times a product: each pair of modes gives a sum and a difference. */
static bool add_product(qinet_modes *sum, const qinet_modes *first, const qinet_modes *second,
                        double scale) {
    bool fits = true;
    arb_t frequency;
    arb_init(frequency);
    for (const qinet_mode *a = first->modes; a < first->modes + first->count && fits; a++)
        for (const qinet_mode *b = second->modes; b < second->modes + second->count && fits; b++) {
            double mass = PRODUCT(a->mass, b->mass, scale, 0.5), growth = SUM(a->growth, b->growth);
            arb_add(frequency, a->frequency, b->frequency, PRECISION);
            fits = add_mode(sum, frequency, growth, a->degree + b->degree, mass);
            arb_sub(frequency, a->frequency, b->frequency, PRECISION);
            fits = fits && add_mode(sum, frequency, growth, a->degree + b->degree, mass);
        }
    arb_clear(frequency);
    return fits;
}

static bool add_node(qinet_modes *sum, reader *r, const qinet_node *node, double scale);

/* Adds scale * first * factor^count, for a count of at least 1. A `first` of NULL stands for 1. */
static bool add_factors(qinet_modes *sum, reader *r, const qinet_node *first,
                        const qinet_node *factor, ulong count, double scale) {
    qinet_modes *product = modes_new(r), *base = modes_new(r);
    bool read = product && base && add_node(base, r, factor, 1) &&
                (first ? add_node(product, r, first, 1) : add_steady(product, 0, 0, 1));
    for (; read && count > 1; count--) {
        qinet_modes *next = modes_new(r);
        read = next && add_product(next, product, base, 1);
        qinet_modes_free(product);
        product = next;
    }
    read = read && add_product(sum, product, base, scale);
    qinet_modes_free(product);
    qinet_modes_free(base);
    return read;
}

/* The node's value if it is a whole number from 1 to QINET_MAX_MODES, or else 0. */
static ulong small_exponent(const qinet_node *node) {
    bool small = node->kind == QINET_NODE_NUMBER && fmpz_is_one(fmpq_denref(node->number)) &&
                 fmpq_sgn(node->number) > 0 &&
                 fmpz_cmp_ui(fmpq_numref(node->number), QINET_MAX_MODES) <= 0;
    return small ? fmpz_get_ui(fmpq_numref(node->number)) : 0;
}

/* Adds scale times the node. False, with the sum spoilt, if it has some other form. */
static bool add_node(qinet_modes *sum, reader *r, const qinet_node *node, double scale) {
    const qinet_node *left = node->left, *right = node->right;
    if (node->constant)
        return add_steady(sum, 0, 0, PRODUCT(scale, constant_size(node, false)));
    switch (node->kind) {
    case QINET_NODE_X:
        return add_steady(sum, 0, 0, PRODUCT(scale, fabs(r->middle))) &&
               add_steady(sum, 0, 1, PRODUCT(scale, r->arm));
    case QINET_NODE_CALL:
        return add_call(sum, r, node, scale);
    case QINET_NODE_NEGATE:
        return add_node(sum, r, left, scale);
    case QINET_NODE_ADD:
    case QINET_NODE_SUBTRACT:
        return add_node(sum, r, left, scale) && add_node(sum, r, right, scale);
    case QINET_NODE_MULTIPLY:
        return add_factors(sum, r, left, right, 1, scale);
    case QINET_NODE_DIVIDE: {
        double factor = right->constant ? constant_size(right, true) : INFINITY;
        return isfinite(factor) && add_node(sum, r, left, PRODUCT(scale, factor));
    }
    case QINET_NODE_POWER:
        return small_exponent(right) &&
               add_factors(sum, r, NULL, left, small_exponent(right), scale);
    default:
        return false;
    }
}

qinet_status qinet_modes_read(qinet_modes **modes, const qinet_function *function,
                              qinet_interval interval, qinet_error *error) {
    reader r = {.interval = interval, .middle = interval.lower / 2 + interval.upper / 2};
    r.arm = rounded_up(fmax(interval.upper - r.middle, r.middle - interval.lower));
    *modes = modes_new(&r);
    if (*modes && add_node(*modes, &r, qinet_function_tree(function), 1)) {
        (*modes)->arm = r.arm;
        return QINET_OK;
    }
    qinet_modes_free(*modes);
    *modes = NULL;
    return r.out_of_memory ? QINET_OUT_OF_MEMORY(error) : QINET_OK;
}
