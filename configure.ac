AC_PREREQ([2.69])
AC_INIT([qinet], [0.1.0])
AC_CONFIG_SRCDIR([include/qinet.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
AC_SUBST([objdir])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
PKG_PROG_PKG_CONFIG

dnl current:revision:age, by the rules in the libtool manual.
AC_SUBST([QINET_LT_VERSION], [0:0:0])

QINET_COMPILER
QINET_SIMD

QINET_REQUIRE([MPFR], [mpfr], [mpfr.h], [mpfr_init2], [-lmpfr -lgmp], [libmpfr-dev])
QINET_REQUIRE([OPENBLAS], [openblas], [cblas.h], [openblas_set_num_threads], [-lopenblas],
              [libopenblas-dev])
dnl Some builds of OpenBLAS hold LAPACKE; Debian's does not.
QINET_REQUIRE([LAPACKE], [lapacke], [lapacke.h], [LAPACKE_dgeqrf], [$OPENBLAS_LIBS],
              [liblapacke-dev])
QINET_REQUIRE([SLEEF], [sleef], [sleef.h], [Sleef_exp_u10], [-lsleef], [libsleef-dev])
QINET_REQUIRE([JANSSON], [jansson], [jansson.h], [json_loadb], [-ljansson], [libjansson-dev])
QINET_REQUIRE([CSV], [libcsv], [csv.h], [csv_parse], [-lcsv], [libcsv-dev])
QINET_FLINT

dnl For the tests and benchmarks alone: `make check` and `make bench` say what they miss.
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test $have_criterion = yes])
PKG_CHECK_MODULES([GSL], [gsl], [AC_DEFINE([HAVE_GSL], [1], [GSL can be timed as a peer.])], [:])
AC_ARG_VAR([PYTHON], [the Python that runs the tests of the binding])
AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
  [AS_IF(["$ac_path_PYTHON" -c 'import numpy, pytest' 2>/dev/null],
         [ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:])],
  [ac_cv_path_PYTHON=python3])
PYTHON=$ac_cv_path_PYTHON

AC_CONFIG_FILES([Makefile src/qinet.pc ref/qinet-ref.pc])
AC_OUTPUT
