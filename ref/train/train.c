#include <qinet/train_function.h>

#include "ref/function/survey.h"

qinet_status qinet_train_function(qinet_network **network, qinet_train_report *report,
                                  const qinet_function *function, qinet_interval interval,
                                  const qinet_train_options *options, qinet_error *error) {
    QINET_TRY(qinet_interval_check(interval, error));
    /* The survey only vets the function: training learns nothing from it. */
    qinet_survey survey;
    QINET_TRY(qinet_function_survey(&survey, function, 0, interval.lower, interval.upper,
                                    options ? &options->control : NULL, error));
    qinet_survey_clear(&survey);

    qinet_network *trained;
    QINET_TRY(qinet_train(&trained, report, qinet_function_target(function, 0), interval, options,
                          error));
    qinet_status status = qinet_network_label(&trained, qinet_function_expression(function), error);
    if (status == QINET_OK)
        *network = trained;
    else
        qinet_network_free(trained);
    return status;
}
