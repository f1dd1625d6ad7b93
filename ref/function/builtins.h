/* The functions that an expression may call: one row of a table each. */
#ifndef QINET_FUNCTION_BUILTINS_H
#define QINET_FUNCTION_BUILTINS_H

#include "ref/function/tree.h"
#include <qinet/series.h>

/* What lets the range on a wide ball be read from its ends. */
typedef enum {
    QINET_SHAPE_ANY,
    QINET_SHAPE_MONOTONE, /* on its domain, which is an interval */
    QINET_SHAPE_EVEN      /* nonnegative, and monotone in |x| */
} qinet_shape;

/* Where, poles aside, the complex function is not holomorphic or not the real one's extension. */
typedef enum {
    QINET_CUT_NONE,
    QINET_CUT_NEGATIVE,  /* the reals up to 0 */
    QINET_CUT_IMAGINARY, /* the imaginary axis outside (-i, i) */
    QINET_CUT_AXIS,      /* the whole imaginary axis */
    QINET_CUT_LEFT       /* the closed left half-plane */
} qinet_cut;

/* Sets y to g(u), to `length` terms, and returns how many of them are valid. */
typedef slong qinet_builtin_series(arb_poly_t y, const qinet_node *call, const arb_poly_t u,
                                   slong length, slong precision);

/* Formulas are expressions in the argument x and the order n. */
struct qinet_builtin {
    const char *name;
    const char *needs; /* what its argument must be, for messages */

    /* Either it stands for a formula... */
    const char *formula;

    /* ...or it is primitive: continuous on its domain, and analytic there except as `root` says. */
    const char *slope; /* g'(x) */
    const char *limit; /* g is odd and increasing, with this limit at infinity; or NULL */
    void (*value)(arb_t y, const arb_t x, slong precision);
    qinet_builtin_series *series; /* if NULL, the series is made from the value and the slope */
    void (*complex_value)(acb_t y, const acb_t z, slong precision);
    void (*complex_ordered)(acb_t y, const acb_t order, const acb_t z, slong precision);
    qinet_shape shape;
    qinet_cut cut;
    int root;           /* g(t x) = t^(1/root) g(x) for t > 0, and 0 is singular; or 0 */
    int bound;          /* |g| <= bound on the real line; or 0 */
    int cost;           /* its series takes as long as this many more nodes */
    bool relative;      /* the slope is g'(x) / g(x) instead */
    bool integer_poles; /* at 0, -1, -2, ... */

    bool has_order; /* it is called as name(n, x) */
    bool hidden;    /* only formulas may call it */

    /* For a user's own function. */
    qinet_series_callback *callback;
    void *context;
};

/* The table ends with a row whose name is NULL. */
const qinet_builtin *qinet_builtins(void);

/* The formula of a builtin that has one, for these operands. */
const char *qinet_builtin_formula(const qinet_builtin *builtin, const qinet_node *argument,
                                  const qinet_node *order);

/* Encloses the range of a primitive that has `value`; not finite unless it is defined on all x. */
void qinet_builtin_range(arb_t y, const qinet_builtin *builtin, const arb_t x, slong precision);

#endif
