/* The kernel K of an activation, its transform F, its normalizer D and the cardinal coefficients,
 * as balls. Each result holds for every point of the balls that are given. */
#ifndef QINET_KERNEL_H
#define QINET_KERNEL_H

#include <qinet/arb.h>
#include <qinet/bound.h>
#include <qinet/cardinal.h>

QINET_BEGIN_DECLS

/* None of these three fails: at a pole, or for arguments out of range, the result is not finite. */

/* K(x): the derivative of the activation that is a bump, scaled to unit mass. */
QINET_API void qinet_kernel_value(arb_t value, qinet_activation activation, const arb_t x,
                                  slong precision);

/* F(xi): the integral of K(x) exp(-i xi x), continued to complex xi. */
QINET_API void qinet_kernel_transform(acb_t value, qinet_activation activation, const acb_t xi,
                                      slong precision);

/* D(theta): the sum of F((theta + 2 pi m) / lambda) over all integers m. */
QINET_API void qinet_kernel_normalizer(acb_t value, qinet_activation activation, const arb_t lambda,
                                       const acb_t theta, slong precision);

/* qinet_cardinal_new with balls in place of options->lambda and, unless it is NULL, of
 * options->sigma. A wide ball gives fewer digits than were asked for, or QINET_ERROR_UNDECIDED. */
QINET_API QINET_CHECKED qinet_status
qinet_cardinal_new_from_balls(qinet_cardinal **cardinal, const arb_t lambda, const arb_t sigma,
                              const qinet_cardinal_options *options, qinet_error *error);

/* The balls behind qinet_cardinal_get and qinet_cardinal_coefficient, or NULL as there. */
QINET_API arb_srcptr qinet_cardinal_ball(const qinet_cardinal *cardinal,
                                         qinet_cardinal_figure figure);
QINET_API arb_srcptr qinet_cardinal_coefficient_ball(const qinet_cardinal *cardinal, size_t j);

/* The exact outer weights of the scheme's network for the function, in N + 2 R + 1 initialised
 * balls. qinet/bound.h says how far from them the stored weights may be. */
QINET_API QINET_CHECKED qinet_status qinet_bound_weights(arb_ptr weights,
                                                         const qinet_function *function,
                                                         const qinet_scheme *scheme,
                                                         const qinet_control *control,
                                                         qinet_error *error);

QINET_END_DECLS

#endif
