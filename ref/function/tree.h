/* An expression as a tree. Equal subexpressions are one node, so they compare equal as pointers. */
#ifndef QINET_FUNCTION_TREE_H
#define QINET_FUNCTION_TREE_H

#include <qinet/arb.h>
#include <qinet/function.h>
#include <stdbool.h>

typedef enum {
    QINET_NODE_NUMBER, /* an exact rational; arithmetic on numbers is done while parsing */
    QINET_NODE_PI,     /* e is exp(1) */
    QINET_NODE_X,
    QINET_NODE_NEGATE, /* of left */
    QINET_NODE_ADD,
    QINET_NODE_SUBTRACT,
    QINET_NODE_MULTIPLY,
    QINET_NODE_DIVIDE,
    QINET_NODE_POWER, /* left ^ right, with right constant and not a negative integer */
    QINET_NODE_CALL   /* of left; right is the function's order, if it has one */
} qinet_node_kind;

typedef struct qinet_builtin qinet_builtin;
typedef struct qinet_node qinet_node;

/* The piece of the user's text that a node comes from. */
typedef struct {
    const char *text;
    int length;
    const qinet_builtin *call; /* if the piece is a call: of which function */
} qinet_origin;

struct qinet_node {
    qinet_node_kind kind;
    const qinet_node *left, *right;
    const qinet_builtin *builtin;
    /* The value of a number. In a quotient, the order of a zero that is known to cancel. */
    fmpq_t number;
    const qinet_node *slope; /* the builtin's slope at left, where its series is made from that */
    bool constant;           /* x does not occur in it */
    bool nonnegative;        /* by its form, wherever it is defined */
    int depth;
    size_t index; /* its place among the nodes of its function: operands come first */
    qinet_origin origin;
    qinet_node *next; /* in its bucket of the pool */
};

/* The root, or NULL for a callback. */
const qinet_node *qinet_function_tree(const qinet_function *function);

/* Whether the node is a call of the function of this name, such as "sin". */
bool qinet_node_calls(const qinet_node *node, const char *name);

/* Encloses a constant node; not finite if it may be undefined, or is NULL. */
void qinet_constant_enclose(arb_t value, const qinet_node *node, slong precision);

#endif
