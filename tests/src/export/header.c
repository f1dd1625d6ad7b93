#include "tests/support/check.h"
#include <qinet/export.h>
#include <stdlib.h>

Test(header, keeps_text_inside_the_comment_and_numbers_exact) {
    const double slope = 0x1p-1074, bias = -0.1, weight = 0x1.fffffffffffffp1023;
    qinet_parameters parameters = {.interval = {0, 1},
                                   .width = 1,
                                   .slopes = &slope,
                                   .biases = &bias,
                                   .weights = &weight,
                                   .target = "*/ int x; /*/ ?\?/\n#error *\\\n/"};
    qinet_network *network;
    ASSERT_OK(qinet_network_new(&network, &parameters, &error));
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    ASSERT_OK(qinet_export(stream, network, NULL, &error));
    fclose(stream);

    cr_assert_eq(strstr(text, "*/"), strstr(text, "*/\n#ifndef"));
    cr_assert(!strstr(text, "?\?") && !strchr(text, '\\') && !strstr(text, "\n#error *"));
    char *row = strstr(text, "    {");
    cr_assert_eq(strtod(row + 5, &row), slope);
    cr_assert_eq(strtod(row + 1, &row), bias);
    cr_assert_eq(strtod(row + 1, &row), weight);
    free(text);
    qinet_network_free(network);
}
