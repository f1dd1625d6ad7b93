/* The spacing of centres that the segments call for. */
#include "src/samples/candidate.h"

#include <stdlib.h>

/* The least spacing as a share of x, which doubles still resolve; and one whose slope is finite. */
static const double FINEST_SHARE = 0x1p-48, FINEST_SPACING = 0x1p-1000;

/* The terms that matter beside this error. Those of a rough segment mean nothing. */
static size_t terms_needed(const qinet_segment *segment, double aim) {
    size_t terms = segment->terms;
    while (segment->state != QINET_SEGMENT_ROUGH && terms > 1 &&
           fabs(segment->coefficients[terms - 1]) <= aim)
        terms--;
    return terms;
}

/* Chebyshev coefficients fall by a factor rho a term if the nearest singularity is a distance
 * R = length (rho - 1 / rho) / 4 away, and a grid of spacing h then errs by about exp(-pi R / h).
 */
static double spacing_of(const qinet_segment *segment, double length, double amplitude,
                         double aim) {
    size_t terms = terms_needed(segment, aim);
    if (terms == 1)
        return INFINITY;
    double misfit = fmax(qinet_segment_misfit(segment), aim);
    double radius = length / 2 * sinh(fmax(log(amplitude / misfit), 1) / (double)terms);
    /* Samples cannot support centres that are closer than they are. */
    return fmax(M_PI * radius / fmax(log(amplitude / aim), 1),
                length / (double)(segment->count - 1));
}

static qinet_stretch stretch_of(const qinet_segment *segment, const qinet_series *series,
                                double aim, double longest) {
    double lower = series->pairs[segment->first].key;
    double upper = series->pairs[segment->first + segment->count - 1].key;
    double spacing = spacing_of(segment, upper - lower, series->amplitude, aim);
    spacing = fmax(spacing, fmax(FINEST_SHARE * fmax(fabs(lower), fabs(upper)), FINEST_SPACING));
    return (qinet_stretch){
        {lower, 0}, {upper, 0}, fmin(spacing, longest), log(fmax(segment->swing / aim, 1))};
}

/* Between segments, and beyond the samples, nothing calls for any centre. */
static size_t list_stretches(qinet_stretch *stretches, const qinet_sample_problem *problem,
                             double aim) {
    qinet_dd reached = {problem->interval.lower, 0}, end = {problem->interval.upper, 0};
    double longest = (end.high - reached.high) / 2;
    size_t count = 0;
    for (size_t k = 0; k < problem->partition->count; k++) {
        qinet_stretch next =
            stretch_of(&problem->partition->segments[k], problem->series, aim, longest);
        if (reached.high < next.lower.high)
            stretches[count++] = (qinet_stretch){reached, next.lower, longest, 0};
        stretches[count++] = next;
        reached = next.upper;
    }
    if (reached.high < end.high)
        stretches[count++] = (qinet_stretch){reached, end, longest, 0};
    return count;
}

qinet_status qinet_sample_map(qinet_map *map, const qinet_sample_problem *problem,
                              qinet_grid_kind grid, double aim, qinet_error *error) {
    *map = (qinet_map){.interval = problem->interval};
    qinet_stretch *stretches = malloc((2 * problem->partition->count + 1) * sizeof *stretches);
    if (!stretches)
        return QINET_OUT_OF_MEMORY(error);
    size_t count = list_stretches(stretches, problem, aim * problem->series->amplitude);
    qinet_status status =
        qinet_map_follow(map, stretches, count, grid, problem->options->activation, error);
    free(stretches);
    return status;
}
