/* A proved network for a function that expressions lack: the Fresnel integral S, from Arb.
 *
 *     cc own_function.c $(pkg-config --cflags --libs qinet-ref)
 */
#include <qinet/series.h>
#include <qinet_ref.h>
#include <stdio.h>

static void fresnel_s(arb_poly_t y, const arb_poly_t x, slong length, slong precision,
                      void *context) {
    (void)context;
    arb_poly_t cosine_integral;
    arb_poly_init(cosine_integral);
    arb_hypgeom_fresnel_series(y, cosine_integral, x, 1, length, precision);
    arb_poly_clear(cosine_integral);
}

int main(void) {
    qinet_error error;
    qinet_function *function = NULL;
    qinet_network *network = NULL;
    qinet_certificate certificate;
    qinet_status status = qinet_function_from_series(&function, fresnel_s, NULL, &error);
    if (status == QINET_OK)
        status = qinet_fit_function(&network, &certificate, NULL, function, (qinet_interval){0, 4},
                                    NULL, &error);
    if (status == QINET_OK)
        printf("%zu neurons; the error is proved to be at most %.17g\n",
               qinet_network_parameters(network)->width, certificate.upper);
    else
        fprintf(stderr, "%s\n", error.message);
    qinet_network_free(network);
    qinet_function_free(function);
    return status != QINET_OK;
}
