#include "ref/network/neurons.h"

#include "ref/network/activation.h"
#include "ref/network/tanh.h"
#include <float.h>
#include <math.h>

/* Covers the roundings in a few operations on doubles, relatively. */
#define ROUNDING 0x1p-49
/* Covers their underflow, even when it is multiplied by the largest slope. */
#define UNDERFLOW 0x1p-40
/* A z that doubles give less accurately than this is computed exactly. */
#define COARSE 0x1p-10

enum {
    /* A neuron's share of the accuracy is one over the number that are pending. On the way down
     * to a leaf these shares add up to at most a harmonic number, which is about 2^SHARE_BITS. */
    SHARE_BITS = 4,
    GUARD_BITS = 40 /* for the growth of radii in a recurrence on balls */
};

typedef struct {
    double w, b, v;
} neuron;

/* The work on one cell. */
typedef struct {
    qinet_branch *branch;
    const qinet_subject *subject;
    const qinet_activation_facts *facts;
    double centre, radius;    /* the cell's, to nearest and rounded up */
    slong tolerance_exponent; /* what each neuron may leave out */
    mag_t tolerance;          /* the same as a number */
    size_t saturated;
    arf_t intercept, slope;  /* the exact sum of the asymptotes, as a function of x */
    arb_t z, extent, factor; /* the neuron in hand is factor act^(derivative)(z + extent s) */
} absorption;

/* sum += a b c, exactly. c is zero or a power of two, of either sign. */
static void add_product(arf_t sum, double a, double b, double c) {
    if (c == 0)
        return;
    arf_t x, y;
    arf_init(x);
    arf_init(y);
    arf_set_d(x, c < 0 ? -a : a);
    arf_mul_2exp_si(x, x, ilogb(c));
    arf_set_d(y, b);
    arf_addmul(sum, x, y, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_clear(x);
    arf_clear(y);
}

/* Sets z, the argument at the centre of the cell, exactly. */
static void set_argument(absorption *work, neuron n) {
    arb_set_d(work->z, n.b);
    arb_set_d(work->extent, n.w);
    arb_addmul_arf(work->z, work->extent, work->branch->cell.centre, ARF_PREC_EXACT);
}

/* The argument at the centre of the cell, rounded towards zero. */
static double argument(absorption *work, neuron n) {
    double product = n.w * work->centre, z = product + n.b;
    double error = ROUNDING * (fabs(product) + fabs(n.b)) + UNDERFLOW;
    if (error <= COARSE)
        return fabs(z) > error ? z - copysign(error, z) : 0;
    set_argument(work, n);
    return arf_get_d(arb_midref(work->z), ARF_RND_DOWN);
}

/* For a z that `argument` found to overflow: whether it stays above half of that on the cell. */
static bool stays_huge(absorption *work, neuron n) {
    arf_ptr extent = arb_midref(work->extent);
    arf_set_d(extent, n.w);
    arf_mul(extent, extent, work->branch->cell.radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul_2exp_si(extent, extent, 1);
    return arf_cmpabs(extent, arb_midref(work->z)) <= 0;
}

/* The |z| past which the neuron is saturated. Its factor v w^derivative is below 2^bits. */
static double reach(const absorption *work, neuron n) {
    slong bits = ilogb(n.v) + 1;
    if (work->subject->derivative)
        bits += (slong)work->subject->derivative * (ilogb(n.w) + 1);
    return qinet_activation_reach(work->facts, bits - work->tolerance_exponent);
}

/* Adds the neuron's asymptote on the left for side = -1, on the right for 1, or their mean for 0.
 */
static void add_asymptote(absorption *work, neuron n, int side) {
    const qinet_activation_facts *facts = work->facts;
    unsigned derivative = work->subject->derivative;
    double share = 0.5 * (1 + side); /* of the right one */
    double ramp = facts->is_ramp ? share : 0;
    if (derivative == 0) {
        add_product(work->intercept, n.v, 1, (1 - share) * facts->left + share * facts->right);
        add_product(work->intercept, n.v, n.b, ramp);
        add_product(work->slope, n.v, n.w, ramp);
    } else if (derivative == 1) {
        add_product(work->intercept, n.v, n.w, ramp);
    }
}

static void multiply_by_power_of_two(arb_t product, const arb_t x, double power) {
    arb_mul_2exp_si(product, x, ilogb(power));
}

/* The quick way, for an activation that is tanh in disguise. False if it does not serve. */
static bool add_in_fixed_point(absorption *work, neuron n, slong length) {
    qinet_tanh_form form = work->facts->tanh;
    unsigned derivative = work->subject->derivative;
    if (form.gain == 0)
        return false;
    arb_t z, extent, factor;
    arb_init(z);
    arb_init(extent);
    arb_init(factor);
    multiply_by_power_of_two(z, work->z, form.stretch);
    multiply_by_power_of_two(extent, work->extent, form.stretch);
    multiply_by_power_of_two(factor, work->factor, form.gain);
    for (unsigned i = 0; i < derivative; i++)
        multiply_by_power_of_two(factor, factor, form.stretch);
    bool added = qinet_sum_add_tanh(&work->branch->sum, factor, form.order + derivative,
                                    work->facts->is_ramp, z, extent, length, work->tolerance);
    if (added)
        add_asymptote(work, n, 0);
    arb_clear(z);
    arb_clear(extent);
    arb_clear(factor);
    return added;
}

static void add_in_balls(absorption *work, slong length) {
    slong derivative = work->subject->derivative, full = length + derivative;
    slong bits = arf_abs_bound_lt_2exp_si(arb_midref(work->factor)) - MAG_EXP(work->tolerance);
    slong precision = FLINT_MAX(bits, 0) + GUARD_BITS;
    arb_ptr series = _arb_vec_init(full);
    work->facts->series(series, work->z, full, precision);
    for (slong i = 0; i < derivative; i++)
        _arb_poly_derivative(series, series, full - i, precision);
    for (slong k = 0; k < length; k++) {
        arb_mul(series + k, series + k, work->factor, precision);
        arb_mul(work->factor, work->factor, work->extent, precision);
    }
    qinet_sum_add_balls(&work->branch->sum, series, length);
    _arb_vec_clear(series, full);
}

/* `radius` is the R of Lemma 1. */
static void add_series(absorption *work, neuron n, double radius) {
    unsigned derivative = work->subject->derivative;
    set_argument(work, n);
    arb_set_d(work->factor, n.v);
    arb_set_d(work->extent, n.w);
    for (unsigned i = 0; i < derivative; i++)
        arb_mul(work->factor, work->factor, work->extent, ARF_PREC_EXACT);
    arb_mul_arf(work->extent, work->extent, work->branch->cell.radius, ARF_PREC_EXACT);

    mag_t factor, extent, tolerance, remainder;
    mag_init(factor);
    mag_init(extent);
    mag_init(tolerance);
    mag_init(remainder);
    arb_get_mag(factor, work->factor);
    arb_get_mag(extent, work->extent);
    mag_div(tolerance, work->tolerance, factor);
    slong length =
        qinet_activation_truncate(remainder, work->facts, derivative, radius, extent, tolerance);
    mag_addmul(work->branch->sum.remainder, remainder, factor);
    mag_clear(factor);
    mag_clear(extent);
    mag_clear(tolerance);
    mag_clear(remainder);

    if (!add_in_fixed_point(work, n, length))
        add_in_balls(work, length);
}

typedef enum {
    SKIPPED,
    EXPANDED,
    PENDING
} outcome;

static outcome absorb_one(absorption *work, neuron n) {
    if (n.v == 0 || (n.w == 0 && work->subject->derivative > 0))
        return SKIPPED;
    double z = argument(work, n);
    double extent = n.w == 0 ? 0 : fabs(n.w) * work->radius * (1 + ROUNDING); /* rounded up */
    if (fabs(z) - extent >= reach(work, n) || (fabs(z) == DBL_MAX && stays_huge(work, n))) {
        add_asymptote(work, n, z > 0 ? 1 : -1);
        work->saturated++;
        return SKIPPED;
    }
    if (extent > QINET_MAX_EXTENT * work->facts->radius)
        return PENDING;
    double radius = qinet_activation_radius(work->facts, fabs(z));
    if (extent > QINET_MAX_RATIO * radius)
        return PENDING;
    add_series(work, n, radius);
    return EXPANDED;
}

static void begin(absorption *work, qinet_branch *branch, const qinet_subject *subject) {
    *work =
        (absorption){.branch = branch,
                     .subject = subject,
                     .facts = qinet_activation_facts_of(subject->network->activation),
                     .centre = arf_get_d(branch->cell.centre, ARF_RND_NEAR),
                     .radius = arf_get_d(branch->cell.radius, ARF_RND_UP),
                     .tolerance_exponent = subject->accuracy_exponent -
                                           (slong)FLINT_BIT_COUNT(branch->pending) - SHARE_BITS};
    mag_init(work->tolerance);
    mag_set_ui_2exp_si(work->tolerance, 1, work->tolerance_exponent);
    arf_init(work->intercept);
    arf_init(work->slope);
    arb_init(work->z);
    arb_init(work->extent);
    arb_init(work->factor);
}

/* Adds the asymptotes and their tails. */
static void finish(absorption *work) {
    qinet_branch *branch = work->branch;
    arb_ptr line = _arb_vec_init(2);
    arf_set(arb_midref(line), work->intercept);
    arf_addmul(arb_midref(line), work->slope, branch->cell.centre, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul(arb_midref(line + 1), work->slope, branch->cell.radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    mag_set_ui_2exp_si(arb_radref(line), work->saturated, work->tolerance_exponent);
    qinet_sum_add_balls(&branch->sum, line, 2);
    qinet_sum_settle(&branch->sum);
    _arb_vec_clear(line, 2);

    mag_clear(work->tolerance);
    arf_clear(work->intercept);
    arf_clear(work->slope);
    arb_clear(work->z);
    arb_clear(work->extent);
    arb_clear(work->factor);
}

bool qinet_neurons_absorb(qinet_branch *branch, uint32_t *indices, const qinet_subject *subject,
                          qinet_pulse *pulse) {
    const qinet_parameters *p = subject->network;
    absorption work;
    begin(&work, branch, subject);
    size_t remaining = 0;
    bool going = qinet_pulse_beat(pulse);
    for (size_t i = 0; going && i < branch->pending; i++) {
        uint32_t j = indices[i];
        outcome result = absorb_one(&work, (neuron){p->slopes[j], p->biases[j], p->weights[j]});
        if (result == PENDING) {
            indices[i] = indices[remaining];
            indices[remaining++] = j;
        } else if (result == EXPANDED) {
            going = qinet_pulse_beat(pulse);
        }
    }
    branch->pending = remaining;
    finish(&work);
    return going;
}
