#include "src/simd/dispatch.h"

#include <stddef.h>

qinet_instruction_set qinet_instruction_set_best(void) {
#ifdef HAVE_X86_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")
                   ? QINET_AVX512
                   : QINET_AVX2;
#endif
    return QINET_PORTABLE;
}

const char *qinet_instruction_set_name(qinet_instruction_set set) {
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return (unsigned)set <= QINET_AVX512 ? names[set] : NULL;
}
