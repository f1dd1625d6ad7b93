#!/bin/sh
# The C examples run, and print the right values.
set -eux
cd "$BUILDDIR/examples"
# 2 K(sin 1) / pi
./surrogate | grep '^surrogate = 1.328904451915'
./check_reference | grep 'lambda 0.25 .* reference 398428.146233287301'
./own_function | grep -E 'at most ([0-9.]*e-1[67]|1e-15)$'
