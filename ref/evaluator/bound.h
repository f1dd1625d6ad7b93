/* The proved distance between a network and what its evaluator returns: proofs/evaluator.md. */
#ifndef QINET_EVALUATOR_BOUND_H
#define QINET_EVALUATOR_BOUND_H

#include "ref/function/model.h"
#include <qinet/evaluator.h>

/* Given a model of g on the cell, sets `bound` so that |evaluator(x) - g(x)| <= bound for each
 * double x in both the cell and the table's interval, on every instruction set. It is zero if there
 * is no such double, and infinite if the table is malformed there or its evaluation may overflow.
 * The model's remainder is part of it. Any number of threads may call it at once. */
void qinet_eval_table_bound(mag_t bound, const qinet_eval_table *table, const qinet_cell *cell,
                            const qinet_model *model);

#endif
