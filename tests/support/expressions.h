/* Random expressions, with an evaluator in plain MPFR that shares nothing with the library's. */
#ifndef QINET_TESTS_EXPRESSIONS_H
#define QINET_TESTS_EXPRESSIONS_H

#include "src/support/random.h"
#include <mpfr.h>

typedef enum {
    EXPRESSION_SMOOTH,   /* analytic on the real line, and of moderate size on [-1, 1] */
    EXPRESSION_SINGULAR, /* the same, except that it may be only continuous at `point` */
    EXPRESSION_WILD      /* anything: poles, jumps, undefined stretches */
} expression_kind;

enum {
    EXPRESSION_MAX_DEPTH = 4,
    EXPRESSION_MAX_STEPS = 256
};

typedef struct {
    char text[4096];
    int point; /* in hundredths, inside (-1, 1) */
    struct expression_step {
        int operation, constant;
    } steps[EXPRESSION_MAX_STEPS]; /* in prefix order */
    int step_count;
} expression;

void expression_random(expression *drawn, qinet_random *random, expression_kind kind, int depth);

/* Computes at the precision of y. The result is not finite where the text is undefined as written,
 * which includes a removable singularity. */
void expression_evaluate(mpfr_t y, const expression *drawn, const mpfr_t x);

/* A central difference with a step of 2^(-precision / 8), for an order of at most 4. */
void expression_differentiate(mpfr_t y, const expression *drawn, unsigned order, const mpfr_t x);

#endif
