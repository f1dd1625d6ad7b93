"""Calling a network on numbers and arrays."""

from __future__ import annotations

from ctypes import addressof, byref, c_char
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _library as c
from ._call import OK, Handle, call, running, whole
from ._library import library
from ._targets import Array, real
from .errors import ArgumentError

_evaluate, _evaluate_at = library.qinet_evaluate, library.qinet_evaluate_at
_FLOAT64 = np.dtype(np.float64)

# Up to this many points, a copy costs less than asking NumPy for two addresses and their layouts.
_FEW = 2048
# Outside the interval a point costs a sum over the neurons. Signals are heard between such shares.
_EXTRAPOLATED_SHARE = 1 << 16


def _is_block(array: Any) -> bool:
    """Whether C can take it as it is: aligned doubles with no gaps, in either order of the axes."""
    is_double = isinstance(array, np.ndarray) and array.dtype == np.float64
    return bool(is_double and array.flags.forc and array.flags.aligned)


class Table:
    """A network or one of its derivatives, compiled to a table of polynomials."""

    def __init__(self, network: Handle, order: int, extrapolate: bool) -> None:
        self._handle = Handle(library.qinet_evaluator_free)
        with running() as job:
            options = job.options(c.EvaluatorOptions)
            options.derivative = whole(order, "the order of a derivative", bits=16)
            options.extrapolate = extrapolate
            call(library.qinet_evaluator_new, byref(self._handle), network, byref(options))
        self._address, self._extrapolate = self._handle.value, extrapolate

    def evaluate(self, x: ArrayLike, out: Array | None) -> Any:
        """A number and a small array take short ways, and leave a failure for the long one."""
        if out is None:
            if isinstance(x, float):
                value = _evaluate_at(self._address, x)
                if value == value:
                    return value
            elif type(x) is np.ndarray and x.dtype is _FLOAT64 and x.ndim and 0 < x.size <= _FEW:
                y = x.copy()
                place = addressof(c_char.from_buffer(y))
                if _evaluate(place, self._address, place, y.size, None) == OK:
                    return y
        return self._evaluate_any(x, out)

    def _evaluate_any(self, x: ArrayLike, out: Array | None) -> Any:
        points = real(x)
        y = np.empty_like(points, np.float64) if out is None else out
        if out is not None and not (_is_block(y) and y.flags.writeable and y.shape == points.shape):
            raise ArgumentError(
                f"out must be a writable, contiguous float64 array of shape {points.shape}"
            )
        # Points that C cannot read where they are go into y, and are replaced there.
        if points is not y and (
            not (_is_block(points) and points.strides == y.strides)
            or (out is not None and np.may_share_memory(points, y))
        ):
            y[...] = points
            points = y
        share = _EXTRAPOLATED_SHARE if self._extrapolate else y.size + 1
        for start in range(0, y.size, share):
            target, source = (array.ctypes.data + start * y.itemsize for array in (y, points))
            call(_evaluate, target, self._address, source, min(share, y.size - start))
        return float(y) if y.ndim == 0 and out is None else y
