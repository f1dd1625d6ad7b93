/* The instruction sets for which the vector kernels are compiled. */
#ifndef QINET_INSTRUCTION_SET_H
#define QINET_INSTRUCTION_SET_H

#include <qinet/status.h>

QINET_BEGIN_DECLS

/* A processor that has one of these has those before it. */
typedef enum {
    QINET_PORTABLE, /* whatever the compiler targets, such as SSE2 or NEON */
    QINET_AVX2,     /* with FMA */
    QINET_AVX512    /* F and DQ */
} qinet_instruction_set;

/* The last one that both this build and this processor have. */
QINET_API qinet_instruction_set qinet_instruction_set_best(void);

/* "portable", "avx2" or "avx512"; NULL for no instruction set. */
QINET_API const char *qinet_instruction_set_name(qinet_instruction_set set);

QINET_END_DECLS

#endif
