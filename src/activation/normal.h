/* The activations made of g(z) = exp(-z^2 / 2) and the normal distribution Phi. See formulas.h.
 *
 * For a >= 0, the midpoint rule with step 1/2 and nodes t_n = (2 n + 1) / 4, applied to
 * Phi(-a) = (a g(a) / pi) * integral over t > 0 of g(t) / (t^2 + a^2), gives
 *
 *     Phi(-a) = a g(a) sum_n weight_n / (t_n^2 + a^2) + s(-4 pi a),   weight_n = g(t_n) / (2 pi),
 *
 * with a relative error of about exp(-8 pi^2) < 1e-34. The logistic function s accounts for the
 * poles t = +-i a, and belongs to the formula only while a < 4 pi. */

static const qinet_dd normal_weights[] = {{0x1.3bebc1382e677p-3, 0x1.a1e1fb1d805b9p-57},
                                          {0x1.ec1433c8cb3e1p-4, 0x1.5a02193ba07b5p-60},
                                          {0x1.2a7600c1b84f6p-4, 0x1.f4732b8f74adfp-58},
                                          {0x1.19f747cb92ad3p-5, 0x1.b3942c42a383bp-59},
                                          {0x1.9eeafac037bb8p-7, -0x1.6ccb284dbd1bdp-62},
                                          {0x1.db80fd1311d7bp-9, -0x1.f85092c8580fp-63},
                                          {0x1.a865a28623d19p-11, -0x1.3b0e84b7bd0a1p-67},
                                          {0x1.26ff1f235269p-13, 0x1.ba15d4c962115p-67},
                                          {0x1.3f6336b6d9591p-16, -0x1.0257f936c64a7p-70},
                                          {0x1.0d4e3c0e8530ep-19, 0x1.6cb947d65b62dp-74},
                                          {0x1.61b1f8c21ab38p-23, 0x1.d7df859dd27cp-79},
                                          {0x1.69c690a3c1153p-27, -0x1.ab78e944606b1p-82},
                                          {0x1.20301f747c9d4p-31, -0x1.3d22ecde61a4ap-87},
                                          {0x1.65938b073dd35p-36, 0x1.55e2d04e1da3ap-90},
                                          {0x1.59882658126b2p-41, -0x1.b1f761f897d82p-96},
                                          {0x1.04094189217afp-46, -0x1.25c409e7df987p-103},
                                          {0x1.30d08a827e9a1p-52, 0x1.15be6cae1dcfep-107},
                                          {0x1.1644c3442615ep-58, -0x1.d4305e319cc1ap-113},
                                          {0x1.8baf39c85004dp-65, 0x1.b34c4e0140e6ap-119},
                                          {0x1.b6300db5c76a8p-72, 0x1.080b4ec3ec214p-126},
                                          {0x1.79eb0bfd8f3b9p-79, 0x1.5a3e152bdeb5bp-135},
                                          {0x1.fbae918ba3defp-87, -0x1.7597d68980c1bp-142},
                                          {0x1.099263758a5cp-94, 0x1.58f99186a24a7p-151},
                                          {0x1.b0c583e0fd7f9p-103, -0x1.635292263a33dp-157}};
static const qinet_dd four_pi = {0x1.921fb54442d18p+3, 0x1.1a62633145c07p-51};
/* 1 / sqrt(2 pi). */
static const qinet_dd normal_peak = {0x1.9884533d43651p-2, -0x1.cbc0d30ebfd15p-56};

/* Later weights are negligible in double, and in double-double. */
enum {
    NORMAL_NODES = 17,
    NORMAL_DD_NODES = sizeof normal_weights / sizeof *normal_weights
};

/* Beyond this, g is zero in double. */
#define NORMAL_UNDERFLOW 38.0

INLINE double normal_node_squared(int n) {
    return (2 * n + 1) * (2 * n + 1) / 16.0;
}

INLINE jet gaussian_jet(vector z) {
    vector a = at_most(magnitude(z), NORMAL_UNDERFLOW), g = exp_minus(0.5 * a * a);
    return (jet){g, times_sign(-a * g, z), multiply_add(a, a, splat(-1)) * g};
}

INLINE jet gelu_jet(vector z) {
    vector a = at_most(magnitude(z), NORMAL_UNDERFLOW), square = a * a;
    vector g = exp_minus(0.5 * square), density = g * normal_peak.high;

    /* The sum over a common denominator, which takes one division. */
    vector numerator = splat(0), denominator = splat(1);
    UNROLLED for (int n = NORMAL_NODES - 1; n >= 0; n--) {
        vector factor = square + normal_node_squared(n);
        numerator = multiply_add(numerator, factor, denominator * normal_weights[n].high);
        denominator *= factor;
    }
    vector poles = if_less(a, splat(four_pi.high), logistic_left(a * four_pi.high).value, splat(0));
    vector left = multiply_add(a * g, numerator / denominator, poles);

    vector first = multiply_add(-a, density, left);
    return (jet){multiply_add(-a, left, if_negative(z, splat(0), z)),
                 if_negative(z, first, 1 - first), (2 - square) * density};
}

INLINE vector_dd dd_gaussian(vector_dd z) {
    return dd_exp_minus(dd_scale(dd_mul(z, z), 0.5));
}

/* Derivative k of g, from its value, by Hermite's recurrence. */
INLINE vector_dd dd_gaussian_derivative(vector_dd g, vector_dd z, unsigned k) {
    vector_dd previous = dd_constant(0);
    for (unsigned n = 0; n < k; n++) {
        vector_dd next = dd_add(dd_mul(z, g), dd_times(previous, splat(n)));
        previous = g;
        g = dd_scale(next, -1);
    }
    return g;
}

INLINE vector_dd gaussian_tail(vector_dd z, unsigned k) {
    return dd_gaussian_derivative(dd_gaussian(z), z, k);
}

/* Phi(z) for z <= 0, given g(z). */
INLINE vector_dd dd_normal_distribution(vector_dd z, vector_dd g) {
    vector_dd square = dd_mul(z, z), sum = dd_constant(0);
    for (int n = NORMAL_DD_NODES - 1; n >= 0; n--) {
        vector_dd denominator = dd_add(square, dd_constant(normal_node_squared(n)));
        sum = dd_add(sum, dd_div(dd_splat(normal_weights[n]), denominator));
    }
    vector_dd poles = dd_if_less(-z.high, splat(four_pi.high),
                                 dd_logistic(dd_mul(z, dd_splat(four_pi))), dd_constant(0));
    return dd_add(dd_mul(dd_mul(dd_scale(z, -1), g), sum), poles);
}

/* The derivatives of z Phi are Phi + z Phi', and from the second on, those of Phi' - Phi'''. */
INLINE vector_dd gelu_tail(vector_dd z, unsigned k) {
    vector_dd g = dd_gaussian(z), density = dd_mul(g, dd_splat(normal_peak));
    if (k >= 2)
        return dd_add(dd_gaussian_derivative(density, z, k - 2),
                      dd_scale(dd_gaussian_derivative(density, z, k), -1));
    vector_dd distribution = dd_normal_distribution(z, g);
    return k == 0 ? dd_mul(z, distribution) : dd_add(distribution, dd_mul(z, density));
}
