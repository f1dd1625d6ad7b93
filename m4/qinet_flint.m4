# Finds FLINT 3, or FLINT 2 with Arb under either of its library names.
# include/qinet/arb.h picks the matching headers.
AC_DEFUN([QINET_FLINT], [
  AC_ARG_WITH([flint],
    [AS_HELP_STRING([--with-flint=PREFIX], [where FLINT is; --without-flint builds libqinet alone])],
    [], [with_flint=yes])
  AS_CASE([$with_flint], [yes|no], [], [
    FLINT_CFLAGS="-isystem $with_flint/include"
    qinet_flint_path="-L$with_flint/lib -Wl,-rpath,$with_flint/lib"
  ])
  AS_IF([test "$with_flint" != no], [
    AC_MSG_CHECKING([for FLINT and Arb])
    for qinet_arb in "" -lflint-arb -larb; do
      QINET_TRY_LINK([$FLINT_CFLAGS -I$srcdir/include],
        [$qinet_flint_path $qinet_arb -lflint $MPFR_LIBS], [qinet/arb.h], [arb_dot],
        [FLINT_LIBS="$qinet_flint_path $qinet_arb -lflint"; break], [])
    done
    AC_MSG_RESULT([${FLINT_LIBS:-no}])
    AS_IF([test -z "$FLINT_LIBS"], [AC_MSG_ERROR([FLINT 3, or FLINT 2.9 with Arb 2.23, is missing:
install its development package (libflint-dev; on Debian 12 and Ubuntu 22.04 libflint-arb-dev),
or build libqinet alone with --without-flint])])
  ])
  AC_SUBST([FLINT_CFLAGS])
  AC_SUBST([FLINT_LIBS])
  AM_CONDITIONAL([WITH_FLINT], [test "$with_flint" != no])
])
