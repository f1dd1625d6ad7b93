/* Where the knots of a map go: first by the spacing that each stretch needs, then by the errors of
 * a fit. */
#include "src/fit/map.h"

#include "src/activation/activation.h"
#include <stddef.h>
#include <stdlib.h>

/* The most by which the spacing grows from one cell to the next, as a logarithm. Faster growth
 * would not survive the smoothing of the map. */
#define MOST_GROWTH 0.3
#define SPARE_DIGITS 2.0
/* A Gaussian is tame in a sector of the plane that is half as wide as that of tanh. */
#define GROWTH_OF_GAUSSIANS 0.6
/* The logarithm of the error falls by about this much when that of the density rises by one. */
#define BALANCE_RATE 25.0
/* An error is believed only within these factors of the aim: beyond, it tells of other places. */
#define LEAST_RATIO 1e-3
#define GREATEST_RATIO 1e4

enum {
    STEPS_PER_KNOT = 4,
    BALANCE_REACH = 10 /* the knots on each side over which errors are averaged */
};

/* A bound on the spacing in a stretch, which rises away from one of its ends. */
typedef struct {
    double spacing, growth;
} line;

typedef struct {
    const qinet_stretch *stretches;
    size_t count;
    line (*lines)[2]; /* from the lower end and from the upper end */
    double bandwidth, growth_factor;
} profile;

/* With a growth s, the poles of tanh lie on rays at the angle atan(pi s / (2 lambda)), and the
 * error is exp(-2 pi angle / s). */
static double growth_for(const profile *p, double digits) {
    double growth = 1;
    for (int i = 0; i < 8; i++)
        growth = 2 * M_PI * atan(M_PI * growth / (2 * p->bandwidth)) / (digits + SPARE_DIGITS);
    return fmin(p->growth_factor * growth, MOST_GROWTH);
}

/* A line keeps to the digits of the largest feature that it has passed. */
static void draw_lines(const profile *p, int side) {
    double spacing = INFINITY, digits = 0;
    for (size_t step = 0; step < p->count; step++) {
        size_t i = side ? p->count - 1 - step : step;
        const qinet_stretch *s = &p->stretches[i];
        digits = fmax(digits, s->digits);
        p->lines[i][side] = (line){spacing, growth_for(p, digits)};
        spacing += p->lines[i][side].growth * qinet_dd_difference(s->upper, s->lower);
        if (s->spacing < spacing) {
            spacing = s->spacing;
            digits = s->digits;
        }
    }
}

/* Moves *i on to the stretch that holds x, or to the last one. */
static double spacing_at(const profile *p, size_t *i, qinet_dd x) {
    while (*i + 1 < p->count && qinet_dd_difference(x, p->stretches[*i].upper) > 0)
        ++*i;
    const qinet_stretch *s = &p->stretches[*i];
    const line *lines = p->lines[*i];
    double after = qinet_dd_difference(x, s->lower),
           before = fmax(qinet_dd_difference(s->upper, x), 0);
    return fmin(s->spacing, fmin(lines[0].spacing + lines[0].growth * after,
                                 lines[1].spacing + lines[1].growth * before));
}

/* Steps across the interval. Counts the knots, and stores them unless `knots` is NULL. */
static size_t march(qinet_dd *knots, const profile *p) {
    qinet_dd x = p->stretches[0].lower, end = p->stretches[p->count - 1].upper;
    for (size_t count = 1, stretch = 0;; count++) {
        if (knots)
            knots[count - 1] = x;
        if (qinet_dd_difference(x, end) >= 0)
            return count;
        for (int i = 0; i < STEPS_PER_KNOT; i++)
            x = qinet_dd_shifted(x, spacing_at(p, &stretch, x) / STEPS_PER_KNOT);
    }
}

qinet_status qinet_map_follow(qinet_map *map, const qinet_stretch *stretches, size_t count,
                              qinet_grid_kind kind, qinet_activation activation,
                              qinet_error *error) {
    *map = (qinet_map){.interval = {stretches[0].lower.high, stretches[count - 1].upper.high}};
    if (kind != QINET_GRID_GRADED) {
        for (size_t i = 0; i < count; i++)
            map->cells = fmax(map->cells,
                              (map->interval.upper - map->interval.lower) / stretches[i].spacing);
        return QINET_OK;
    }
    double digits = 0;
    for (size_t i = 0; i < count; i++)
        digits = fmax(digits, stretches[i].digits);
    profile p = {stretches, count, calloc(count + 1, sizeof *p.lines),
                 qinet_grid_bandwidth(QINET_TANH, exp(-digits - SPARE_DIGITS)),
                 qinet_activation_lookup(activation)->decay == 1 ? 1 : GROWTH_OF_GAUSSIANS};
    if (!p.lines)
        return QINET_OUT_OF_MEMORY(error);
    draw_lines(&p, 0);
    draw_lines(&p, 1);
    qinet_dd *knots = calloc(march(NULL, &p), sizeof *knots);
    if (knots)
        qinet_map_set_knots(map, knots, march(knots, &p));
    free(p.lines);
    return knots ? QINET_OK : QINET_OUT_OF_MEMORY(error);
}

/* The factor on the density of the knots after knot k that would bring its error to the aim. */
static double crowding_at(const double *errors, size_t count, size_t k, double aim) {
    double sum = 0, mass = 0;
    for (size_t j = k < BALANCE_REACH ? 0 : k - BALANCE_REACH; j <= k + BALANCE_REACH && j < count;
         j++) {
        double place = ((double)j - (double)k) / (BALANCE_REACH + 1);
        double weight = (1 - place * place) * (1 - place * place);
        sum += weight * fmin(fmax(errors[j] / aim, LEAST_RATIO), GREATEST_RATIO);
        mass += weight;
    }
    return pow(sum / mass, 1 / BALANCE_RATE);
}

qinet_status qinet_map_balance(qinet_map *map, const double *errors, double aim,
                               qinet_error *error) {
    double total = 0;
    for (size_t k = 0; k + 1 < map->count; k++)
        total += crowding_at(errors, map->count, k, aim);
    size_t count = (size_t)ceil(total) + 1;
    qinet_dd *knots = calloc(count, sizeof *knots);
    if (!knots)
        return QINET_OUT_OF_MEMORY(error);

    /* Between old knots k and k + 1 go `share` new ones, and `passed` have gone before. */
    double passed = 0, share = crowding_at(errors, map->count, 0, aim);
    for (size_t k = 0, j = 0; j + 1 < count; j++) {
        double level = total * (double)j / (double)(count - 1);
        while (k + 2 < map->count && passed + share < level) {
            passed += share;
            share = crowding_at(errors, map->count, ++k, aim);
        }
        double gap = qinet_dd_difference(map->knots[k + 1], map->knots[k]);
        knots[j] = qinet_dd_shifted(map->knots[k], (level - passed) / share * gap);
    }
    knots[count - 1] = map->knots[map->count - 1];
    qinet_map_set_knots(map, knots, count);
    return QINET_OK;
}
