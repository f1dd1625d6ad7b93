/* The self-scaled Broyden family of updates to a dense inverse Hessian H. With u = H y,
 *
 *     H <- (H - u u^T / y.u + phi (y.u) v v^T) / tau + s s^T / y.s,    v = s / y.s - u / y.u.
 *
 * BFGS is tau = phi = 1. SSBroyden chooses both as in Urban, Stefanou and Pons, Journal of
 * Computational Physics 523 (2025). Only the lower triangle is stored, so H stays symmetric. */
#include "src/train/adam.h"
#include "src/train/line_search.h"

#include <cblas.h>
#include <lapacke.h>

/* The steps of Adam in the first of two stages; at most half of the iteration limit. */
enum {
    ADAM_STEPS = 2000
};

typedef struct {
    qinet_loss loss;
    qinet_line_search line;
    qinet_adam adam;
    double *inverse; /* H */
    double *u, *v;
    bool informed; /* false while H is yet to be set to the identity */
} broyden_state;

typedef struct {
    double tau, phi;
} member;

/* Chooses from h = y.Hy / y.s and b = s.H^-1 s / y.s, for n parameters. */
typedef member rule(double h, double b, double n);

static member bfgs_rule(double h, double b, double n) {
    (void)h, (void)b, (void)n;
    return (member){1, 1};
}

static member self_scaled_rule(double h, double b, double n) {
    /* By Cauchy and Schwarz a >= 0, and at a = 0 the vector v vanishes and phi does not matter. */
    double a = b * h - 1, rho_plus = fmin(1, 1 / b);
    if (a <= DBL_EPSILON)
        return (member){rho_plus, 1};
    /* This is h (1 - sqrt(a / (1 + a))), without its cancellation at large a. */
    double rho_minus = fmin(1, 1 / (b * (1 + sqrt(a / (1 + a)))));
    double theta = fmax((rho_minus - 1) / a, fmin(1 / rho_minus, (1 - b) / b));
    double sigma = 1 + a * theta, p = pow(fabs(sigma), 1 / (1 - n));
    double tau = theta <= 0 ? fmin(rho_plus * p, sigma) : rho_plus * fmin(p, 1 / theta);
    return (member){tau, (1 - theta) / sigma};
}

static double allocate(void *state, qinet_arena *arena, const qinet_search *search) {
    broyden_state *s = state;
    double cost = qinet_loss_allocate(&s->loss, arena, search);
    size_t size = s->loss.size;
    qinet_line_search_allocate(&s->line, arena, size);
    qinet_adam_allocate(&s->adam, arena, size);
    s->inverse = qinet_arena_take(arena, size, size);
    s->u = qinet_arena_take(arena, size, 1);
    s->v = qinet_arena_take(arena, size, 1);
    return cost + 8.0 * size * size;
}

static void multiply(double *product, double factor, const broyden_state *state,
                     const double *vector) {
    size_t n = state->loss.size;
    cblas_dsymv(CblasColMajor, CblasLower, n, factor, state->inverse, n, vector, 1, 0, product, 1);
}

static void update(broyden_state *state, rule *choose) {
    size_t n = state->loss.size;
    const double *s = state->line.step, *y = state->line.change;
    double *u = state->u, *v = state->v;
    multiply(u, 1, state, y);
    double ys = cblas_ddot(n, y, 1, s, 1), yu = cblas_ddot(n, y, 1, u, 1);
    /* Since s = -length H g, the product s.H^-1 s needs no inverse. */
    double length = state->line.length, b = -length * length * state->line.slope / ys;
    /* Rounding can cost H its definiteness; the next line search then fails, and H starts anew. */
    if (!(ys > 0 && yu > 0))
        return;
    member m = choose(yu / ys, b, (double)n);

    for (size_t k = 0; k < n; k++)
        v[k] = s[k] / ys - u[k] / yu;
    /* One pass over H, where BLAS would take four. */
    double shrink = 1 / m.tau;
    for (size_t j = 0; j < n; j++) {
        double *column = state->inverse + j * n;
        double uj = u[j] / yu, vj = m.phi * yu * v[j], sj = s[j] / ys;
#pragma omp simd
        for (size_t i = j; i < n; i++)
            column[i] = (column[i] - u[i] * uj + v[i] * vj) * shrink + s[i] * sj;
    }
}

static void advance(broyden_state *s, qinet_search *search, rule *choose) {
    size_t n = s->loss.size;
    if (search->iteration == 0)
        qinet_loss_begin(&s->loss, search);
    if (!s->informed)
        LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'L', n, n, 0, 1, s->inverse, n);
    multiply(s->line.direction, -1, s, s->loss.gradient);
    s->informed = qinet_line_search_run(&s->line, &s->loss);
    if (s->informed)
        update(s, choose);
    search->stalled = s->line.exhausted;
    qinet_loss_publish(search, &s->loss);
}

static qinet_status bfgs_step(void *state, qinet_search *search, qinet_error *error) {
    (void)error;
    advance(state, search, bfgs_rule);
    return QINET_OK;
}

static qinet_status ssbroyden_step(void *state, qinet_search *search, qinet_error *error) {
    (void)error;
    advance(state, search, self_scaled_rule);
    return QINET_OK;
}

static qinet_status two_stage_step(void *state, qinet_search *search, qinet_error *error) {
    broyden_state *s = state;
    if (search->iteration >= ADAM_STEPS || search->iteration >= search->options.iterations / 2)
        return ssbroyden_step(state, search, error);
    if (search->iteration == 0)
        qinet_loss_begin(&s->loss, search);
    qinet_adam_step(&s->adam, &s->loss, search->options.learning_rate);
    qinet_loss_publish(search, &s->loss);
    return QINET_OK;
}

const qinet_method qinet_method_bfgs = {sizeof(broyden_state), allocate, bfgs_step};
const qinet_method qinet_method_ssbroyden = {sizeof(broyden_state), allocate, ssbroyden_step};
const qinet_method qinet_method_adam_ssbroyden = {sizeof(broyden_state), allocate, two_stage_step};
