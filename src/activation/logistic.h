/* The activations made of the logistic function s(z) = 1 / (1 + exp(-z)). See formulas.h. */

/* s(-a) and its derivative s(-a) s(a), for a >= 0. */
INLINE jet logistic_left(vector a) {
    vector e = exp_minus(a), right = 1 / (1 + e), left = e * right, slope = left * right;
    return (jet){left, slope, slope * (right - left)};
}

INLINE jet sigmoid_jet(vector z) {
    jet s = logistic_left(magnitude(z));
    return (jet){if_negative(z, s.value, 1 - s.value), s.first, times_sign(-s.second, z)};
}

INLINE jet silu_jet(vector z) {
    vector a = at_most(magnitude(z), EXP_UNDERFLOW);
    jet s = logistic_left(a);
    vector first = multiply_add(-a, s.first, s.value);
    return (jet){multiply_add(-a, s.value, if_negative(z, splat(0), z)),
                 if_negative(z, first, 1 - first), multiply_add(-a, s.second, 2 * s.first)};
}

/* With e = exp(-2 |z|), tanh |z| is (1 - e) / (1 + e), or 1 - 2 e / (1 + e). Of the two quotients
 * the smaller is taken, as it has the smaller error. 1 - e is formed from the parts of e, which
 * keeps its relative accuracy near zero. */
INLINE jet tanh_jet(vector z) {
    vector_dd parts = exp_minus_parts(2 * magnitude(z));
    vector e = parts.high + parts.low, crossing = splat(1.0 / 3);
    vector quotient = if_less(parts.high, crossing, -2 * e, (1 - parts.high) - parts.low) / (1 + e);
    vector size = if_less(parts.high, crossing, 1 + quotient, quotient);
    vector value = times_sign(size, z);
    vector first = if_less(parts.high, crossing, -quotient * (2 + quotient),
                           multiply_add(-size, size, splat(1)));
    return (jet){value, first, -2 * value * first};
}

INLINE jet sech2_jet(vector z) {
    jet t = tanh_jet(z);
    return (jet){t.first, t.second, t.first * multiply_add(t.first, splat(-6), splat(4))};
}

INLINE vector_dd dd_logistic(vector_dd z) {
    vector_dd e = dd_exp_minus(dd_scale(z, -1));
    return dd_div(e, dd_add_smaller(dd_constant(1), e));
}

/* Derivative k <= 5 of the logistic function, from its value s. With u = s (1 - s) they are u,
 * u (1 - 2 s), u (1 - 6 u), u (1 - 2 s) (1 - 12 u) and u (1 - 30 u + 120 u^2). */
INLINE vector_dd dd_logistic_derivative(vector_dd s, unsigned k) {
    if (k == 0)
        return s;
    vector_dd u = dd_mul(s, dd_add_smaller(dd_constant(1), dd_scale(s, -1))), result = u;
    if (k % 2 == 0)
        result = dd_mul(result, dd_plus(dd_scale(s, -2), 1));
    if (k <= 2)
        return result;
    vector_dd factor =
        k == 5 ? dd_plus(dd_times(u, splat(120)), -30) : dd_constant(k == 3 ? -6 : -12);
    return dd_mul(result, dd_plus(dd_mul(factor, u), 1));
}

INLINE vector_dd sigmoid_tail(vector_dd z, unsigned k) {
    return dd_logistic_derivative(dd_logistic(z), k);
}

/* Leibniz's rule for z s(z). */
INLINE vector_dd silu_tail(vector_dd z, unsigned k) {
    vector_dd s = dd_logistic(z), tail = dd_mul(z, dd_logistic_derivative(s, k));
    return k == 0 ? tail : dd_add(tail, dd_times(dd_logistic_derivative(s, k - 1), splat(k)));
}

/* tanh z + 1 = 2 s(2 z). */
INLINE vector_dd tanh_tail(vector_dd z, unsigned k) {
    return dd_scale(sigmoid_tail(dd_scale(z, 2), k), 2 << k);
}

INLINE vector_dd sech2_tail(vector_dd z, unsigned k) {
    return tanh_tail(z, k + 1);
}
