/* From text to trees. docs/expressions.md gives the grammar. */
#ifndef QINET_FUNCTION_PARSE_H
#define QINET_FUNCTION_PARSE_H

#include "ref/function/pool.h"

/* Reads a user's expression. The nodes point into the text. */
QINET_CHECKED qinet_status qinet_parse_expression(const qinet_node **root, qinet_pool *pool,
                                                  const char *text, qinet_error *error);

/* Reads one of the library's own formulas, with these nodes for the names x and n. NULL if one that
 * it uses is NULL, or the pool is full. */
const qinet_node *qinet_parse_formula(qinet_pool *pool, const char *formula, const qinet_node *x,
                                      const qinet_node *n);

#endif
