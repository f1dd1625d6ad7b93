#include "src/support/random.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"
#include <math.h>
#include <qinet.h>
#include <sys/stat.h>

TestSuite(file, .init = scratch_enter, .fini = scratch_leave);

static const qinet_interval unit = {-1, 1};
static const qinet_activation tanh_activation = QINET_TANH;
static const qinet_load_options foreign = {&unit, &tanh_activation};

/* Writes a file by hand, with ' for " in the header. The machines that we test on are all
 * little-endian. */
static void write_file(const char *header, const void *data, size_t size) {
    FILE *file = fopen("net", "wb");
    uint64_t length = strlen(header);
    fwrite(&length, sizeof length, 1, file);
    for (; *header; header++)
        fputc(*header == '\'' ? '"' : *header, file);
    fwrite(data, 1, size, file);
    fclose(file);
}

/* A header for tensors given as "name dtype shape name dtype shape ...", stored in that order. */
static const char *header_of(const char *metadata, const char *tensors) {
    static char header[1024];
    char name[32], dtype[8], shape[32];
    int length = sprintf(header, "{'__metadata__':{%s}", metadata), used;
    for (size_t begin = 0; sscanf(tensors, "%31s %7s %31s%n", name, dtype, shape, &used) == 3;) {
        size_t size = strtoul(dtype + strlen(dtype) - 2, NULL, 10) / 8;
        for (char *extent = shape; *extent; extent += *extent == ',')
            size *= strtoul(extent, &extent, 10);
        length +=
            sprintf(header + length, ",'%s':{'dtype':'%s','shape':[%s],'data_offsets':[%zu,%zu]}",
                    name, dtype, shape, begin, begin + size);
        begin += size;
        tensors += used;
    }
    sprintf(header + length, "}");
    return header;
}

#define OUR_TENSORS "0.weight F64 2,1  0.bias F64 2  2.weight F64 1,2  2.bias F64 1"

static const double numbers[] = {1, 2, 3, 4, 5, 6, 7};

static void assert_is_one_to_seven(const qinet_load_options *options, qinet_network **kept) {
    qinet_network *network;
    ASSERT_OK(qinet_network_load(&network, "net", options, &error));
    const qinet_parameters *p = qinet_network_parameters(network);
    cr_assert_eq(p->width, 2);
    cr_assert_arr_eq(p->slopes, numbers, 16);
    cr_assert_arr_eq(p->biases, numbers + 2, 16);
    cr_assert_arr_eq(p->weights, numbers + 4, 16);
    cr_assert_eq(p->constant, 7);
    if (kept)
        *kept = network;
    else
        qinet_network_free(network);
}

/* These bytes stay as they are: every later release must read them. */
Test(file, reads_format_version_1) {
    write_file("{'__metadata__':{'format_version':'1','activation':'gelu',"
               "'interval':'[0.10000000000000001, 2.0]','target':'sin(x)'},"
               "'0.weight':{'dtype':'F64','shape':[2,1],'data_offsets':[0,16]},"
               "'0.bias':{'dtype':'F64','shape':[2],'data_offsets':[16,32]},"
               "'2.weight':{'dtype':'F64','shape':[1,2],'data_offsets':[32,48]},"
               "'2.bias':{'dtype':'F64','shape':[1],'data_offsets':[48,56]}}  ",
               numbers, sizeof numbers);
    qinet_network *network;
    assert_is_one_to_seven(NULL, &network);
    const qinet_parameters *p = qinet_network_parameters(network);
    cr_assert(p->activation == QINET_GELU && p->interval.lower == 0.1 && p->interval.upper == 2);
    cr_assert_str_eq(p->target, "sin(x)");
    qinet_network_free(network);
    ASSERT_FAILS(qinet_network_load(&network, "net", &foreign, &error), QINET_ERROR_FORMAT, "gelu");
}

static double any_double(qinet_random *random) {
    return ldexp(qinet_random_uniform(random, -1, 1),
                 (int)qinet_random_uniform(random, -1080, 1023));
}

Test(file, keeps_every_bit) {
    qinet_random random = {1};
    static double values[3 * 700];
    for (size_t width = 1; width <= 700; width += width / 2 + 1) {
        for (size_t i = 0; i < 3 * width; i++)
            values[i] = any_double(&random);
        qinet_parameters saved = {.activation = width % QINET_ACTIVATION_COUNT,
                                  .interval = {-fabs(any_double(&random)), 0x1.234567p-1060},
                                  .width = width,
                                  .slopes = values,
                                  .biases = values + width,
                                  .weights = values + 2 * width,
                                  .constant = any_double(&random),
                                  .target = "\"x\"\n\\ π"};
        qinet_network *network, *loaded;
        ASSERT_OK(qinet_network_new(&network, &saved, &error));
        ASSERT_OK(qinet_network_save("net", network, &error));
        ASSERT_OK(qinet_network_load(&loaded, "net", NULL, &error));
        const qinet_parameters *p = qinet_network_parameters(loaded);
        cr_assert(p->width == width && p->activation == saved.activation);
        cr_assert(p->interval.lower == saved.interval.lower &&
                  p->interval.upper == saved.interval.upper && p->constant == saved.constant);
        cr_assert_arr_eq(p->slopes, saved.slopes, 8 * width);
        cr_assert_arr_eq(p->biases, saved.biases, 8 * width);
        cr_assert_arr_eq(p->weights, saved.weights, 8 * width);
        cr_assert_str_eq(p->target, saved.target);
        qinet_network_free(network);
        qinet_network_free(loaded);
    }
}

Test(file, reads_other_names_in_any_order_and_narrow_types) {
    const struct {
        float weights[2], constant;
        uint16_t f16_slopes[2], bf16_biases[2];
    } data = {{5, 6}, 7, {0x3c00, 0x4000}, {0x4040, 0x4080}};
    write_file(
        header_of("'format':'pt'",
                  "head.weight F32 1,2  head.bias F32 1  z.in.weight F16 2,1  z.in.bias BF16 2"),
        &data, sizeof data);
    assert_is_one_to_seven(&foreign, NULL);

    qinet_file_facts facts;
    ASSERT_OK(qinet_file_describe(&facts, "net", &error));
    cr_assert(facts.format_version == 0 && !facts.has_interval && !facts.has_activation);
    cr_assert_str_eq(facts.precision, "BF16");
    qinet_network *network;
    ASSERT_FAILS(qinet_network_load(&network, "net", NULL, &error), QINET_ERROR_FORMAT,
                 "(--on A,B) and its activation");
}

Test(file, reads_transposed_layers) {
    write_file(header_of("", "a.kernel F64 1,2  a.bias F64 2  b.kernel F64 2,1  b.bias F64 1"),
               numbers, sizeof numbers);
    assert_is_one_to_seven(&foreign, NULL);
}

Test(file, orders_the_layers_of_one_neuron_by_their_names) {
    static const char *const names[][2] = {
        {"0", "2"}, {"fc1", "fc2"}, {"net.9", "net.10"}, {"l19", "l100"}, {"z", "output"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *first = names[i][0], *last = names[i][1];
        char tensors[128];
        sprintf(tensors, "%s.bias F64 1  %s.weight F64 1,1  %s.bias F64 1  %s.weight F64 1,1", last,
                last, first, first);
        write_file(header_of("", tensors), numbers, 32);
        qinet_network *network;
        ASSERT_OK(qinet_network_load(&network, "net", &foreign, &error));
        const qinet_parameters *p = qinet_network_parameters(network);
        cr_assert(p->constant == 1 && *p->weights == 2 && *p->biases == 3 && *p->slopes == 4);
        qinet_network_free(network);
    }
}

Test(file, takes_a_missing_bias_for_zero) {
    write_file(header_of("", "a F64 1,2  b F64 2,1"), numbers, 32);
    qinet_network *network;
    ASSERT_OK(qinet_network_load(&network, "net", &foreign, &error));
    const qinet_parameters *p = qinet_network_parameters(network);
    cr_assert(p->slopes[0] == 3 && p->weights[0] == 1 && p->biases[1] == 0 && p->constant == 0);
    qinet_network_free(network);
}

Test(file, refuses_a_file_cut_at_any_byte) {
    write_file(header_of("", OUR_TENSORS), numbers, sizeof numbers);
    struct stat facts;
    cr_assert_eq(stat("net", &facts), 0);
    for (off_t size = facts.st_size; size-- > 0;) {
        cr_assert_eq(truncate("net", size), 0);
        qinet_network *network;
        ASSERT_FAILS(qinet_network_load(&network, "net", &foreign, &error), QINET_ERROR_FORMAT,
                     "'net' is cut off");
    }
}

static void assert_refused(const char *header, const char *words) {
    write_file(header, numbers, sizeof numbers);
    qinet_network *network;
    ASSERT_FAILS(qinet_network_load(&network, "net", &foreign, &error), QINET_ERROR_FORMAT, words);
}

Test(file, names_what_is_wrong) {
    assert_refused("[]", "not an object");
    assert_refused("{'a':", "damaged");
    assert_refused("{}", "0 weight matrices");
    assert_refused("{'a':{'dtype':'F64','shape':[2],'data_offsets':[0,8]}}", "match its shape");
    assert_refused("{'a':{'dtype':'F64','shape':[1],'data_offsets':[8,16]}}", "gap");
    assert_refused(header_of("", OUR_TENSORS "  4.bias F64 1"), "5 tensors");
    assert_refused(header_of("", "a I64 1"), "as I64");
    assert_refused(header_of("", "a F64 4294967296,4294967296"), "a size that is not");
    assert_refused(header_of("", "a F64 2,2  b F64 1,2"), "one input");
    assert_refused(header_of("", "a F64 1,2  b F64 2,1"), "bytes after");
    assert_refused(header_of("", "a.w F64 1,1  a.b F64 1  b.w F64 1,1  b.b F64 1"), "comes first");
    assert_refused(header_of("'format_version':'2'", OUR_TENSORS), "newer qinet");
    assert_refused(header_of("'format_version':'1','activation':'relu'", OUR_TENSORS), "'relu'");
    assert_refused(header_of("'format_version':'1','interval':'0'", OUR_TENSORS), "interval '0'");

    qinet_network *network;
    write_file(header_of("", OUR_TENSORS), (double[]){1, 2, 3, NAN, 5, 6, 7}, sizeof numbers);
    ASSERT_FAILS(qinet_network_load(&network, "net", &foreign, &error), QINET_ERROR_FORMAT,
                 "bias of neuron 1 is not finite");
    scratch_write("net", "PK\3\4 as torch.save writes");
    ASSERT_FAILS(qinet_network_load(&network, "net", NULL, &error), QINET_ERROR_FORMAT,
                 "save_file");
    ASSERT_FAILS(qinet_network_load(&network, ".", NULL, &error), QINET_ERROR_IO, "directory");
    ASSERT_FAILS(qinet_network_load(&network, "absent", NULL, &error), QINET_ERROR_IO, "'absent'");
}
