/* Germs, and their sums and products. germ.c applies functions to them. */
#ifndef QINET_FUNCTION_GERM_ARITHMETIC_H
#define QINET_FUNCTION_GERM_ARITHMETIC_H

#include "ref/function/anchor.h"

/* At a distance t in (0, reach] from the anchor, the function is constant + t^power U(t), where
 * U(t) lies in `factor`, and tends to `lead` as t -> 0, unless that is NULL. */
typedef struct {
    const qinet_node *constant; /* NULL if nothing is known */
    fmpq_t power;
    arb_t factor;
    const qinet_node *lead;
} qinet_germ;

/* The stretch that germs live on. */
typedef struct {
    qinet_anchor *anchor;
    int side;
    arb_t reach;     /* exact */
    qinet_jets jets; /* on a ball that holds the stretch and the anchor */
    qinet_memo germs;
    bool hopeless;
} qinet_stretch;

/* A new germ says nothing. */
void qinet_germ_init(qinet_germ *germ);
void qinet_germ_clear(qinet_germ *germ);
void qinet_germ_set(qinet_germ *germ, const qinet_germ *other);

/* Multiplies the ball by an enclosure of t^power on the stretch, for a power of at least 0. */
void qinet_stretch_weigh(arb_t ball, const qinet_stretch *stretch, const fmpq_t power);

/* Encloses a germ whose power is at least 0. */
void qinet_germ_range(arb_t range, const qinet_stretch *stretch, const qinet_germ *germ);

/* These work in place, on germs that are known. */

/* Makes the constant the germ's limit if it has one, and zero if its power is negative. */
void qinet_germ_settle(qinet_germ *germ, const qinet_stretch *stretch);
void qinet_germ_negate(qinet_germ *germ, const qinet_stretch *stretch);
void qinet_germ_add(qinet_germ *germ, const qinet_stretch *stretch, const qinet_germ *other);
void qinet_germ_multiply(qinet_germ *germ, const qinet_stretch *stretch, const qinet_germ *other);

#endif
