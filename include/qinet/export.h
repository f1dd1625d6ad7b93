/* A network as a header for C99 and C++ that needs nothing but libm. */
#ifndef QINET_EXPORT_H
#define QINET_EXPORT_H

#include <qinet/control.h>
#include <qinet/network.h>
#include <stdio.h>

QINET_BEGIN_DECLS

typedef struct {
    /* The header defines double NAME_eval(double x), and NAME_lower and NAME_upper. Default "net".
     */
    const char *name;
    /* By default the function is a plain forward pass, to which forward_error applies. With this
     * set it reads the evaluator's table, to which eval_error applies. */
    bool table;
    const char *remark; /* a line for the comment at the top, such as the bound; default NULL */
    qinet_control control;
} qinet_export_options;

QINET_API void qinet_export_defaults(qinet_export_options *options);

/* The caller checks the stream for errors. */
QINET_API QINET_CHECKED qinet_status qinet_export(FILE *stream, const qinet_network *network,
                                                  const qinet_export_options *options,
                                                  qinet_error *error);

QINET_END_DECLS

#endif
