#include "tests/support/networks.h"

#include "tests/support/check.h"
#include <math.h>
#include <stdlib.h>

qinet_network *network_make(qinet_parameters parameters) {
    qinet_network *network = NULL;
    ASSERT_OK(qinet_network_new(&network, &parameters, &error));
    return network;
}

qinet_network *network_random(qinet_random *random, qinet_activation activation,
                              qinet_interval interval, size_t width, double sharpness) {
    double *w = malloc(3 * width * sizeof *w), *b = w + width, *v = b + width;
    cr_assert_not_null(w);
    double radius = (interval.upper - interval.lower) / 2;
    for (size_t j = 0; j < width; j++) {
        double centre = interval.lower + radius * qinet_random_uniform(random, -0.2, 2.2);
        double size = exp(qinet_random_uniform(random, log(0.1), log(sharpness))) / radius;
        double kind = qinet_random_uniform(random, -1, 1);
        w[j] = fabs(kind) < 0.05 ? 0 : copysign(size, kind);
        b[j] = w[j] == 0 ? 40 * kind : -w[j] * centre;
        v[j] = qinet_random_uniform(random, -1, 1);
    }
    double constant = qinet_random_uniform(random, -1, 1);
    qinet_network *network =
        network_make((qinet_parameters){activation, interval, width, w, b, v, constant, NULL});
    free(w);
    return network;
}
