/* The real numbers that a scheme defines, enclosed without the help of libqinet. */
#include "ref/bound/constants.h"

#include "ref/network/activation.h"

void qinet_exact_spacing(arb_t spacing, const qinet_scheme *scheme, slong precision) {
    arb_t lower;
    arb_init(lower);
    arb_set_d(lower, scheme->interval.lower);
    arb_set_d(spacing, scheme->interval.upper);
    arb_sub(spacing, spacing, lower, precision);
    arb_div_ui(spacing, spacing, scheme->cells, precision);
    arb_clear(lower);
}

void qinet_exact_point(arb_t x, const qinet_scheme *scheme, const arb_t place, slong precision) {
    arb_t spacing, cells;
    arb_init(spacing);
    arb_init(cells);
    qinet_exact_spacing(spacing, scheme, precision);
    arb_set_d(cells, (double)scheme->cells / 2);
    arb_add(cells, cells, place, precision);
    arb_set_d(x, scheme->interval.lower);
    arb_addmul(x, spacing, cells, precision);
    arb_clear(spacing);
    arb_clear(cells);
}

/* act^(r)(0) / K(0). */
void qinet_exact_mass(arb_t mass, qinet_activation activation, slong precision) {
    const qinet_kernel *kernel = qinet_kernel_lookup(activation);
    arb_ptr series = _arb_vec_init(kernel->order + 1);
    arb_zero(mass);
    qinet_activation_series(series, activation, mass, kernel->order + 1, precision);
    kernel->value(mass, mass, precision);
    arb_div(mass, series + kernel->order, mass, precision);
    arb_fac_ui(series, kernel->order, precision);
    arb_mul(mass, mass, series, precision);
    _arb_vec_clear(series, kernel->order + 1);
}
