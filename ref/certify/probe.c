#include "ref/certify/probe.h"

#include "ref/function/enclose.h"
#include "ref/network/expansion.h"
#include "ref/support/ball.h"
#include <float.h>
#include <math.h>

/* A z at which no activation or derivative is near zero. */
#define FLANK 0.3

enum {
    GUARD_BITS = 2 * DBL_MANT_DIG
};

typedef struct {
    const qinet_pass *pass;
    qinet_pulse pulse;
    mag_ptr size;
    qinet_witness *worst;
} probe;

/* Takes the error at x, if that lies in the interval. */
static void look(probe *p, const arf_t x) {
    const qinet_subject *subject = &p->pass->subject;
    if (arf_cmp_d(x, subject->network->interval.lower) < 0 ||
        arf_cmp_d(x, subject->network->interval.upper) > 0)
        return;
    arb_t point, f, net;
    mag_t size;
    arb_init(point);
    arb_init(f);
    arb_init(net);
    mag_init(size);
    if (qinet_subject_value(net, subject, x, &p->pulse)) {
        arb_set_arf(point, x);
        qinet_function_value(f, p->pass->function, subject->derivative, point, p->pass->precision);
        arb_sub(f, f, net, GUARD_BITS);
        arb_abs(f, f);
        qinet_witness found = {arf_get_d(x, ARF_RND_NEAR), qinet_ball_lower(f)};
        if (found.distance > p->worst->distance && arf_cmp_d(x, found.at) == 0)
            *p->worst = found;
        if (found.distance > 0) {
            arb_get_mag_lower(size, f);
            mag_max(p->size, p->size, size);
        }
    }
    arb_clear(point);
    arb_clear(f);
    arb_clear(net);
    mag_clear(size);
}

/* A point on the flank of the strongest neuron within the interval, which may be too sharp for the
 * other points to notice, or even to hold a double. False if there is none. */
static bool strongest_flank(arf_t x, const qinet_subject *subject) {
    const qinet_parameters *network = subject->network;
    double greatest = -INFINITY, w = 0, b = 0;
    for (size_t j = 0; j < network->width; j++) {
        double slope = network->slopes[j], centre = -network->biases[j] / slope;
        double strength = logb(network->weights[j]) + subject->derivative * logb(slope);
        if (strength > greatest && network->interval.lower <= centre &&
            centre < network->interval.upper) {
            greatest = strength;
            w = slope;
            b = network->biases[j];
        }
    }
    if (w == 0)
        return false;
    arf_t term;
    arf_init(term);
    arf_set_d(x, copysign(FLANK, w));
    arf_set_d(term, b);
    arf_sub(x, x, term, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_set_d(term, w);
    arf_div(x, x, term, arf_bits(x) + GUARD_BITS, ARF_RND_NEAR);
    arf_clear(term);
    return true;
}

qinet_status qinet_probe_error(mag_t size, qinet_witness *worst, const qinet_pass *pass,
                               const qinet_control *control, qinet_error *error) {
    /* The inner places are unlikely to be nodes of a grid, where the error may vanish. */
    static const double places[] = {0, 0.381966, 0.723607, 1};
    qinet_interval interval = pass->subject.network->interval;
    probe p = {.pass = pass, .size = size, .worst = worst};
    qinet_pulse_init(&p.pulse, control, pass->subject.network->width, error);
    mag_zero(size);
    *worst = (qinet_witness){interval.lower, 0};
    arf_t x;
    arf_init(x);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        arf_set_d(x, (1 - places[i]) * interval.lower + places[i] * interval.upper);
        look(&p, x);
    }
    if (strongest_flank(x, &pass->subject))
        look(&p, x);
    arf_clear(x);
    return qinet_pulse_status(&p.pulse);
}
