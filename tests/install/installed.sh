#!/bin/sh
# For `make installcheck`: uses the installed program, headers and libraries as a user would.
set -eux
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PKG_CONFIG_PATH="$LIBDIR/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
export LD_LIBRARY_PATH="$LIBDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

"$BINDIR/qinet" fit 'sin(2*pi*x)' -o sin.safetensors | grep proved

# shellcheck disable=SC2046
{
    $CC "$SRCDIR/examples/surrogate.c" -o surrogate $(pkg-config --cflags --libs qinet) -lm
    $CC "$SRCDIR/examples/own_function.c" -o own_function $(pkg-config --cflags --libs qinet-ref)
    for header in "$INCLUDEDIR"/qinet*.h "$INCLUDEDIR"/qinet/*.h; do
        echo "#include \"$header\"" | c++ -x c++ -fsyntax-only -Wall $(pkg-config --cflags qinet-ref) -
    done
    printf '#include <qinet_ref.h>\nint main() { return !qinet_verdict_name(QINET_PROVED) || !qinet_version(); }' |
        c++ -x c++ - -o from_cxx $(pkg-config --cflags --libs qinet-ref)
}
./surrogate
./own_function
./from_cxx
