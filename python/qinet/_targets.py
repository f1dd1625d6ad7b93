"""Expressions, Python functions, arrays and intervals, in the forms that C takes."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as c
from ._call import Handle, Job, call, text
from ._library import library
from .errors import ArgumentError

Array = NDArray[np.float64]
Function = Union[str, Callable[[Any], Any]]
Ends = tuple[Union[float, str], Union[float, str]]

_NEAREST, DOWN = 0, 1


def constant(value: float | str, rounding: int = _NEAREST) -> float:
    """A number, or the value of an expression such as "2*pi"."""
    if not isinstance(value, str):
        return float(value)
    result = ctypes.c_double()
    call(library.qinet_constant_parse, ctypes.byref(result), text(value), rounding)
    return result.value


def interval(ends: Ends) -> Any:
    if isinstance(ends, str) or len(ends) != 2:
        raise ArgumentError(f"an interval is a pair (lower, upper), not {ends!r}")
    result = c.Interval(*map(constant, ends))
    call(library.qinet_interval_check, result)
    return result


def real(values: ArrayLike) -> NDArray[Any]:
    """An array that converts to doubles with nothing dropped."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiub" or np.ma.is_masked(values):
        raise TypeError(f"qinet takes real numbers, none of them masked, not {array.dtype} values")
    return array


def vector(values: ArrayLike, name: str) -> Array:
    """A row or a column, as contiguous doubles."""
    array = real(values)
    if array.size != max(array.shape, default=1):
        raise ArgumentError(f"{name} must be one row or column, not of shape {array.shape}")
    return np.require(array.ravel(), np.float64, ["C", "A"])


def pointer(array: Array) -> Any:
    return array.ctypes.data_as(c.Doubles)


def samples(x: ArrayLike, y: ArrayLike, job: Job) -> Any:
    xs, ys = vector(x, "x"), vector(y, "y")
    if xs.size != ys.size:
        raise ArgumentError(f"there are {xs.size} values of x but {ys.size} of y")
    job.kept += xs, ys
    return c.Samples(pointer(xs), pointer(ys), xs.size)


def parse(expression: str) -> Handle:
    if not isinstance(expression, str):
        raise TypeError(f"a proof needs an expression such as 'sin(x)', not {expression!r}")
    function = Handle(library.qinet_function_free)
    call(library.qinet_function_parse, ctypes.byref(function), text(expression))
    return function


class _Batches:
    """Calls a function on whole arrays if it answers one with an array, or else point by point."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function
        self.takes_arrays: bool | None = None

    def __call__(self, x: Array) -> NDArray[Any]:
        if self.takes_arrays is None:
            try:
                self.takes_arrays = np.shape(self.function(x[[0, -1]])) == (2,)
            except (TypeError, ValueError):  # as math.sin(array) and `if array > 0` raise
                self.takes_arrays = False
        y = real(self.function(x) if self.takes_arrays else [self.function(t) for t in x.tolist()])
        if y.size != x.size:
            raise ArgumentError(f"the function returned {y.size} values for {x.size} points")
        return y.ravel()


def target(function: Function, job: Job) -> Any:
    if isinstance(function, str):
        job.kept.append(parse(function))
        return library.qinet_function_target(job.kept[-1], 0)
    if not callable(function):
        raise TypeError(f"the target must be an expression or a function, not {function!r}")
    batches = _Batches(function)

    def evaluate(y: Any, _low: Any, x: Any, count: int, _context: Any, _error: Any) -> int:
        def fill() -> None:
            if count:
                points = np.ctypeslib.as_array(x, (count,)).copy()
                np.ctypeslib.as_array(y, (count,))[:] = batches(points)

        return job.run_user_code(fill)

    job.kept.append(c.TargetCallback(evaluate))
    return c.Target(job.kept[-1])
