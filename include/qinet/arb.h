/* Arb, which is a library of its own beside FLINT 2 and a part of FLINT 3. */
#ifndef QINET_ARB_H
#define QINET_ARB_H

/* FLINT 3 declares its conversions from and to MPFR only if this comes first. */
#include <mpfr.h>

#include <flint/flint.h>
#include <flint/fmpq.h>

#if __FLINT_RELEASE >= 30000
#include <flint/acb_dft.h>
#include <flint/acb_hypgeom.h>
#include <flint/acb_poly.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>

#include <flint/acb.h>
#include <flint/arb.h>
#else
#include <acb_dft.h>
#include <acb_hypgeom.h>
#include <arb_hypgeom.h>
#include <arb_poly.h>
#endif

#endif
