# QINET_TRY_LINK(CFLAGS, LIBS, HEADER, FUNCTION, IF-FOUND, IF-NOT)
AC_DEFUN([QINET_TRY_LINK], [
  qinet_saved_CPPFLAGS=$CPPFLAGS qinet_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $1" LIBS="$2 -lm $LIBS"
  AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <$3>]], [[void (*volatile f)(void) = (void (*)(void))$4; f();]])],
    [qinet_linked=yes], [qinet_linked=no])
  CPPFLAGS=$qinet_saved_CPPFLAGS LIBS=$qinet_saved_LIBS
  AS_IF([test $qinet_linked = yes], [$5], [$6])
])

# QINET_REQUIRE(PREFIX, PKG-CONFIG-MODULE, HEADER, FUNCTION, LIBS-WITHOUT-PKG-CONFIG, DEBIAN-PACKAGE)
# Sets PREFIX_CFLAGS and PREFIX_LIBS, or stops with the name of the package.
AC_DEFUN([QINET_REQUIRE], [
  PKG_CHECK_MODULES([$1], [$2], [], [$1_LIBS=${$1_LIBS:-"$5"}])
  AC_MSG_CHECKING([for $4 in $3])
  QINET_TRY_LINK([$$1_CFLAGS], [$$1_LIBS], [$3], [$4], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([$2 is missing: install its development package ($6 on Debian and Ubuntu)])
  ])
])
