#include "src/construct/scheme.h"

#include "src/construct/profile.h"

/* The least valid bandwidth, rounded up to three decimals. */
static double least_bandwidth(qinet_activation activation) {
    int thousandths = 1;
    while (qinet_profile_lost_bits(activation, thousandths / 1000.0) > QINET_MAX_LOST_BITS)
        thousandths++;
    return thousandths / 1000.0;
}

qinet_status qinet_scheme_check_kernel(qinet_activation activation, double bandwidth,
                                       qinet_error *error) {
    const char *name = qinet_activation_name(activation), *fault = NULL;
    if (!name)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "there is no activation number %d",
                          (int)activation);
    if (!(bandwidth > 0))
        fault = "is not positive";
    else if (bandwidth > QINET_MAX_BANDWIDTH)
        fault = "is too large: the kernels would not reach their neighbours";
    else if (qinet_profile_lost_bits(activation, bandwidth) > QINET_MAX_LOST_BITS)
        fault = "is too small: the cardinal coefficients would be so large that their convolution "
                "cancels nearly every digit";
    if (fault)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT,
                          "lambda = %g %s; for %s it must lie between %g and %g", bandwidth, fault,
                          name, least_bandwidth(activation), QINET_MAX_BANDWIDTH);
    return QINET_OK;
}

qinet_status qinet_scheme_check(const qinet_scheme *scheme, qinet_error *error) {
    QINET_TRY(qinet_scheme_check_kernel(scheme->activation, scheme->bandwidth, error));
    QINET_TRY(qinet_interval_check(scheme->interval, error));
    if (scheme->cells == 0)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the number of cells must be at least 1");
    if (scheme->stencil > QINET_MAX_STENCIL)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "a stencil of %zu is past the limit of %zu: the cardinal coefficients "
                          "are negligible long before that",
                          scheme->stencil, QINET_MAX_STENCIL);
    double width = (double)scheme->cells + 2 * (double)scheme->halo + 1;
    if (qinet_scheme_order(scheme) == 2)
        width += 2;
    if (width > (double)QINET_MAX_WIDTH)
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "%zu cells and a halo of %zu make %.0f neurons, past the limit of %zu",
                          scheme->cells, scheme->halo, width, QINET_MAX_WIDTH);

    double slope = scheme->bandwidth / qinet_scheme_spacing(scheme).high;
    qinet_interval span = qinet_scheme_span(scheme);
    if (!isfinite(slope * span.lower) || !isfinite(slope * span.upper))
        return QINET_FAIL(error, QINET_ERROR_LIMIT,
                          "the grid on [%g, %g] has nodes or slopes past the largest double",
                          scheme->interval.lower, scheme->interval.upper);
    return QINET_OK;
}

unsigned qinet_scheme_order(const qinet_scheme *scheme) {
    return qinet_activation_lookup(scheme->activation)->order;
}

size_t qinet_scheme_kernel_count(const qinet_scheme *scheme) {
    return scheme->cells + 2 * scheme->halo + 1;
}

size_t qinet_scheme_sample_count(const qinet_scheme *scheme) {
    return qinet_scheme_kernel_count(scheme) + 2 * scheme->stencil;
}

qinet_interval qinet_scheme_span(const qinet_scheme *scheme) {
    size_t last = qinet_scheme_sample_count(scheme) - 1;
    return (qinet_interval){qinet_scheme_sample_node(scheme, 0).high,
                            qinet_scheme_sample_node(scheme, last).high};
}

double qinet_scheme_anchor(const qinet_scheme *scheme) {
    return scheme->interval.lower / 2 + scheme->interval.upper / 2;
}

qinet_dd qinet_scheme_spacing(const qinet_scheme *scheme) {
    return qinet_dd_div(qinet_dd_sum(scheme->interval.upper, -scheme->interval.lower),
                        (qinet_dd){(double)scheme->cells, 0});
}

/* As a weighted mean of the ends, a node that is a double comes out exact even if h is not one. */
qinet_dd qinet_scheme_node(const qinet_scheme *scheme, double m) {
    double cells = (double)scheme->cells;
    qinet_dd sum = qinet_dd_add(qinet_dd_product(scheme->interval.lower, cells - m),
                                qinet_dd_product(scheme->interval.upper, m));
    return qinet_dd_div(sum, (qinet_dd){cells, 0});
}

qinet_dd qinet_scheme_sample_node(const qinet_scheme *scheme, size_t i) {
    return qinet_scheme_node(scheme, (double)i - (double)(scheme->halo + scheme->stencil));
}

qinet_dd qinet_scheme_place(const qinet_scheme *scheme, double x) {
    return qinet_dd_div(qinet_dd_sum(x, -scheme->interval.lower), qinet_scheme_spacing(scheme));
}

qinet_status qinet_scheme_nodes(double *x, double *low, const qinet_scheme *scheme,
                                qinet_error *error) {
    QINET_TRY(qinet_scheme_check(scheme, error));
    for (size_t i = 0; i < qinet_scheme_sample_count(scheme); i++) {
        qinet_dd node = qinet_scheme_sample_node(scheme, i);
        x[i] = node.high;
        if (low)
            low[i] = node.low;
    }
    return QINET_OK;
}

qinet_status qinet_check_finite(const char *name, const double *values, size_t count,
                                qinet_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "%s %zu is not finite: %g", name, i,
                              values[i]);
    return QINET_OK;
}

qinet_status qinet_extended_read(qinet_dd *copy, qinet_extended numbers, size_t count,
                                 const char *name, qinet_error *error) {
    size_t given = numbers.high ? numbers.count : 0;
    if (given != count)
        return QINET_FAIL(error, QINET_ERROR_ARGUMENT, "the number of %s must be %zu, not %zu",
                          name, count, given);
    for (size_t i = 0; i < count; i++) {
        copy[i] = qinet_dd_sum(numbers.high[i], numbers.low ? numbers.low[i] : 0);
        if (!isfinite(copy[i].high))
            return QINET_FAIL(error, QINET_ERROR_DOMAIN, "entry %zu of the %s is not finite: %g", i,
                              name, copy[i].high);
    }
    return QINET_OK;
}

int qinet_extended_normalize(qinet_dd *numbers, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(numbers[i].high));
    int exponent = largest > 0 ? ilogb(largest) : 0;
    for (size_t i = 0; i < count; i++)
        numbers[i] =
            (qinet_dd){ldexp(numbers[i].high, -exponent), ldexp(numbers[i].low, -exponent)};
    return exponent;
}
