/* Proved bounds on the error of a network. docs/certificates.md says what each figure claims. */
#ifndef QINET_CERTIFY_H
#define QINET_CERTIFY_H

#include <qinet/control.h>
#include <qinet/function.h>
#include <qinet/network.h>

QINET_BEGIN_DECLS

typedef enum {
    QINET_UNCERTIFIED, /* there was no function to prove against; no figure is set */
    QINET_PROVED,      /* upper <= bound; with no bound, the enclosure is tight */
    QINET_REFUTED,     /* lower > bound, as the point `at` shows */
    QINET_UNDECIDED    /* neither, within the work budget; the figures hold all the same */
} qinet_verdict;

/* "uncertified", "proved", "refuted" or "undecided". */
QINET_API const char *qinet_verdict_name(qinet_verdict verdict);

/* Each figure is rounded outward. An upper bound that could not be proved is infinite. */
typedef struct {
    qinet_verdict verdict;
    unsigned derivative;  /* the figures compare the derivatives of this order */
    double lower, upper;  /* lower <= max |f - net| <= upper on the interval, in exact arithmetic */
    double at;            /* |f(at) - net(at)| >= lower */
    double eval_error;    /* |qinet's evaluator - f| at any double of the interval */
    double forward_error; /* the same for any plain fp64 forward pass; not for derivatives */
} qinet_certificate;

typedef struct {
    unsigned derivative; /* up to QINET_MAX_DERIVATIVE; default 0 */
    double bound;        /* to prove or refute; default INFINITY, for none */
    /* The absolute error of the activation in a forward pass, times max(1, |z|) for GELU and SiLU.
     * The default, 0, stands for an accuracy that PyTorch, NumPy and libm meet. */
    double activation_error;
    bool error_only; /* leaves eval_error and forward_error infinite, which is quicker */
    qinet_control control;
} qinet_certify_options;

QINET_API void qinet_certify_defaults(qinet_certify_options *options);

/* Returns QINET_OK with any verdict; QINET_ERROR_DOMAIN, with the place, if the function has a
 * pole or a jump on the network's interval, or is undefined there; QINET_ERROR_UNDECIDED if it
 * varies too quickly even to be proved continuous, or if the bounds on the error contradict each
 * other, as a wrong series callback can make them do. */
QINET_API QINET_CHECKED qinet_status qinet_certify(qinet_certificate *certificate,
                                                   const qinet_network *network,
                                                   const qinet_function *function,
                                                   const qinet_certify_options *options,
                                                   qinet_error *error);

QINET_END_DECLS

#endif
