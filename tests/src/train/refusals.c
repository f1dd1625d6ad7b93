#include "tests/src/train/fixture.h"

static qinet_status attempt(qinet_samples samples, qinet_train_options options,
                            qinet_error *error) {
    qinet_network *network = NULL;
    qinet_status status =
        qinet_train_samples(&network, NULL, samples, NULL, &unit_interval, &options, error);
    cr_assert_null(network);
    return status;
}

Test(train_refusals, bad_samples) {
    table t;
    qinet_train_options options = options_for(QINET_OPTIMIZER_GRID, 8, 0);
    qinet_samples samples = tabulate(&t, sine);
    t.y[6] = NAN;
    ASSERT_FAILS(attempt(samples, options, &error), QINET_ERROR_ARGUMENT, "index 6 is not finite");
    t.x[1] = t.x[0];
    samples.count = 0;
    ASSERT_FAILS(attempt(samples, options, &error), QINET_ERROR_ARGUMENT, "no samples");
    for (samples.count = 1; samples.count <= 2; samples.count++)
        ASSERT_FAILS(attempt(samples, options, &error), QINET_ERROR_ARGUMENT, "two different x");
}

Test(train_refusals, bad_options) {
    table t;
    qinet_samples samples = tabulate(&t, sine);
    ASSERT_FAILS(attempt(samples, options_for(QINET_OPTIMIZER_LM, 0, 0), &error),
                 QINET_ERROR_ARGUMENT, "width");
    ASSERT_FAILS(attempt(samples, options_for(QINET_OPTIMIZER_COUNT, 8, 0), &error),
                 QINET_ERROR_ARGUMENT, "optimizer");
    qinet_train_options options = options_for(QINET_OPTIMIZER_ADAM, 8, 0);
    options.learning_rate = NAN;
    ASSERT_FAILS(attempt(samples, options, &error), QINET_ERROR_ARGUMENT, "learning rate");
    options.start = QINET_START_NETWORK;
    ASSERT_FAILS(attempt(samples, options, &error), QINET_ERROR_ARGUMENT, "initial network");
    ASSERT_FAILS(qinet_optimizer_parse(&options.optimizer, "sgd", &error), QINET_ERROR_ARGUMENT,
                 "grid, lm, adam, lbfgs, bfgs, ssbroyden, adam+ssbroyden");
}

Test(train_refusals, sizes_past_the_memory_limit) {
    table t;
    qinet_samples samples = tabulate(&t, sine);
    ASSERT_FAILS(attempt(samples, options_for(QINET_OPTIMIZER_BFGS, 10000, 0), &error),
                 QINET_ERROR_LIMIT, "10000 neurons on 256 samples with bfgs needs");
    ASSERT_FAILS(attempt(samples, options_for(QINET_OPTIMIZER_LM, QINET_MAX_WIDTH, 0), &error),
                 QINET_ERROR_LIMIT, "memory");
    ASSERT_FAILS(attempt(samples, options_for(QINET_OPTIMIZER_GRID, SIZE_MAX, 0), &error),
                 QINET_ERROR_LIMIT, "width");
}

Test(train_refusals, divergence) {
    table t;
    qinet_train_options options = options_for(QINET_OPTIMIZER_ADAM, 8, 0);
    for (int exponent = 9; exponent < 300; exponent *= 3) {
        options.learning_rate = pow(10, exponent);
        ASSERT_FAILS(attempt(tabulate(&t, sine), options, &error), QINET_ERROR_TOLERANCE,
                     "diverged at step 1");
    }
}
