/* Bracketing and zooming with cubic interpolation: Nocedal and Wright, Numerical Optimization,
 * section 3.5. No test is absolute, so the search works alike at a loss of 1 and of 1e-30. */
#include "src/train/line_search.h"

#include <cblas.h>

enum {
    MAX_TRIALS = 30
};
static const double sufficient_decrease = 1e-4, sufficient_flattening = 0.9;
static const double growth = 4;         /* of the length, until the minimum is bracketed */
static const double margin = 0.1;       /* that a trial keeps from the ends of the bracket */
static const double useful_gain = 0.95; /* of the loss, from one failure to the next */

typedef struct {
    double length, value, slope;
} trial;

void qinet_line_search_allocate(qinet_line_search *line, qinet_arena *arena, size_t size) {
    line->direction = qinet_arena_take(arena, size, 1);
    line->step = qinet_arena_take(arena, size, 1);
    line->change = qinet_arena_take(arena, size, 1);
}

/* While the search runs, `step` and `change` hold the point and the gradient that it left. */
static trial try_length(const qinet_line_search *line, qinet_loss *loss, double length) {
    for (size_t k = 0; k < loss->size; k++)
        loss->point[k] = line->step[k] + length * line->direction[k];
    qinet_loss_evaluate(loss);
    return (trial){length, loss->value,
                   cblas_ddot(loss->size, line->direction, 1, loss->gradient, 1)};
}

/* The minimum of the cubic through two trials, kept inside them. NaN gives a point near `low`. */
static double interpolate(trial low, trial high) {
    double span = high.length - low.length;
    double d1 = low.slope + high.slope - 3 * (high.value - low.value) / span;
    double d2 = copysign(sqrt(d1 * d1 - low.slope * high.slope), span);
    double fraction = 1 - (high.slope + d2 - d1) / (high.slope - low.slope + 2 * d2);
    return low.length + span * fmin(fmax(fraction, margin), 1 - margin);
}

/* Leaves the loss at the length that it returns, or returns 0. */
static double find_length(const qinet_line_search *line, qinet_loss *loss, trial origin) {
    trial low = origin, high = {.length = INFINITY};
    double length = 1;
    for (int n = 0; n < MAX_TRIALS; n++) {
        trial t = try_length(line, loss, length);
        bool lower = t.value <= origin.value + sufficient_decrease * length * origin.slope &&
                     t.value < low.value;
        if (!lower) {
            high = t;
        } else if (fabs(t.slope) <= -sufficient_flattening * origin.slope) {
            return length;
        } else {
            if ((t.slope > 0) == (high.length > low.length))
                high = low;
            low = t;
        }
        length = isinf(high.length) ? growth * length : interpolate(low, high);
    }
    return 0;
}

bool qinet_line_search_run(qinet_line_search *line, qinet_loss *loss) {
    size_t size = loss->size;
    cblas_dcopy(size, loss->point, 1, line->step, 1);
    cblas_dcopy(size, loss->gradient, 1, line->change, 1);
    line->slope = cblas_ddot(size, line->direction, 1, loss->gradient, 1);
    trial origin = {0, loss->value, line->slope};

    line->length = origin.slope < 0 ? find_length(line, loss, origin) : 0;
    if (line->length == 0) {
        cblas_dcopy(size, line->step, 1, loss->point, 1);
        cblas_dcopy(size, line->change, 1, loss->gradient, 1);
        loss->value = origin.value;
        line->exhausted = line->failed_at > 0 && loss->value > useful_gain * line->failed_at;
        line->failed_at = loss->value;
        return false;
    }
    for (size_t k = 0; k < size; k++) {
        line->step[k] = line->length * line->direction[k];
        line->change[k] = loss->gradient[k] - line->change[k];
    }
    return true;
}
