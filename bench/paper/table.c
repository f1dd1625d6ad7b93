/* The two older constructions of table 1, for tanh. */
#include "bench/paper/paper.h"

#include "ref/function/enclose.h"
#include <math.h>
#include <stdlib.h>

enum {
    MAX_DEGREE = 27,
    BITS = 1536,        /* enough for weights up to the largest double */
    POINTS = 64,        /* Mhaskar's error is measured at one more than this */
    LAST_STEP_BITS = 48 /* the finest difference step is 2 to minus this */
};

/* The staircase of the proofs of universal approximation: one sharp step for each cell, at its
 * middle. The steps' tails at the neighbouring nodes are about as large as the error. */
static qinet_status climb(FILE *rows, size_t width, const qinet_function *f, double *room,
                          qinet_error *error) {
    double *x = room, *y = x + width + 1, *low = y + width + 1;
    double *slopes = low + width + 1, *biases = slopes + width, *weights = biases + width;
    double h = 2 / (double)width;
    for (size_t k = 0; k <= width; k++)
        x[k] = (double)k * h - 1;
    QINET_TRY(qinet_target_sample(y, low, qinet_function_target(f, 0), x, width + 1, error));
    for (size_t k = 0; k < width; k++) {
        slopes[k] = log((double)width) / h;
        biases[k] = -slopes[k] * (x[k] + h / 2);
        weights[k] = (y[k + 1] - y[k]) / 2;
    }
    qinet_parameters p = {QINET_TANH, PAPER_INTERVAL,        width, slopes, biases,
                          weights,    (y[0] + y[width]) / 2, NULL};
    qinet_network *network;
    QINET_TRY(qinet_network_new(&network, &p, error));

    /* The error peaks before each step, where the step is as steep as the target. */
    for (size_t k = 0; k < width; k++)
        x[k] += h / 2 - acosh(sqrt(slopes[k] * h / 2)) / slopes[k];
    qinet_status status = qinet_target_sample(y, low, qinet_function_target(f, 0), x, width, error);
    if (status == QINET_OK)
        status = qinet_network_evaluate(low, network, x, width, NULL, error);
    double worst = 0;
    for (size_t k = 0; k < width; k++)
        worst = fmax(worst, fabs(y[k] - low[k]));
    paper_table_row(rows, "staircase", width, paper_largest_weight(network), worst);
    qinet_network_free(network);
    return status;
}

static qinet_status staircase(FILE *rows, const paper_job *job, const qinet_function *f,
                              qinet_error *error) {
    double *room = malloc(6 * (job->size + 1) * sizeof *room);
    qinet_status status =
        room ? climb(rows, job->size, f, room, error) : QINET_OUT_OF_MEMORY(error);
    free(room);
    return status;
}

/* Mhaskar: x^k is the k-th derivative of tanh(w x + b) in w at w = 0, over tanh^(k)(b). Central
 * differences of step 2 s make a polynomial of degree n from the neurons w = j s, |j| <= n. */
typedef struct {
    slong degree;
    arb_t bias;
    arb_poly_t polynomial; /* the target's interpolant at Chebyshev points */
    arb_poly_t series;     /* of tanh about the bias */
    arb_ptr x, y;          /* POINTS + 1 points, and the target there */
} differences;

static void sample(arb_ptr x, arb_ptr y, const qinet_function *f, slong last) {
    for (slong i = 0; i <= last; i++) {
        arb_set_d(x + i, cos(M_PI * (double)i / (double)last));
        qinet_function_value(y + i, f, 0, x + i, BITS);
    }
}

static void differences_init(differences *d, const qinet_function *f, slong degree) {
    d->degree = degree;
    arb_init(d->bias);
    arb_poly_init(d->polynomial);
    arb_poly_init(d->series);
    d->x = _arb_vec_init(POINTS + 1);
    d->y = _arb_vec_init(POINTS + 1);
    sample(d->x, d->y, f, degree);
    arb_poly_interpolate_newton(d->polynomial, d->x, d->y, degree + 1, BITS);
    sample(d->x, d->y, f, POINTS);

    /* No derivative of tanh vanishes at 1/2, where its value is transcendental. */
    arb_poly_t z, cosh;
    arb_poly_init(z);
    arb_poly_init(cosh);
    arb_set_d(d->bias, 0.5);
    arb_poly_set_coeff_arb(z, 0, d->bias);
    arb_poly_set_coeff_si(z, 1, 1);
    arb_poly_sinh_cosh_series(d->series, cosh, z, degree + 1, BITS);
    arb_poly_div_series(d->series, d->series, cosh, degree + 1, BITS);
    arb_poly_clear(z);
    arb_poly_clear(cosh);
}

static void differences_clear(differences *d) {
    arb_clear(d->bias);
    arb_poly_clear(d->polynomial);
    arb_poly_clear(d->series);
    _arb_vec_clear(d->x, POINTS + 1);
    _arb_vec_clear(d->y, POINTS + 1);
}

static double size_of(const arb_t x) {
    return fabs(arf_get_d(arb_midref(x), ARF_RND_NEAR));
}

/* Sets v[n + j] for s = 2^-step_bits, and returns the largest. */
static double difference_weights(arb_ptr v, const differences *d, slong step_bits) {
    arb_t term;
    arb_init(term);
    _arb_vec_zero(v, 2 * d->degree + 1);
    for (slong k = 0; k <= d->degree; k++) {
        arb_fac_ui(term, k, BITS);
        arb_mul(term, term, d->series->coeffs + k, BITS);
        arb_div(term, d->polynomial->coeffs + k, term, BITS);
        arb_mul_2exp_si(term, term, k * (step_bits - 1));
        for (slong i = 0; i <= k; i++) {
            arb_add(v + d->degree + k - 2 * i, v + d->degree + k - 2 * i, term, BITS);
            arb_mul_si(term, term, i - k, BITS);
            arb_div_si(term, term, i + 1, BITS);
        }
    }
    arb_clear(term);
    double largest = 0;
    for (slong j = 0; j <= 2 * d->degree; j++)
        largest = fmax(largest, size_of(v + j));
    return largest;
}

typedef struct {
    double exact, rounded; /* the error with the weights as they are, and as doubles */
} errors;

static errors difference_errors(arb_srcptr v, const differences *d, slong step_bits) {
    arb_ptr work = _arb_vec_init(4), exact = work, rounded = work + 1, z = work + 2, w = work + 3;
    errors worst = {0, 0};
    for (slong i = 0; i <= POINTS; i++) {
        arb_set(exact, d->y + i);
        arb_set(rounded, d->y + i);
        for (slong j = -d->degree; j <= d->degree; j++) {
            arb_mul_si(z, d->x + i, j, BITS);
            arb_mul_2exp_si(z, z, -step_bits);
            arb_add(z, z, d->bias, BITS);
            arb_tanh(z, z, BITS);
            arb_submul(exact, v + d->degree + j, z, BITS);
            arb_set_d(w, arf_get_d(arb_midref(v + d->degree + j), ARF_RND_NEAR));
            arb_submul(rounded, w, z, BITS);
        }
        worst = (errors){fmax(worst.exact, size_of(exact)), fmax(worst.rounded, size_of(rounded))};
    }
    _arb_vec_clear(work, 4);
    return worst;
}

static double polynomial_error(const differences *d) {
    arb_t y;
    arb_init(y);
    double worst = 0;
    for (slong i = 0; i <= POINTS; i++) {
        arb_poly_evaluate(y, d->polynomial, d->x + i, BITS);
        arb_sub(y, y, d->y + i, BITS);
        worst = fmax(worst, size_of(y));
    }
    arb_clear(y);
    return worst;
}

/* Halves the step until the differences cost no more than the polynomial does. It reports that
 * network, and the best one on the way once its weights are rounded to doubles. */
static qinet_status mhaskar(FILE *rows, const paper_job *job, const qinet_function *f,
                            qinet_error *error) {
    (void)error;
    differences d;
    differences_init(&d, f, (slong)job->size);
    size_t width = 2 * job->size + 1;
    arb_ptr v = _arb_vec_init((slong)width);
    double goal = 2 * polynomial_error(&d), largest = 0, best = INFINITY, largest_of_best = 0;
    errors found = {INFINITY, INFINITY};
    for (slong bits = 1; bits <= LAST_STEP_BITS && found.exact > goal; bits++) {
        largest = difference_weights(v, &d, bits);
        found = difference_errors(v, &d, bits);
        if (found.rounded < best) {
            best = found.rounded;
            largest_of_best = largest;
        }
    }
    paper_table_row(rows, "mhaskar-exact", width, largest, found.exact);
    paper_table_row(rows, "mhaskar-fp64", width, largest_of_best, best);
    _arb_vec_clear(v, (slong)width);
    differences_clear(&d);
    return QINET_OK;
}

void paper_add_table(paper_sweep *sweep) {
    for (size_t width = 16; width <= 65536; width *= 16)
        paper_add(sweep, (paper_job){.run = staircase, .size = width}, "staircase-%zu", width);
    for (size_t degree = 7; degree <= MAX_DEGREE; degree += 4)
        paper_add(sweep, (paper_job){.run = mhaskar, .size = degree}, "mhaskar-%zu", degree);
}
