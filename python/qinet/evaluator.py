"""Calling a network on numbers and arrays."""

from __future__ import annotations

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _library as c
from ._call import Handle, call, running, whole
from ._library import library
from ._targets import Array, real
from .errors import ArgumentError

_evaluate, _evaluate_at = library.qinet_evaluate, library.qinet_evaluate_at


def _is_block(array: Any) -> bool:
    """Whether C can take it as it is: aligned doubles with no gaps, in either order of the axes."""
    return bool(array.dtype == np.float64 and array.flags.forc and array.flags.aligned)


class Evaluator:
    """A network or one of its derivatives, compiled to a table of polynomials."""

    def __init__(self, network: Handle, order: int, extrapolate: bool) -> None:
        self._handle = Handle(library.qinet_evaluator_free)
        with running() as job:
            options = job.options(c.EvaluatorOptions)
            options.derivative = whole(order, "the order of a derivative", bits=16)
            options.extrapolate = extrapolate
            call(library.qinet_evaluator_new, byref(self._handle), network, byref(options))
        self._address = self._handle.value

    def __call__(self, x: ArrayLike, out: Array | None = None) -> Any:
        """The values at x: a float for a number, or else an array of the same shape."""
        if isinstance(x, float) and out is None:
            value = _evaluate_at(self._address, x)
            if value == value:  # NaN is a failure, which the call below explains
                return value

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
        call(_evaluate, y.ctypes.data, self._address, points.ctypes.data, y.size)
        return float(y) if y.ndim == 0 and out is None else y
