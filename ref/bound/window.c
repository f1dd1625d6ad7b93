/* A target that is analytic only near the interval (T7): a smooth window cuts out of it a function
 * whose spectrum decays, and the window is chosen to make the total small. */
#include "ref/bound/domain.h"

#include <stdlib.h>

enum {
    MAX_ROUNDS = 12,
    STEP_HALVINGS = 3
};

/* The free parameters. Any values give a true bound. */
enum {
    LINE,  /* the index of the line that closes the rectangle, at height rho */
    FLAT,  /* how far the plateau passes the interval, as a share of what is ample or has room */
    SLOPE, /* the logarithm of delta / rho */
    DEPTH, /* the logarithm of (delta^2 - rho^2) / s^2 */
    PARAMETERS
};

typedef struct {
    double of[PARAMETERS];
} choice;

static const choice FIRST_STEPS = {{[LINE] = 1, [FLAT] = 0.2, [SLOPE] = 0.4, [DEPTH] = 0.2}};
static const double FIRST_SLOPE = 6, FIRST_DEPTH = 36, FIRST_FLATS[] = {1, 0.7};

/* The window is near 1 for |u| <= plateau, is 1/2 at `edge`, and is cut off at `end`. */
typedef struct {
    size_t line;
    double rho, plateau, edge, end;
    double delta; /* at most edge - plateau - rho and end - edge */
    double s;     /* the width of its erf */
} window;

typedef struct {
    const qinet_domain *domain;
    qinet_bands bands;
    qinet_estimate *best; /* each figure is the least of any window so far */
    choice chosen[QINET_SUBJECTS];
} search;

/* The factors of e by which the window's leftovers should be small. */
static double first_depth(const qinet_domain *d) {
    return FIRST_DEPTH + log1p(d->constants->spread);
}

static bool place(window *w, const qinet_domain *d, choice c) {
    const qinet_scheme *scheme = d->constants->scheme;
    if (c.of[LINE] < 1 || c.of[LINE] >= (double)d->line_count || c.of[FLAT] < 0)
        return false;
    w->line = (size_t)c.of[LINE];
    w->rho = d->lines[w->line].height;
    double half = (double)scheme->cells / 2, reach = INFINITY;
    for (size_t i = 0; i <= w->line; i++)
        reach = fmin(reach, d->lines[i].reach);
    double room = reach - half - w->rho;
    double samples = (double)(scheme->halo + scheme->stencil);
    double ample = fmin(samples, (double)scheme->halo + first_depth(d) / d->constants->named.sigma);
    w->plateau = half + fmin(samples, c.of[FLAT] * fmax(0, fmin(room, ample)));
    double delta = fmin(exp(c.of[SLOPE]) * w->rho, (reach - w->plateau - w->rho) / 2);
    w->edge = w->plateau + w->rho + delta;
    w->end = fmin(reach, w->edge + delta);
    w->delta = rounded_down(fmin(rounded_down(w->edge - w->plateau) - w->rho, w->end - w->edge));
    w->s = sqrt((delta * delta - w->rho * w->rho) / exp(c.of[DEPTH]));
    return w->delta > w->rho && w->s > 0;
}

/* exp((y^2 - distance^2) / s^2), from a lower bound on the distance. */
static double skirt(const window *w, double y, double distance) {
    double across = rounded_down(distance / w->s);
    return qinet_exp_upper(rounded_up(power(quotient(y, w->s), 2) - rounded_down(across * across)));
}

/* The integral of |f W| along a line, within the rectangle. */
static double line_integral(const window *w, const qinet_profile *line) {
    double sum = 0, skirt_length = PRODUCT(w->s, rounded_up(sqrt(PI_ABOVE)));
    for (const qinet_piece *p = line->pieces; p < line->pieces + line->count; p++) {
        if (p->near >= w->end)
            continue;
        double inside = p->near < w->edge ? rounded_up(fmin(p->far, w->edge) - p->near) : 0;
        double distance = rounded_down(fmax(p->near - w->edge, w->edge - p->far));
        double length = fmin(rounded_up(p->far - p->near), skirt_length);
        sum = SUM(sum,
                  PRODUCT(p->size, SUM(inside, PRODUCT(length, skirt(w, line->height, distance)))));
    }
    return sum;
}

static double largest_within(const qinet_profile *line, double reach) {
    double largest = 0;
    for (const qinet_piece *p = line->pieces; p < line->pieces + line->count; p++)
        if (p->near < reach)
            largest = fmax(largest, p->size);
    return largest;
}

/* The sum, over the samples off the plateau, of (their size + extra) exp(-sigma d), where d is the
 * distance from any one point with |u| <= origin. */
static double off_plateau(const window *w, const qinet_profile *samples, double extra, double sigma,
                          double origin) {
    double sum = 0;
    for (const qinet_piece *p = samples->pieces; p < samples->pieces + samples->count; p++)
        if (p->far > w->plateau)
            sum = SUM(sum, PRODUCT(SUM(p->size, extra),
                                   decay(sigma, rounded_down(fmax(p->near, w->plateau) - origin))));
    return PRODUCT(2, decay_sum(sigma), sum);
}

/* Adds what the target less its windowed part g contributes; eta bounds that near the plateau. */
static void add_remainder(qinet_estimate *e, const qinet_domain *d, const window *w, double eta) {
    const qinet_constants *c = d->constants;
    double sigma = c->named.sigma, half = (double)c->scheme->cells / 2;
    double eta_r = PRODUCT(eta, c->order == 2 ? 2 : 1, power(quotient(1, w->rho), c->order));
    double far = PRODUCT(c->spread, off_plateau(w, &d->samples[0], e->size, sigma, half));
    double far_r = PRODUCT(c->spread, off_plateau(w, &d->samples[1], e->size_r, sigma, half));
    const double remainders[QINET_SUBJECTS] = {
        [QINET_OF_CUT_SAMPLES] = SUM(PRODUCT(SUM(1, c->cut_samples_norm), eta), far),
        [QINET_OF_CUT_KERNELS] = SUM(PRODUCT(SUM(1, c->cut_kernels_norm), eta), far),
        [QINET_OF_NETWORK] = PRODUCT(qinet_constants_integral(c, 0),
                                     SUM(PRODUCT(SUM(1, c->cut_kernels_norm), eta_r), far_r))};
    for (int i = 0; i < QINET_SUBJECTS; i++)
        e->terms[i].resolution = SUM(e->terms[i].resolution, remainders[i]);
    double last_kernel = half + (double)c->scheme->halo;
    e->coefficient =
        SUM(e->coefficient, PRODUCT(c->named.coefficient_sum, eta_r),
            quotient(off_plateau(w, &d->samples[1], e->size_r, sigma, last_kernel), c->named.d0));
}

static qinet_estimate estimate_with(const search *s, const window *w) {
    const qinet_domain *d = s->domain;
    double sides = qinet_domain_sides(d, w->end, w->rho), cutoff = skirt(w, w->rho, w->delta);
    double leftover = PRODUCT(sides, cutoff, w->rho); /* the integral of |f W| up one side */
    qinet_decay claims[QINET_MAX_CLAIMS];
    for (size_t i = 0; i <= w->line; i++)
        claims[i] =
            (qinet_decay){d->lines[i].height, SUM(line_integral(w, &d->lines[i]), 2 * leftover)};
    qinet_estimate e = {.rho = w->rho, .b_rho = claims[w->line].size};
    qinet_estimate_add_density(&e, d->constants, &s->bands, claims, w->line + 1);
    /* By the maximum principle, the rectangle's boundary bounds f within. */
    double largest = fmax(sides, largest_within(&d->lines[w->line], w->end));
    double eta =
        SUM(PRODUCT(largest, cutoff), quotient(leftover, rounded_down(PI_BELOW * w->delta)));
    add_remainder(&e, d, w, eta);
    qinet_estimate_total(&e);
    return e;
}

/* Keeps whatever figures this choice improves. */
static void try_choice(search *s, choice c) {
    window w;
    if (!place(&w, s->domain, c))
        return;
    qinet_estimate e = estimate_with(s, &w);
    for (int subject = 0; subject < QINET_SUBJECTS; subject++)
        if (qinet_estimate_improve(s->best, &e, subject))
            s->chosen[subject] = c;
}

/* A compass search, from the best choice for this subject so far. */
static qinet_status descend(search *s, int subject, qinet_error *error) {
    const double *total = &s->best->terms[subject].total;
    for (int round = 0, halvings = 0; round < MAX_ROUNDS && halvings < STEP_HALVINGS; round++) {
        double before = *total;
        for (int move = 0; move < 2 * PARAMETERS; move++) {
            int p = move / 2;
            choice c = s->chosen[subject];
            c.of[p] += (move % 2 ? -1 : 1) * ldexp(FIRST_STEPS.of[p], p == LINE ? 0 : -halvings);
            try_choice(s, c);
        }
        halvings += !(*total < 0.9 * before);
        QINET_TRY(qinet_control_report(s->domain->constants->normalizer.control,
                                       (qinet_progress){"choosing a window", NAN, 0, *total},
                                       error));
    }
    return QINET_OK;
}

/* The largest size on the real axis, faded beyond the last kernel as the coefficients fade. */
static double bearing_size(const qinet_domain *d, const qinet_profile *samples) {
    const qinet_constants *c = d->constants;
    double last_kernel = (double)c->scheme->cells / 2 + (double)c->scheme->halo, largest = 0;
    for (const qinet_piece *p = samples->pieces; p < samples->pieces + samples->count; p++)
        largest = fmax(largest, PRODUCT(p->size, decay(c->named.sigma, p->near - last_kernel)));
    return largest;
}

static qinet_status optimize(search *s, qinet_error *error) {
    const qinet_domain *d = s->domain;
    qinet_estimate *best = s->best;
    QINET_TRY(qinet_bands_make(&s->bands, d->constants, d->lines[0].reach, error));
    best->sample = bearing_size(d, &d->samples[1]);
    best->curve = bearing_size(d, &d->samples[2]);
    best->coefficient =
        PRODUCT(d->constants->named.coefficient_sum, largest_within(&d->samples[1], INFINITY));
    for (int i = 0; i < QINET_SUBJECTS; i++)
        best->terms[i] = (qinet_bound_terms){INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
    double depth = log(first_depth(d));
    for (size_t line = 1; line < d->line_count; line++)
        for (size_t i = 0; i < sizeof FIRST_FLATS / sizeof FIRST_FLATS[0]; i++)
            try_choice(s, (choice){{(double)line, FIRST_FLATS[i], log(FIRST_SLOPE), depth}});
    for (int subject = 0; subject < QINET_SUBJECTS; subject++)
        QINET_TRY(descend(s, subject, error));
    return QINET_OK;
}

qinet_status qinet_estimate_analytic(qinet_estimate *estimate, const qinet_constants *constants,
                                     const qinet_function *function, qinet_error *error) {
    qinet_domain domain;
    search s = {.domain = &domain, .best = estimate};
    qinet_status status = qinet_domain_init(&domain, constants, function, error);
    if (status == QINET_OK)
        status = optimize(&s, error);
    free(s.bands.bands);
    qinet_domain_clear(&domain);
    return status;
}
