/* Evaluating a network. docs/evaluation.md compares the three ways. */
#ifndef QINET_EVALUATOR_H
#define QINET_EVALUATOR_H

#include <qinet/control.h>
#include <qinet/instruction_set.h>
#include <qinet/network.h>

QINET_BEGIN_DECLS

typedef struct {
    unsigned derivative; /* up to QINET_MAX_DERIVATIVE; default 0 */
    /* By default a point outside the interval, or NaN, is QINET_ERROR_DOMAIN. With this set, the
     * network's value there is returned, of which nothing is proved; NaN if x is not finite. */
    bool extrapolate;
    qinet_instruction_set instruction_set; /* of the table's kernel; default: the best at hand */
    /* An evaluator keeps the number of threads for its batches, but not the callback. */
    qinet_control control;
} qinet_evaluator_options;

QINET_API void qinet_evaluator_defaults(qinet_evaluator_options *options);

/* A network, or one of its derivatives, compiled to a table of polynomials. The cost of a point
 * does not depend on the width. A certificate's eval_error is a bound for this evaluator. */
typedef struct qinet_evaluator qinet_evaluator;

/* Compiles the network, which may then be freed. QINET_ERROR_LIMIT if it overflows on its interval
 * or needs more than QINET_MAX_PIECES pieces; qinet_network_evaluate has no such limit. */
QINET_API QINET_CHECKED qinet_status qinet_evaluator_new(qinet_evaluator **evaluator,
                                                         const qinet_network *network,
                                                         const qinet_evaluator_options *options,
                                                         qinet_error *error);

QINET_API void qinet_evaluator_free(qinet_evaluator *evaluator);

/* Sets y[i] to the value at x[i]. The arrays are the same, or do not overlap. A failure names the
 * first point at fault, and may leave any part of y written. */
QINET_API QINET_CHECKED qinet_status qinet_evaluate(double *y, const qinet_evaluator *evaluator,
                                                    const double *x, size_t count,
                                                    qinet_error *error);

/* The same bits for one point, or NaN where qinet_evaluate would fail. */
QINET_API double qinet_evaluate_at(const qinet_evaluator *evaluator, double x);

/* The same job with no table, for a few points: it sums the neurons in double-double and rounds
 * once. That is nearly always the nearest double to the network's value, but it is not proved. */
QINET_API QINET_CHECKED qinet_status qinet_network_evaluate(double *y, const qinet_network *network,
                                                            const double *x, size_t count,
                                                            const qinet_evaluator_options *options,
                                                            qinet_error *error);

/* A plain fp64 forward pass on one thread, at any points. Like that of any framework, it loses the
 * digits that cancel in w x + b and in the sum. y may be x. */
QINET_API void qinet_network_forward(double *y, const qinet_network *network, const double *x,
                                     size_t count);

/* The table, for those who check or export it. Its value at x is
 *
 *     u = x * scale;  row = root;
 *     repeat:  n = the integer nearest to u;  t = u - n;  c = pieces[row + n];
 *              if c[0] is not NaN, return c[0] + t (c[1] + t (... + t c[7]));
 *              u = t * c[QINET_LINK_SCALE];  row = c[QINET_LINK_ROW];
 *
 * where each scale is a power of two. It has the same bits on every machine. */

#define QINET_MAX_PIECES ((size_t)1 << 22)

enum {
    QINET_PIECE_TERMS = 8,
    QINET_LINK_SCALE = 1,
    QINET_LINK_ROW = 2
};

typedef struct {
    double c[QINET_PIECE_TERMS];
} qinet_eval_piece;

typedef struct {
    qinet_interval interval;
    double scale, root;
    size_t count;
    const qinet_eval_piece *pieces;
} qinet_eval_table;

/* A view that lives as long as the evaluator. */
QINET_API const qinet_eval_table *qinet_evaluator_table(const qinet_evaluator *evaluator);

QINET_END_DECLS

#endif
