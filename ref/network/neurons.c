#include "ref/network/neurons.h"

#include "ref/network/activation.h"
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
    GUARD_BITS = 40,        /* for the growth of radii in a recurrence on balls */
    NEURONS_PER_BEAT = 1024 /* unless they take balls */
};

typedef struct {
    double w, b, v;
    slong bits; /* its factor v w^derivative is below 2^bits tolerances */
} neuron;

/* The work on one cell. */
typedef struct {
    qinet_branch *branch;
    const qinet_subject *subject;
    const qinet_activation_facts *facts;
    double centre, radius;    /* the cell's, to nearest and rounded up */
    slong tolerance_exponent; /* what each neuron may leave out, */
    size_t tolerances;        /* and how many do */
    arf_t intercept, slope;   /* the exact sum of the asymptotes, as a function of x */
    arb_t z, extent;          /* the argument of the neuron in hand is z + extent s */
} absorption;

/* sum += a b, exactly. */
static void add_product(arf_t sum, double a, double b) {
    if (b == 0)
        return;
    arf_t x, y;
    arf_init(x);
    arf_init(y);
    arf_set_d(x, a);
    arf_set_d(y, b);
    arf_addmul(sum, x, y, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_clear(x);
    arf_clear(y);
}

/* Sets z and the extent, exactly. */
static void set_argument(absorption *work, neuron n) {
    const qinet_cell *cell = &work->branch->cell;
    arf_ptr z = arb_midref(work->z), extent = arb_midref(work->extent);
    arf_set_d(z, n.b);
    arf_set_d(extent, n.w);
    arf_addmul(z, extent, cell->centre, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul(extent, extent, cell->radius, ARF_PREC_EXACT, ARF_RND_DOWN);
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
static bool stays_huge(absorption *work) {
    arb_mul_2exp_si(work->extent, work->extent, 1);
    return arf_cmpabs(arb_midref(work->extent), arb_midref(work->z)) <= 0;
}

static void add_asymptote(absorption *work, neuron n, bool right) {
    unsigned derivative = work->subject->derivative;
    if (derivative == 0)
        add_product(work->intercept, n.v, right ? work->facts->right : work->facts->left);
    if (!right || !work->facts->is_ramp || derivative > 1)
        return;
    add_product(derivative ? work->intercept : work->slope, n.v, n.w);
    if (derivative == 0)
        add_product(work->intercept, n.v, n.b);
}

/* The quick way, which errs by up to half a tolerance. False if it does not serve. */
static bool add_in_fixed_point(absorption *work, neuron n, slong length) {
    slong derivative = work->subject->derivative;
    if (length + derivative > QINET_FIXED_LENGTH)
        return false;
    qinet_argument z = {qinet_fixed_from_arf(arb_midref(work->z), -QINET_ARGUMENT_BITS),
                        qinet_fixed_from_arf(arb_midref(work->extent), -QINET_ARGUMENT_BITS)};
    qinet_series series;
    if (!work->facts->fixed_series(&series, z, length + derivative))
        return false;
    for (slong i = 0; i < derivative; i++) {
        qinet_series_differentiate(&series);
        /* From s to x. The radius is a power of two. */
        series.exponent -= arf_abs_bound_lt_2exp_si(work->branch->cell.radius) - 1;
    }
    return qinet_sum_add_series(&work->branch->sum, &series, n.v, work->tolerance_exponent - 1);
}

static void add_in_balls(absorption *work, neuron n, slong length) {
    slong derivative = work->subject->derivative, full = length + derivative;
    slong precision = FLINT_MAX(n.bits, 0) + GUARD_BITS;
    arb_ptr series = _arb_vec_init(full);
    arb_t factor, w;
    arb_init(factor);
    arb_init(w);
    arb_set_d(factor, n.v);
    arb_set_d(w, n.w);
    work->facts->series(series, work->z, full, precision);
    for (slong i = 0; i < derivative; i++) {
        _arb_poly_derivative(series, series, full - i, precision);
        arb_mul(factor, factor, w, ARF_PREC_EXACT);
    }
    for (slong k = 0; k < length; k++) {
        arb_mul(series + k, series + k, factor, precision);
        arb_mul(factor, factor, work->extent, precision);
    }
    qinet_sum_add_balls(&work->branch->sum, series, length);
    arb_clear(factor);
    arb_clear(w);
    _arb_vec_clear(series, full);
}

typedef enum {
    ADDED,
    ADDED_SLOWLY,
    PENDING
} outcome;

static outcome absorb_one(absorption *work, neuron n) {
    const qinet_activation_facts *facts = work->facts;
    unsigned derivative = work->subject->derivative;
    if (n.v == 0 || (n.w == 0 && derivative > 0))
        return ADDED;
    n.bits = ilogb(n.v) + 1 - work->tolerance_exponent;
    if (derivative)
        n.bits += (slong)derivative * (ilogb(n.w) + 1);
    bool varies = n.w != 0 && work->radius != 0;
    double z = argument(work, n);
    double extent = varies ? fabs(n.w) * work->radius * (1 + ROUNDING) + DBL_MIN : 0; /* upward */
    if (fabs(z) - extent >= qinet_activation_reach(facts, n.bits) ||
        (fabs(z) == DBL_MAX && stays_huge(work))) {
        add_asymptote(work, n, z > 0);
        work->tolerances++;
        return ADDED;
    }
    if (extent > facts->max_extent)
        return PENDING;
    double radius = qinet_activation_radius(facts, fabs(z));
    if (extent > QINET_MAX_RATIO * radius)
        return PENDING;

    /* The truncation gets the other half of the tolerance. */
    slong length = qinet_activation_terms(facts, derivative, radius, extent, n.bits + 1);
    work->tolerances += varies;
    set_argument(work, n);
    if (varies && arf_cmpabs_ui(arb_midref(work->z), QINET_MAX_CENTRE) < 0 &&
        add_in_fixed_point(work, n, length))
        return ADDED;
    add_in_balls(work, n, length);
    return ADDED_SLOWLY;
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
    arf_init(work->intercept);
    arf_init(work->slope);
    arb_init(work->z);
    arb_init(work->extent);
}

/* Adds the asymptotes, and what the neurons have left out. */
static void finish(absorption *work) {
    qinet_branch *branch = work->branch;
    arb_ptr line = _arb_vec_init(2);
    arf_set(arb_midref(line), work->intercept);
    arf_addmul(arb_midref(line), work->slope, branch->cell.centre, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul(arb_midref(line + 1), work->slope, branch->cell.radius, ARF_PREC_EXACT, ARF_RND_DOWN);
    mag_set_ui_2exp_si(arb_radref(line), work->tolerances, work->tolerance_exponent);
    qinet_sum_add_balls(&branch->sum, line, 2);
    qinet_sum_settle(&branch->sum);
    _arb_vec_clear(line, 2);

    arf_clear(work->intercept);
    arf_clear(work->slope);
    arb_clear(work->z);
    arb_clear(work->extent);
}

bool qinet_neurons_absorb(qinet_branch *branch, uint32_t *indices, const qinet_subject *subject,
                          qinet_pulse *pulse) {
    const qinet_parameters *p = subject->network;
    absorption work;
    begin(&work, branch, subject);
    size_t remaining = 0;
    bool going = true;
    for (size_t i = 0; going && i < branch->pending; i++) {
        uint32_t j = indices[i];
        neuron n = {.w = p->slopes[j], .b = p->biases[j], .v = p->weights[j]};
        outcome result = absorb_one(&work, n);
        if (result == PENDING) {
            indices[i] = indices[remaining];
            indices[remaining++] = j;
        }
        if (result == ADDED_SLOWLY || i % NEURONS_PER_BEAT == 0)
            going = qinet_pulse_beat(pulse);
    }
    branch->pending = remaining;
    finish(&work);
    return going;
}
