# Each folder lists its own files, tests and benchmarks in a files.am.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_XOPEN_SOURCE=700 -I$(srcdir)/include -I$(srcdir) $(MPFR_CFLAGS) \
    $(OPENBLAS_CFLAGS) $(LAPACKE_CFLAGS) $(SLEEF_CFLAGS) $(JANSSON_CFLAGS) $(CSV_CFLAGS) \
    $(FLINT_CFLAGS) $(CRITERION_CFLAGS)
AM_CFLAGS = $(QINET_CFLAGS) $(OPENMP_CFLAGS) $(WARNING_CFLAGS)

LIBRARY_LDFLAGS = -no-undefined -version-info $(QINET_LT_VERSION) -export-symbols-regex '^qinet_'

partsdir = $(includedir)/qinet
pkgconfigdir = $(libdir)/pkgconfig

include_HEADERS =
parts_HEADERS =
pkgconfig_DATA =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
CLEANFILES = $(EXTRA_PROGRAMS)
# Patterns, because a folder named here would bring its twin in the build tree along.
EXTRA_DIST = bootstrap README.md docs $(srcdir)/proofs/*.md $(srcdir)/proofs/*.g proofs/check-gappa

# FLINT is named again because an archive does not hand on its run path.
BOTH_ARCHIVES = ref/libcore.la src/libcore.la $(FLINT_LIBS)

# The programs and scripts that `make bench` runs.
BENCHMARKS =

.PHONY: bench paper python-package tidy

include tests/files.am
include src/files.am
if WITH_FLINT
include ref/files.am
include cli/files.am
include cli/install.am
include bench/files.am
include examples/files.am
include tests/install/files.am
if SHARED
include python/files.am
endif
endif

# `make tidy` runs clang-tidy on every C file of a git checkout; with -j, on several at once.
tidy:
	$(MAKE) $$(git -C $(srcdir) ls-files '*.c' | $(SED) 's/c$$/tidy/')
.c.tidy:
	clang-tidy --quiet $< -- $(DEFS) -I. $(AM_CPPFLAGS) $(GSL_CFLAGS) -std=c11 -fopenmp
