# QINET_IF_FLAGS(FLAGS, IF-ACCEPTED, IF-NOT)
AC_DEFUN([QINET_IF_FLAGS], [
  AC_MSG_CHECKING([whether $CC accepts $1])
  qinet_saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Werror $1"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int probe;]])], [qinet_accepted=yes], [qinet_accepted=no])
  CFLAGS=$qinet_saved_CFLAGS
  AC_MSG_RESULT([$qinet_accepted])
  AS_IF([test $qinet_accepted = yes], [$2], [$3])
])

# Sets QINET_CFLAGS, on which the proofs of rounding errors rely, and WARNING_CFLAGS.
AC_DEFUN([QINET_COMPILER], [
  QINET_CFLAGS="-std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden"
  QINET_IF_FLAGS([$QINET_CFLAGS], [], [AC_MSG_ERROR([qinet needs GCC or Clang, with C11])])

  AC_MSG_CHECKING([whether each operation on doubles is rounded once, to a double])
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <float.h>
#if defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__ || __FINITE_MATH_ONLY__ || \
    (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16)
#error
#endif
    ]])], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([certificates would be false: remove -ffast-math and -Ofast from CFLAGS;
on 32-bit x86 add -msse2 -mfpmath=sse])
  ])

  dnl No macro reveals these in Clang, and they would override QINET_CFLAGS.
  for qinet_flag in $CC $CPPFLAGS $CFLAGS; do
    AS_CASE([$qinet_flag],
      [-ffast-math|-Ofast|-funsafe-math-optimizations|-fassociative-math|-freciprocal-math|\
-fno-signed-zeros|-fno-honor-*|-ffp-model=*|-ffp-contract=fast*|-ffp-contract=on|\
-fsingle-precision-constant],
      [AC_MSG_ERROR([certificates would be false: remove $qinet_flag])])
  done

  AC_OPENMP
  AS_IF([test -z "$OPENMP_CFLAGS"],
    [AC_MSG_ERROR([OpenMP is missing: use GCC, or install Clang's runtime (libomp-dev)])])

  WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wformat=2"
  dnl GCC takes a FLINT number for its own first member, and warns of overflows that cannot be.
  QINET_IF_FLAGS([-Wstringop-overflow -Wstringop-overread],
    [WARNING_CFLAGS="$WARNING_CFLAGS -Wno-stringop-overflow -Wno-stringop-overread"], [])
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
  AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
  AC_SUBST([QINET_CFLAGS])
  AC_SUBST([WARNING_CFLAGS])
])
