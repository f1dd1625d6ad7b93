#include "ref/certify/peak.h"

#include <math.h>

enum {
    BITS = 128 /* of a bound, before it is rounded to a double */
};

void qinet_peak_init(qinet_peak *peak, const qinet_pass *pass, qinet_distance *distance) {
    *peak = (qinet_peak){.pass = pass, .distance = distance};
    arf_init(peak->at_doubles);
    arf_init(peak->anywhere);
    arf_set_d(peak->at_doubles, distance->worst.distance);
    arf_set_d(peak->anywhere, distance->worst.distance);
}

void qinet_peak_clear(qinet_peak *peak) {
    qinet_stack_clear(&peak->stack);
    arf_clear(peak->at_doubles);
    arf_clear(peak->anywhere);
}

static void add_witness(qinet_witnesses *witnesses, qinet_witness witness) {
    size_t i = witnesses->count;
    if (i < QINET_MAX_WITNESSES)
        witnesses->count++;
    for (; i > 0 && witnesses->points[i - 1].distance < witness.distance; i--)
        if (i < QINET_MAX_WITNESSES)
            witnesses->points[i] = witnesses->points[i - 1];
    if (i < QINET_MAX_WITNESSES)
        witnesses->points[i] = witness;
}

static void raise_lower(qinet_distance *distance, qinet_witness witness) {
    if (witness.distance > distance->worst.distance)
        distance->worst = witness;
    distance->reached = fmax(distance->reached, witness.distance);
}

void qinet_distance_merge(qinet_distance *distance, const qinet_distance *other) {
    raise_lower(distance, other->worst);
    distance->reached = fmax(distance->reached, other->reached);
    distance->upper = fmax(distance->upper, other->upper);
    distance->table = fmax(distance->table, other->table);
    distance->exhausted |= other->exhausted;
    for (size_t i = 0; i < other->witnesses.count; i++)
        add_witness(&distance->witnesses, other->witnesses.points[i]);
}

/* Scratch for the search of one branch. */
typedef struct {
    qinet_peak *peak;
    qinet_witness worst;
    arf_t level; /* stands in for peak->at_doubles: lower, until a notable peak has been found */
    arf_t bound, t;
    arb_t s, value;
} search;

/* Looks at the point search->s. Returns a lower bound on the magnitude there, and leaves an upper
 * bound in search->t. */
static double look(search *work, const qinet_sum *sum) {
    qinet_sum_value(work->value, sum, work->s);
    arb_get_abs_lbound_arf(work->t, work->value, BITS);
    double lower = arf_get_d(work->t, ARF_RND_DOWN);
    arb_get_abs_ubound_arf(work->t, work->value, BITS);
    arf_max(work->peak->anywhere, work->peak->anywhere, work->t);
    work->peak->distance->reached = fmax(work->peak->distance->reached, lower);
    return lower;
}

/* Looks at the double nearest to the centre, or at the centre if that double is outside the cell.
 * Returns whether it is inside. */
static bool look_near_centre(search *work, const qinet_branch *branch) {
    double x = arf_get_d(branch->cell.centre, ARF_RND_NEAR);
    arf_set_d(work->t, x);
    arf_sub(work->t, work->t, branch->cell.centre, ARF_PREC_EXACT, ARF_RND_DOWN);
    bool inside = arf_cmpabs(work->t, branch->cell.radius) <= 0;
    arb_zero(work->s);
    if (inside && !arf_is_zero(work->t)) {
        arb_set_arf(work->s, work->t);
        arb_div_arf(work->s, work->s, branch->cell.radius, BITS);
    }
    double lower = look(work, &branch->sum);
    if (inside) {
        arf_max(work->level, work->level, work->t);
        if (lower > work->worst.distance)
            work->worst = (qinet_witness){x, lower};
    }
    return inside;
}

/* Whether the bound is within the gap of the level. This steers the search and proves nothing. */
static bool is_near(search *work, const arf_t level) {
    arf_mul_2exp_si(work->t, level, -work->peak->pass->gap_bits);
    arf_add(work->t, work->t, level, BITS, ARF_RND_UP);
    return arf_cmp(work->bound, work->t) <= 0;
}

/* Whether halving the branch would gain nothing. Leaves its bound in search->bound. */
static bool is_done(search *work, const qinet_branch *branch) {
    qinet_sum_bound(work->bound, &branch->sum);
    if (is_near(work, work->level))
        return true;
    bool has_double = look_near_centre(work, branch);
    return qinet_sum_is_constant(&branch->sum) ||
           arf_cmp_d(work->bound, work->peak->pass->negligible) <= 0 ||
           is_near(work, has_double ? work->level : work->peak->anywhere);
}

bool qinet_peak_search(qinet_peak *peak) {
    qinet_distance *distance = peak->distance;
    search work = {.peak = peak};
    arf_init(work.level);
    arf_init(work.bound);
    arf_init(work.t);
    arb_init(work.s);
    arb_init(work.value);
    arf_set_d(work.level, peak->pass->notable);
    arf_min(work.level, work.level, peak->at_doubles);

    bool going = true;
    while (going && peak->stack.count > 0) {
        const qinet_branch *branch = qinet_stack_top(&peak->stack);
        if (is_done(&work, branch)) {
            distance->upper = fmax(distance->upper, arf_get_d(work.bound, ARF_RND_CEIL));
            peak->stack.count--;
        } else {
            going = qinet_stack_split(&peak->stack, qinet_sum_uphill(&branch->sum));
        }
    }
    arf_max(peak->at_doubles, peak->at_doubles, work.level);
    raise_lower(distance, work.worst);
    if (work.worst.distance > peak->pass->notable)
        add_witness(&distance->witnesses, work.worst);

    arf_clear(work.level);
    arf_clear(work.bound);
    arf_clear(work.t);
    arb_clear(work.s);
    arb_clear(work.value);
    return going;
}
