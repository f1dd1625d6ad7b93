/* Certifying within a loop that has surveyed its function already. */
#ifndef QINET_CERTIFY_CERTIFY_H
#define QINET_CERTIFY_CERTIFY_H

#include "ref/certify/distance.h"
#include "ref/function/survey.h"
#include <qinet/certify.h>

/* qinet_certify, given the survey of the same derivative on the network's interval. With
 * options->error_only it is about twice as quick. Unless `witnesses` is NULL, it receives the worst
 * local peaks of the error that exceed options->bound. */
QINET_CHECKED qinet_status qinet_certify_surveyed(
    qinet_certificate *certificate, qinet_witnesses *witnesses, const qinet_network *network,
    const qinet_function *function, const qinet_survey *survey,
    const qinet_certify_options *options, qinet_error *error);

#endif
