# Finds the instruction sets for which the kernels can be compiled. The choice is made at run time.
AC_DEFUN([QINET_SIMD], [
  QINET_IF_FLAGS([-mavx2 -mfma -mavx512f -mavx512dq],
    [have_x86_kernels=yes
     AC_DEFINE([HAVE_X86_KERNELS], [1], [The AVX2 and AVX-512 kernels are built.])],
    [have_x86_kernels=no])
  dnl On x86, GCC interleaves independent chains of operations only when asked.
  QINET_IF_FLAGS([-fschedule-insns -fsched-pressure],
    [SCHEDULING_CFLAGS="-fschedule-insns -fsched-pressure"], [SCHEDULING_CFLAGS=])
  AC_SUBST([SCHEDULING_CFLAGS])
  AM_CONDITIONAL([HAVE_X86_KERNELS], [test $have_x86_kernels = yes])
])
