/* The models of networks against plain sums of the activations' series. */
#include "ref/network/expansion.h"
#include "ref/network/activation.h"
#include "tests/support/check.h"
#include "tests/support/networks.h"
#include <math.h>

enum {
    PRECISION = 400
};

static void plain_value(arb_t value, const qinet_subject *subject, const arf_t x) {
    const qinet_parameters *p = subject->network;
    slong k = subject->derivative;
    arb_ptr series = _arb_vec_init(k + 1);
    arb_t w, z;
    arb_init(w);
    arb_init(z);
    arb_set_d(value, k ? 0 : p->constant);
    for (size_t j = 0; j < p->width; j++) {
        arb_set_d(w, p->slopes[j]);
        arb_set_d(z, p->biases[j]);
        arb_addmul_arf(z, w, x, PRECISION);
        qinet_activation_series(series, p->activation, z, k + 1, PRECISION);
        for (slong i = 1; i <= k; i++) {
            arb_mul(series + k, series + k, w, PRECISION);
            arb_mul_si(series + k, series + k, i, PRECISION);
        }
        arb_set_d(z, p->weights[j]);
        arb_addmul(value, series + k, z, PRECISION);
    }
    arb_clear(w);
    arb_clear(z);
    _arb_vec_clear(series, k + 1);
}

typedef struct {
    qinet_subject subject;
    arf_t covered; /* the leaves so far reach up to here */
    size_t leaves;
} inspection;

/* A truncated series errs most at the ends of its cell. */
static bool inspect(const qinet_branch *leaf, void *context) {
    inspection *job = context;
    arf_t x;
    arb_t s, model, plain;
    arf_init(x);
    arb_init(s);
    arb_init(model);
    arb_init(plain);
    qinet_cell_point(x, &leaf->cell, -1);
    cr_assert(job->leaves++ ? arf_equal(x, job->covered) : arf_cmp(x, job->covered) <= 0);
    qinet_cell_point(job->covered, &leaf->cell, 1);
    cr_assert_leq(mag_cmp_2exp_si(leaf->sum.remainder, job->subject.accuracy_exponent + 1), 0);
    for (int side = -1; side <= 1; side += 2) {
        arb_set_si(s, side);
        qinet_sum_value(model, &leaf->sum, s);
        qinet_cell_point(x, &leaf->cell, side);
        plain_value(plain, &job->subject, x);
        cr_assert(arb_overlaps(model, plain), "activation %d, derivative %u, accuracy %ld",
                  job->subject.network->activation, job->subject.derivative,
                  job->subject.accuracy_exponent);
    }
    arf_clear(x);
    arb_clear(s);
    arb_clear(model);
    arb_clear(plain);
    return true;
}

static size_t inspect_all(const qinet_network *network, unsigned derivative, slong accuracy) {
    inspection job = {.subject = {qinet_network_parameters(network), derivative, accuracy}};
    arf_init(job.covered);
    arf_set_d(job.covered, job.subject.network->interval.lower);
    qinet_pulse pulse;
    qinet_pulse_init(&pulse, NULL, 0, NULL);
    qinet_expansion expansion;
    cr_assert(qinet_expansion_init(&expansion, job.subject, &pulse));
    for (size_t part = 0; part < expansion.parts.count; part++)
        cr_assert(qinet_expansion_walk(&expansion, part, inspect, &job, &pulse));
    cr_assert_geq(arf_cmp_d(job.covered, job.subject.network->interval.upper), 0);
    qinet_expansion_clear(&expansion);
    arf_clear(job.covered);
    return job.leaves;
}

Test(network_expansion, leaves_cover_the_interval_and_enclose_the_network) {
    static const qinet_interval intervals[] = {{-1, 1}, {0.1, 0.7}, {1e8, 1e8 + 1}, {-3e5, 1e-9}};
    static const slong accuracies[] = {-8, -40, -75, -150};
    qinet_random random = {1};
    for (unsigned trial = 0; trial < 120; trial++) {
        qinet_network *network =
            network_random(&random, trial % QINET_ACTIVATION_COUNT,
                           intervals[qinet_random_bits(&random) % 4], 1 + trial % 7, 300);
        inspect_all(network, trial % 5, accuracies[trial / 30]);
        qinet_network_free(network);
    }
}

Test(network_expansion, leaves_grow_with_the_logarithm_of_the_slope) {
    qinet_network *network = network_make((qinet_parameters){QINET_TANH,
                                                             {-1, 1},
                                                             1,
                                                             (double[]){0x1p100},
                                                             (double[]){-0.3 * 0x1p100},
                                                             (double[]){1},
                                                             0,
                                                             NULL});
    cr_assert_lt(inspect_all(network, 0, -60), 250);
    qinet_network_free(network);
}
