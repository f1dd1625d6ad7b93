#include <qinet/target.h>

#include <float.h>
#include <math.h>
#include <string.h>

qinet_status qinet_target_sample(double *y, double *low, qinet_target target, const double *x,
                                 size_t count, qinet_error *error) {
    if (!target.evaluate)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the target has no callback");
    memset(low, 0, count * sizeof *low);
    qinet_error cause = {"the target's callback failed"};
    qinet_status status = target.evaluate(y, low, x, count, target.context, &cause);
    if (status != QINET_OK)
        return QINET_FAIL(error, status, "%s", cause.message);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(y[i] + low[i]))
            return QINET_FAIL(error, QINET_ERROR_DOMAIN, "the target is %s at x = %.17g",
                              isnan(y[i]) ? "undefined" : "infinite", x[i]);
    return QINET_OK;
}

double qinet_default_tolerance(double size, double variation) {
    return 1e-15 * fmax(size, fmin(variation, DBL_MAX) / 8);
}
