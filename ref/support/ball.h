/* Passing between balls and doubles, with the direction of rounding in the name. */
#ifndef QINET_SUPPORT_BALL_H
#define QINET_SUPPORT_BALL_H

#include <qinet/arb.h>

/* A double that is at least, or at most, every point of the ball; infinite if none is finite. */
double qinet_ball_upper(const arb_t ball);
double qinet_ball_lower(const arb_t ball);

/* The double nearest the ball's middle. */
double qinet_ball_nearest(const arb_t ball);

/* A ball that holds both doubles, of which the first is the lower. */
void qinet_ball_between(arb_t ball, double lower, double upper);

/* The least double that is at least the magnitude. mag_get_d stops at 2^-1000 and 2^1000. */
double qinet_mag_upper(const mag_t magnitude);

/* From the coefficients of p(s) to those of p(scale s). */
void qinet_ball_stretch(arb_ptr coefficients, slong length, const arb_t scale, slong precision);

#endif
