/* Section 5 of proofs/certificates.md derives this bound.
 *
 * It is summed in doubles, to nearest. Every quantity that is summed is positive, so INFLATION
 * covers the roundings, and TINY, once for each neuron, the underflows. */
#include "ref/certify/forward.h"

#include "ref/network/activation.h"
#include "ref/network/pulse.h"
#include "ref/support/ball.h"
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define INFLATION (1 + 0x1p-24)
#define HEADROOM 4 /* an argument this far below overflow is safe to work with */
#define TINY (8 * DBL_TRUE_MIN)
#define DEFAULT_ACTIVATION_ERROR 0x1p-50
/* Left of -this, a ramp's gate is computed as zero or next to it, and its error stops growing. */
#define CLOSED_GATE 40
/* Beside |w x| + |b|, at least the error of a computed z, twice: ours and the forward pass's. */
#define ARGUMENT_PADDING 0x1p-50
/* A neuron is bounded on a cell that spans at most this fraction of 1 + |z|. */
#define NARROW 0.25
/* A saturated activation, and its slope, are within this of their asymptotes. */
#define TAIL 0x1p-64

enum {
    SERIES_BITS = 24, /* the accuracy of the profile */
    PRECISION = 64,
    STEP_BITS = 3, /* the profile has 2^this segments for each doubling of 1 + |z| */
    SEGMENTS = 6 << STEP_BITS
};

/* On a stretch of z: bounds on act(z), less max(z, 0) for a ramp, and on |act'(z)|. */
typedef struct {
    double least, most, slope;
} envelope;

typedef struct {
    const qinet_parameters *network;
    const qinet_activation_facts *facts;
    double activation_error;
    double reach;
    envelope profile[2][SEGMENTS]; /* for z <= 0 and z >= 0, outward to the reach */
    size_t terms;                  /* with a weight that is not zero */
    uint32_t *indices;
    qinet_pulse pulse;
    double bound;
} sweep;

/* Bounds over a cell, for the neurons that have been counted. */
typedef struct {
    double error;              /* of the terms, before they are added */
    double positive, negative; /* the sums of the computed terms of each sign, in magnitude */
    double faint;              /* the same for the terms that are saturated at zero, */
    size_t faint_count;        /* and their number */
} tally;

static uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* The most that rounding changes a number of at most this size, underflow aside. */
static double half_ulp(double size) {
    uint64_t exponent = bits_of(size) & bits_of(INFINITY);
    memcpy(&size, &exponent, sizeof size);
    return size * (DBL_EPSILON / 2);
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

static double smaller(double a, double b) {
    return a < b ? a : b;
}

/* The segment that holds |z| = distance, or holds it but for the rounding of 1 + distance. */
static int segment_of(double distance) {
    return (int)((bits_of(1 + distance) - bits_of(1)) >> (DBL_MANT_DIG - 1 - STEP_BITS));
}

static double segment_start(int segment) {
    int steps = 1 << STEP_BITS;
    return ldexp(steps + segment % steps, segment / steps - STEP_BITS) - 1;
}

/* Encloses a derivative of the activation, less z if `line` is set, on centre + radius [-1, 1]. */
static void enclose_range(arb_t range, const qinet_activation_facts *facts, unsigned derivative,
                          bool line, double centre, double radius) {
    slong length = qinet_activation_terms(
        facts, derivative, qinet_activation_radius(facts, fabs(centre)), radius, SERIES_BITS);
    arb_ptr series = _arb_vec_init(length + derivative);
    arb_t z;
    arb_init(z);
    arb_set_d(z, centre);
    facts->series(series, z, length + derivative, PRECISION);
    if (line) {
        arb_sub(series, series, z, PRECISION);
        arb_sub_ui(series + 1, series + 1, 1, PRECISION);
    }
    if (derivative)
        _arb_poly_derivative(series, series, length + 1, PRECISION);
    arb_zero(z);
    mag_set_d(arb_radref(z), radius);
    _arb_poly_evaluate_horner(range, series, length, z, PRECISION);
    arb_add_error_2exp_si(range, -SERIES_BITS);
    arb_clear(z);
    _arb_vec_clear(series, length + derivative);
}

static void draw_profile(sweep *s) {
    arb_t range;
    arb_init(range);
    for (int i = 0; i <= segment_of(s->reach); i++) {
        /* The segments overlap, which covers the rounding in segment_of. */
        double start = segment_start(i), end = segment_start(i + 1);
        double radius = (end - start) / 2 * INFLATION;
        for (int right = 0; right < 2; right++) {
            double centre = (right ? 0.5 : -0.5) * (start + end);
            envelope *e = &s->profile[right][i];
            enclose_range(range, s->facts, 0, right && s->facts->is_ramp, centre, radius);
            e->least = qinet_ball_lower(range);
            e->most = qinet_ball_upper(range);
            enclose_range(range, s->facts, 1, false, centre, radius);
            e->slope = larger(qinet_ball_upper(range), -qinet_ball_lower(range));
        }
    }
    arb_clear(range);
}

static void join(envelope *e, envelope other) {
    e->least = smaller(e->least, other.least);
    e->most = larger(e->most, other.most);
    e->slope = larger(e->slope, other.slope);
}

/* Widens the envelope to hold near <= |z| <= far, on one side of zero. */
static void widen(envelope *e, const sweep *s, bool right, double near, double far) {
    if (far >= s->reach) {
        double level = right ? s->facts->right : s->facts->left;
        double margin = level == 0 ? TAIL : DBL_EPSILON; /* 1 + TAIL would round to 1 */
        join(e, (envelope){level - margin, level + margin, (right && s->facts->is_ramp) + TAIL});
    }
    if (near < s->reach)
        for (int i = segment_of(near), last = segment_of(smaller(far, s->reach)); i <= last; i++)
            join(e, s->profile[right][i]);
}

/* The error that an activation may have where low <= z <= high and |act(z)| <= size. */
static double own_error(const sweep *s, double low, double high, double size) {
    if (s->activation_error > 0)
        return s->activation_error * (s->facts->is_ramp ? larger(1, larger(-low, high)) : 1);
    if (s->facts->is_ramp)
        return DEFAULT_ACTIVATION_ERROR * larger(smaller(-low, CLOSED_GATE), high);
    return DEFAULT_ACTIVATION_ERROR * (s->facts->parity < 0 ? size : 1);
}

/* Counts a neuron whose exact and computed z both lie in [low, high], at most `shift` apart. */
static void count_neuron(tally *t, const sweep *s, double v, double low, double high,
                         double shift) {
    const qinet_activation_facts *facts = s->facts;
    envelope e = {INFINITY, -INFINITY, 0};
    if (low < 0)
        widen(&e, s, false, larger(-high, 0), -low);
    if (high >= 0)
        widen(&e, s, true, larger(low, 0), high);

    bool saturated = low >= s->reach || high <= -s->reach;
    double swing = saturated ? 2 * TAIL : e.most - e.least;
    double moved = smaller(e.slope * shift, swing + (facts->is_ramp && high > 0 ? shift : 0));

    double above = larger(e.most, 0) + (facts->is_ramp ? larger(high, 0) : 0);
    double below = larger(-e.least, 0);
    if (facts->is_ramp || facts->parity < 0) { /* |act(z)| <= |z|, and it has the sign of z */
        above = smaller(above, larger(high, 0));
        below = smaller(below, larger(-low, 0));
    }
    double own = own_error(s, low, high, larger(above, below)) + TINY;
    above = fabs(v) * (above + own) + TINY;
    below = fabs(v) * (below + own) + TINY;
    double size = larger(above, below);

    t->error += fabs(v) * (moved + own) + half_ulp(size * INFLATION) + TINY;
    t->positive += v > 0 ? above : below;
    t->negative += v > 0 ? below : above;
    if (saturated && (high < 0 ? facts->left == 0 : facts->right == 0 && !facts->is_ramp)) {
        t->faint += size;
        t->faint_count++;
    }
}

/* Counts the neuron if it is saturated or nearly constant on the cell. */
static bool try_neuron(tally *t, const sweep *s, uint32_t j, qinet_interval cell) {
    double w = s->network->slopes[j], b = s->network->biases[j];
    double first = w * cell.lower, last = w * cell.upper;
    double product = larger(fabs(first), fabs(last));
    double padding = ARGUMENT_PADDING * (product + fabs(b)) + TINY;
    double low = smaller(first, last) + b - padding, high = larger(first, last) + b + padding;
    double near = larger(larger(low, -high), 0);
    if (near < s->reach && fabs(last - first) > larger(NARROW * (1 + near), padding))
        return false;
    double shift = half_ulp(product) + half_ulp(larger(-low, high)) + TINY;
    count_neuron(t, s, s->network->weights[j], low, high, shift);
    return true;
}

/* The error on a cell where every neuron has been counted (Lemma 10). */
static double total_error(const sweep *s, const tally *t) {
    double step = half_ulp(larger(t->positive, t->negative) * INFLATION);
    double faint = smaller((double)t->faint_count * step, t->faint * INFLATION);
    double total = (t->error + (double)(s->terms - t->faint_count) * step + faint) * INFLATION;
    return isnan(total) ? INFINITY : total + (double)s->terms * TINY;
}

/* The first `pending` of the indices are still to be counted. On a cell of two adjacent doubles
 * none remains, so the depth is at most about 2100. */
static void bisect(sweep *s, qinet_interval cell, size_t pending, tally t) {
    size_t remaining = 0;
    for (size_t i = 0; i < pending; i++) {
        uint32_t j = s->indices[i];
        if (!try_neuron(&t, s, j, cell)) {
            s->indices[i] = s->indices[remaining];
            s->indices[remaining++] = j;
        }
    }
    if (remaining == 0) {
        s->bound = larger(s->bound, total_error(s, &t));
    } else if (qinet_pulse_beat(&s->pulse)) {
        double middle = cell.lower + (cell.upper - cell.lower) / 2;
        bisect(s, (qinet_interval){cell.lower, middle}, remaining, t);
        bisect(s, (qinet_interval){middle, cell.upper}, remaining, t);
    }
}

qinet_status qinet_forward_rounding(double *bound, const qinet_network *network,
                                    double activation_error, const qinet_control *control,
                                    qinet_error *error) {
    const qinet_parameters *p = qinet_network_parameters(network);
    sweep s = {p, qinet_activation_facts_of(p->activation), .activation_error = activation_error};
    s.indices = malloc(p->width * sizeof *s.indices);
    if (!s.indices)
        return QINET_OUT_OF_MEMORY(error);
    s.reach = qinet_activation_reach(s.facts, -ilogb(TAIL));
    draw_profile(&s);
    qinet_pulse_init(&s.pulse, control, p->width, error);

    /* A zero weight gives an exact zero, unless z overflows and the term is NaN. */
    double far = larger(fabs(p->interval.lower), fabs(p->interval.upper));
    for (uint32_t j = 0; j < p->width; j++) {
        if (!isfinite((fabs(p->slopes[j]) * far + fabs(p->biases[j])) * HEADROOM))
            s.bound = INFINITY;
        if (p->weights[j] != 0)
            s.indices[s.terms++] = j;
    }
    tally start = {.positive = larger(p->constant, 0), .negative = larger(-p->constant, 0)};
    if (isfinite(s.bound))
        bisect(&s, p->interval, s.terms, start);
    free(s.indices);
    *bound = s.bound;
    return qinet_pulse_status(&s.pulse);
}
