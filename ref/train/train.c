#include <qinet/train_function.h>

qinet_status qinet_train_function(qinet_network **network, qinet_train_report *report,
                                  const qinet_function *function, qinet_interval interval,
                                  const qinet_train_options *options, qinet_error *error) {
    QINET_TRY(qinet_function_check(function, interval, options ? &options->control : NULL, error));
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
