/* Enclosures of the cardinal coefficients and of the normalizer, as doubles and as decimal text.
 * qinet/kernel.h has the same in Arb's types, and docs/reference.md has the definitions. */
#ifndef QINET_CARDINAL_H
#define QINET_CARDINAL_H

#include <qinet/activation.h>
#include <qinet/control.h>

QINET_BEGIN_DECLS

#define QINET_CARDINAL_MAX_DIGITS 1000
#define QINET_CARDINAL_MAX_STENCIL 100000

/* The number that `decimal` spells, so that "0.2" is one fifth; or `value` if decimal is NULL. */
typedef struct {
    const char *decimal;
    double value;
} qinet_exact;

/* One number, enclosed twice. */
typedef struct {
    double lower, upper;   /* rounded outward */
    double nearest;        /* the double nearest the middle */
    const char *mid, *rad; /* decimals: the number is within rad of mid */
} qinet_enclosure;

typedef struct {
    qinet_activation activation; /* selects the kernel; default tanh, whose kernel is sech^2 / 2 */
    qinet_exact lambda;          /* no default */
    qinet_exact sigma;           /* default NaN, for about 0.9 sigma* */
    qinet_exact theta, xi;       /* where D and F are wanted; default 0 */
    size_t stencil;              /* the coefficients j = 0 .. stencil are wanted; default 10 */
    unsigned digits;             /* significant digits; default 20 */
    qinet_control control;
} qinet_cardinal_options;

QINET_API void qinet_cardinal_defaults(qinet_cardinal_options *options);

/* qinet_activation_parse for the name of a kernel. It says why "sinc" will not do. */
QINET_API QINET_CHECKED qinet_status qinet_kernel_parse(qinet_activation *activation,
                                                        const char *name, qinet_error *error);

/* Immutable. */
typedef struct qinet_cardinal qinet_cardinal;

/* Refuses a sigma whose strip holds a zero of D with QINET_ERROR_ARGUMENT, and a job past the
 * limits of docs/reference.md with QINET_ERROR_LIMIT. */
QINET_API QINET_CHECKED qinet_status qinet_cardinal_new(qinet_cardinal **cardinal,
                                                        const qinet_cardinal_options *options,
                                                        qinet_error *error);

QINET_API void qinet_cardinal_free(qinet_cardinal *cardinal);

typedef enum {
    QINET_CARDINAL_SUM,        /* the sum of |c_j| / h over all j */
    QINET_CARDINAL_TAIL,       /* the same over |j| > stencil */
    QINET_CARDINAL_SIGMA_STAR, /* the height of the zero of D that is nearest the real axis */
    QINET_CARDINAL_SIGMA,      /* as given or chosen */
    QINET_CARDINAL_MARGIN,     /* d_0: the least |D| on the strip |Im theta| <= sigma */
    QINET_CARDINAL_DOMINANCE,  /* the paper's lower bound for d_0 (its Proposition 4) */
    QINET_CARDINAL_NORMALIZER, /* D(theta) */
    QINET_CARDINAL_NYQUIST,    /* D(pi) */
    QINET_CARDINAL_TRANSFORM,  /* F(xi) */
    QINET_CARDINAL_FIGURE_COUNT
} qinet_cardinal_figure;

/* Lives as long as the handle. NULL for QINET_CARDINAL_DOMINANCE where it does not apply. */
QINET_API const qinet_enclosure *qinet_cardinal_get(const qinet_cardinal *cardinal,
                                                    qinet_cardinal_figure figure);

/* c_j / h, which equals c_-j / h. Lives as long as the handle. NULL for j past the stencil. */
QINET_API const qinet_enclosure *qinet_cardinal_coefficient(const qinet_cardinal *cardinal,
                                                            size_t j);

QINET_END_DECLS

#endif
