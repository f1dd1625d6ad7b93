/* A kernel source is compiled once for each instruction set, and defines QINET_KERNEL(name). Its
 * callers index the list QINET_EACH_SET(name) by a qinet_instruction_set. */
#ifndef QINET_SIMD_DISPATCH_H
#define QINET_SIMD_DISPATCH_H

#include "config.h"
#include <qinet/instruction_set.h>

#if defined QINET_KERNEL_AVX512
#define QINET_KERNEL(name) name##_avx512
#elif defined QINET_KERNEL_AVX2
#define QINET_KERNEL(name) name##_avx2
#else
#define QINET_KERNEL(name) name##_portable
#endif

#ifdef HAVE_X86_KERNELS
#define QINET_EACH_SET(name)                                                                       \
    { name##_portable, name##_avx2, name##_avx512 }
#else
#define QINET_EACH_SET(name)                                                                       \
    { name##_portable }
#endif

#endif
