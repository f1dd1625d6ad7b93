/* The words of an expression. */
#ifndef QINET_FUNCTION_TOKEN_H
#define QINET_FUNCTION_TOKEN_H

#include "ref/function/builtins.h"

enum {
    QINET_MAX_DECIMAL_EXPONENT = 9999
};

/* An operator or bracket is its own ASCII character. */
enum {
    QINET_TOKEN_END,
    QINET_TOKEN_NUMBER,
    QINET_TOKEN_NAME,
    QINET_TOKEN_UNKNOWN
};

typedef struct {
    int kind;
    const char *text; /* as written */
    int length;
    char name[24]; /* of a name: in its usual spelling, and cut short if it is longer than any */
} qinet_token;

/* The first token of the text. */
qinet_token qinet_token_read(const char *text);

/* The exact value of a number. False if its exponent is past the limit. */
bool qinet_token_number(fmpq_t value, const qinet_token *token);

/* The known name that an unknown one most resembles, or NULL if none is close. */
const char *qinet_token_suggestion(const qinet_token *token);

#endif
