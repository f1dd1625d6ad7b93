#!/bin/sh
# Runs python.py on the package in the build tree. Without NumPy, it is skipped.
"$PYTHON" -c 'import numpy' 2>/dev/null || exit 0
PYTHONPATH="$BUILDDIR/python" exec "$PYTHON" -B "$SRCDIR/bench/python.py"
