/* How many digits of an fp64 result of your own are right? Here the result is the cardinal
 * coefficient c_0 / h for sech^2 / 2, by the trapezoid rule on 1 / D in plain doubles.
 *
 *     cc check_reference.c $(pkg-config --cflags --libs qinet-ref) -lm
 */
#include <math.h>
#include <qinet_ref.h>
#include <stdio.h>

static double my_coefficient(double lambda) {
    const int nodes = 512, terms = 200;
    double sum = 0;
    for (int i = 0; i < nodes; i++) {
        double theta = 2 * acos(-1) * i / nodes, normalizer = 0;
        for (int k = -terms; k <= terms; k++)
            normalizer += lambda / 2 / pow(cosh(lambda * k), 2) * cos(k * theta);
        sum += 1 / normalizer;
    }
    return sum / nodes;
}

int main(void) {
    for (int halvings = 0; halvings <= 2; halvings++) {
        double lambda = ldexp(1, -halvings);
        qinet_cardinal_options options;
        qinet_cardinal_defaults(&options);
        options.lambda.value = lambda;
        qinet_error error;
        qinet_cardinal *cardinal;
        if (qinet_cardinal_new(&cardinal, &options, &error) != QINET_OK) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        const qinet_enclosure *truth = qinet_cardinal_coefficient(cardinal, 0);
        double mine = my_coefficient(lambda);
        double distance = fmax(fabs(mine - truth->lower), fabs(mine - truth->upper));
        printf("lambda %-4g  mine %-18.17g  reference %s  about %.0f digits agree\n", lambda, mine,
               truth->mid, floor(-log10(distance / truth->lower)));
        qinet_cardinal_free(cardinal);
    }
    return 0;
}
