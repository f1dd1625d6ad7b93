#!/bin/sh
# The shared libraries export exactly what the public headers declare, and libqinet needs no FLINT.
set -eu
export LC_ALL=C
cd "$BUILDDIR"
[ -e .libs/libqinet.so ] && [ -e .libs/libqinet-ref.so ] || exit 77

declared=$(cat "$SRCDIR"/include/qinet/*.h | tr '\n' ' ' |
    grep -oE 'QINET_API [A-Za-z_0-9 *]*qinet_[a-z0-9_]+\(' | sed 's/.*[ *]//; s/(//' | sort)
exported=$(nm -D --defined-only .libs/libqinet.so .libs/libqinet-ref.so |
    awk 'NF == 3 && $3 !~ /^(_init|_fini|_end|_edata|__bss_start)$/ { print $3 }' | sort)
if [ "$declared" != "$exported" ]; then
    echo "declared or exported, but not once each:"
    printf '%s\n%s\n' "$declared" "$exported" | sort | uniq -c | awk '$1 != 2'
    exit 1
fi

# A static link sees the hidden names too.
if [ -e .libs/libqinet.a ] && nm -g --defined-only .libs/libqinet.a .libs/libqinet-ref.a |
    awk 'NF == 3 && $3 !~ /^(qinet_|\.gomp|__)/' | grep .; then
    echo "these names lack the prefix qinet_"
    exit 1
fi

if nm -D --undefined-only .libs/libqinet.so | grep -E ' (arb|acb|arf|flint|fmpz)_'; then
    echo "libqinet calls FLINT"
    exit 1
fi
if nm -D --undefined-only .libs/libqinet.so .libs/libqinet-ref.so |
    grep -E ' (exit|abort|puts|printf|getenv|stdout|stderr)(@|$)'; then
    echo "the libraries must not print, exit or read the environment"
    exit 1
fi
