#!/bin/sh
# Runs the tests of the Python package from the build tree. Without NumPy and pytest, it is skipped.
"$PYTHON" -c 'import numpy, pytest' || exit 77
export PYTHONPATH="$BUILDDIR/python" PYTHONDONTWRITEBYTECODE=1
exec "$PYTHON" -m pytest -q -rs -p no:cacheprovider "$SRCDIR/tests/python" "$@"
