#include "ref/bound/domain.h"

#include "ref/function/enclose.h"
#include "ref/support/ball.h"

enum {
    PRECISION = 128,
    MAX_BOXES = 1 << 15, /* on one side of one line or band */
    REFINEMENTS = 4      /* halvings of a box that only tighten its bound */
};

/* In cells. */
static const double NARROWEST_ON_A_LINE = 0x1p-24, FIRST_HEIGHT = 1, LEAST_HEIGHT = 0x1p-10;
/* The domain is sought up to the interval's length, or this height if that is more, and out to
 * this many heights beyond the samples. */
static const double AMPLE_HEIGHT = 48, AMPLE_REACH = 16;
/* A line that keeps less than this share of the last one's room has passed a singularity, whose
 * height is then approached to within this share. */
static const double ROOM_KEPT = 0.75, HEIGHT_RESOLUTION = 0x1p-6;

/* near <= |u| <= far, low <= y <= high. */
typedef struct {
    double near, far, low, high;
} box;

typedef struct {
    const qinet_domain *domain;
    int side; /* the sign of u */
    unsigned derivative;
    int refinements;
    double narrowest;       /* a box this small on which f is not enclosed stops the sweep */
    qinet_profile *profile; /* receives the pieces, unless it is NULL */
    double largest;
    size_t boxes;
} sweep;

/* Bounds a derivative on the box. If that succeeds, f is analytic there. */
static bool enclose_directly(double *size, const sweep *s, box b, unsigned derivative) {
    const qinet_constants *c = s->domain->constants;
    acb_t z;
    acb_init(z);
    qinet_ball_between(acb_realref(z), b.near, b.far);
    arb_mul_si(acb_realref(z), acb_realref(z), s->side, PRECISION);
    qinet_exact_point(acb_realref(z), c->scheme, acb_realref(z), PRECISION);
    qinet_ball_between(acb_imagref(z), b.low, b.high);
    arb_mul(acb_imagref(z), acb_imagref(z), c->spacing, PRECISION);
    acb_ptr series = _acb_vec_init(derivative + 1), last = series + derivative;
    qinet_function_complex_series(series, s->domain->function, z, derivative + 1, PRECISION);
    bool analytic = acb_is_finite(series) && acb_is_finite(last);
    for (unsigned k = 1; k <= derivative; k++) {
        acb_mul_arb(last, last, c->spacing, PRECISION);
        acb_mul_ui(last, last, k, PRECISION);
    }
    mag_t modulus;
    mag_init(modulus);
    acb_get_mag(modulus, last);
    *size = analytic ? qinet_mag_upper(modulus) : INFINITY;
    mag_clear(modulus);
    _acb_vec_clear(series, derivative + 1);
    acb_clear(z);
    return analytic;
}

/* The same for the sweep's derivative, which is wanted on the real axis only. Cauchy's estimate
 * is the better one near a removable singularity, where the derivative's formula cancels. */
static bool enclose(double *size, const sweep *s, box b) {
    bool analytic = enclose_directly(size, s, b, s->derivative);
    double radius = b.far - b.near, around;
    box wider = {-rounded_up(radius - b.near), rounded_up(b.far + radius), -radius, radius};
    if (s->derivative == 0 || radius == 0 || !enclose_directly(&around, s, wider, 0))
        return analytic;
    for (unsigned k = 1; k <= s->derivative; k++)
        around = quotient(PRODUCT(around, k), radius);
    *size = fmin(*size, around);
    return true;
}

static bool is_tight(const sweep *s, box b, double size) {
    double u = (b.near + b.far) / 2, y = (b.low + b.high) / 2, central;
    return enclose(&central, s, (box){u, u, y, y}) && size <= 2 * central;
}

static void record(sweep *s, box b, double size) {
    qinet_profile *p = s->profile;
    s->largest = fmax(s->largest, size);
    if (!p)
        return;
    p->pieces =
        flint_realloc(p->pieces, (p->count + 1) * sizeof *p->pieces); /* MAX_BOXES caps it */
    p->pieces[p->count++] = (qinet_piece){b.near, b.far, size};
}

/* Whether f is proved analytic on the whole box. If not, it is so for |u| below *reached. */
static bool cover(double *reached, sweep *s, box b, int refinements) {
    double size, width = b.far - b.near, height = b.high - b.low;
    bool analytic = ++s->boxes <= MAX_BOXES && enclose(&size, s, b);
    if (analytic && (refinements == 0 || is_tight(s, b, size))) {
        record(s, b, size);
        return true;
    }
    if (s->boxes > MAX_BOXES || (!analytic && fmax(width, height) <= s->narrowest)) {
        *reached = b.near;
        return false;
    }
    refinements -= analytic;
    box first = b, second = b;
    if (width >= height) {
        first.far = second.near = b.near + width / 2;
        return cover(reached, s, first, refinements) && cover(reached, s, second, refinements);
    }
    first.high = second.low = b.low + height / 2;
    bool whole = cover(reached, s, first, refinements);
    if (!whole && *reached == b.near)
        return false;
    second.far = whole ? b.far : *reached;
    return cover(reached, s, second, refinements) && whole;
}

/* Goes outward from the middle, in steps that grow, and returns how far f is analytic. */
static double sweep_side(sweep *s, int side, double reach, double low, double high) {
    double half = (double)s->domain->constants->scheme->cells / 2, near = 0, reached = reach;
    s->side = side;
    s->boxes = 0;
    while (near < reach) {
        double far = fmin(reach, near + fmax(2, fmax(half, near) / 8));
        if (!cover(&reached, s, (box){near, far, low, high}, s->refinements))
            break;
        near = far;
    }
    return reached;
}

static double band_reach(const qinet_domain *domain, double reach, double low, double high) {
    sweep s = {.domain = domain, .narrowest = (high - low) / 16};
    return sweep_side(&s, 1, sweep_side(&s, -1, reach, low, high), low, high);
}

static qinet_status refuse(const sweep *s, double reached, double sampled, qinet_error *error) {
    const qinet_scheme *scheme = s->domain->constants->scheme;
    double h = qinet_ball_upper(s->domain->constants->spacing),
           middle = qinet_scheme_anchor(scheme);
    double x = middle + s->side * reached * h;
    if (s->boxes > MAX_BOXES)
        return QINET_FAIL(error, QINET_ERROR_UNDECIDED,
                          "the target could not be proved analytic beyond x = %.6g within %d "
                          "boxes; its constants rho and B_rho can be assumed instead",
                          x, MAX_BOXES);
    if (reached <= (double)scheme->cells / 2)
        return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                          "the target is undefined or not analytic near x = %.6g, in the interval; "
                          "the theorem needs it analytic there",
                          x);
    return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                      "the target is undefined or not analytic near x = %.6g, on the halo: it is "
                      "sampled on [%.6g, %.6g], which more cells, or a smaller halo and stencil, "
                      "would shorten",
                      x, middle - sampled * h, middle + sampled * h);
}

/* Fills a profile out to its reach, which is cut short where f is not analytic, but not to less
 * than `needed`. */
static qinet_status trace(qinet_profile *profile, const qinet_domain *domain, unsigned derivative,
                          double needed, qinet_error *error) {
    sweep s = {.domain = domain,
               .derivative = derivative,
               .refinements = REFINEMENTS,
               .narrowest = NARROWEST_ON_A_LINE,
               .profile = profile};
    sweep stopped = s;
    for (int side = -1; side <= 1; side += 2) {
        double reached = sweep_side(&s, side, profile->reach, profile->height, profile->height);
        if (reached < profile->reach)
            stopped = s;
        profile->reach = reached;
    }
    if (profile->reach < needed)
        return refuse(&stopped, profile->reach, needed, error);
    return qinet_control_report(domain->constants->normalizer.control,
                                (qinet_progress){"bounding the target", NAN, 0, NAN}, error);
}

/* Adds lines at heights that grow geometrically, and that crowd below each singularity. */
static qinet_status climb(qinet_domain *d, double top, qinet_error *error) {
    double half = (double)d->constants->scheme->cells / 2, step = FIRST_HEIGHT;
    bool approaching = false;
    while (d->line_count < QINET_MAX_CLAIMS) {
        const qinet_profile *last = &d->lines[d->line_count - 1];
        double height = last->height + step;
        double reach = band_reach(d, last->reach, last->height, height);
        bool passed = reach - half < ROOM_KEPT * (last->reach - half);
        if (passed && step > fmax(LEAST_HEIGHT, HEIGHT_RESOLUTION * height)) {
            step /= 2;
            approaching = true;
            continue;
        }
        if (reach <= half + height)
            break;
        qinet_profile *line = &d->lines[d->line_count++];
        *line = (qinet_profile){.height = height, .reach = reach};
        QINET_TRY(trace(line, d, 0, 0, error));
        if (height >= top)
            break;
        approaching = approaching && !passed && step > HEIGHT_RESOLUTION * height;
        step = approaching ? step / 2 : height / 2;
    }
    return QINET_OK;
}

qinet_status qinet_domain_init(qinet_domain *domain, const qinet_constants *constants,
                               const qinet_function *function, qinet_error *error) {
    *domain = (qinet_domain){.constants = constants, .function = function, .line_count = 1};
    const qinet_scheme *scheme = constants->scheme;
    double sampled = (double)scheme->cells / 2 + (double)(scheme->halo + scheme->stencil);
    const unsigned orders[] = {0, constants->order, constants->order + 2};
    for (int i = 0; i < 3; i++) {
        domain->samples[i].reach = sampled;
        QINET_TRY(trace(&domain->samples[i], domain, orders[i], sampled, error));
    }
    double top = fmax(AMPLE_HEIGHT, (double)scheme->cells);
    domain->lines[0].reach = sampled + AMPLE_REACH * top;
    QINET_TRY(trace(&domain->lines[0], domain, 0, 0, error));
    QINET_TRY(climb(domain, top, error));
    if (domain->line_count == 1)
        return QINET_FAIL(error, QINET_ERROR_DOMAIN,
                          "the target could not be proved analytic even %.2g cells off the "
                          "interval: it needs far more cells",
                          LEAST_HEIGHT);
    return QINET_OK;
}

void qinet_domain_clear(qinet_domain *domain) {
    for (int i = 0; i < 3; i++)
        flint_free(domain->samples[i].pieces);
    for (size_t i = 0; i < domain->line_count; i++)
        flint_free(domain->lines[i].pieces);
}

double qinet_domain_sides(const qinet_domain *domain, double reach, double height) {
    sweep s = {.domain = domain, .narrowest = height / 256};
    double reached;
    for (s.side = -1; s.side <= 1; s.side += 2)
        if (!cover(&reached, &s, (box){reach, reach, 0, height}, 1))
            return INFINITY;
    return s.largest;
}
