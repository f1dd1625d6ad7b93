"""Expressions, Python functions, arrays and intervals, in the forms that C takes."""

from __future__ import annotations

import ctypes
import reprlib
from collections.abc import Callable, Sequence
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

# What math.sin(array), `if array > 0`, array.is_integer() and a float's x[0] raise.
_WRONG_KIND = TypeError, ValueError, AttributeError


def constant(value: float | str, rounding: int = _NEAREST) -> float:
    """A number, or the value of an expression such as "2*pi"."""
    if not isinstance(value, str):
        return float(value)
    result = ctypes.c_double()
    call(library.qinet_constant_parse, ctypes.byref(result), text(value), rounding)
    return result.value


def interval(ends: Ends) -> Any:
    if np.shape(ends) != (2,):
        raise ArgumentError(f"an interval is a pair (lower, upper), not {ends!r}")
    result = c.Interval(*map(constant, ends))
    call(library.qinet_interval_check, result)
    return result


def real(values: ArrayLike) -> NDArray[Any]:
    """An array of real numbers. Those of other types, such as mpmath's, are rounded to doubles."""
    array = np.asarray(values)
    if np.ma.is_masked(values):
        raise TypeError("qinet takes no masked values: fill them in or leave them out")
    if array.dtype.kind in "fiub":
        return array
    for value in array.ravel().tolist():
        if array.dtype != object or isinstance(value, complex) or not hasattr(value, "__float__"):
            raise TypeError(f"qinet takes real numbers, not {reprlib.repr(value)}")
    return array.astype(np.float64)


def vector(values: ArrayLike, name: str) -> Array:
    """A row or a column, as contiguous doubles."""
    array = real(values)
    if array.size != max(array.shape, default=1):
        raise ArgumentError(f"{name} must be one row or column, not of shape {array.shape}")
    return np.require(array.ravel(), np.float64, ["C", "A"])


def pointer(array: Array) -> Any:
    return array.ctypes.data_as(c.Doubles)


def samples(pair: Sequence[ArrayLike], job: Job) -> Any:
    if len(pair) != 2:
        raise ArgumentError(f"samples are a pair (x, y), not {len(pair)} items")
    xs, ys = vector(pair[0], "x"), vector(pair[1], "y")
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
    """Calls a function on whole arrays if it treats each element alone, or else point by point."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function
        self.takes_arrays: bool | None = None

    def _is_elementwise(self, x: Array) -> bool:
        try:
            together = real(self.function(x.copy())).ravel()
        except _WRONG_KIND:
            return False
        if together.size != x.size:
            return False
        try:
            apart = real([self.function(t) for t in x.tolist()]).ravel()
        except _WRONG_KIND:
            return True
        # A function meant for floats may still run on an array, as x / np.dot(x, x) does.
        return apart.size != x.size or np.allclose(together, apart, 1e-6, 0, equal_nan=True)

    def __call__(self, x: Array) -> NDArray[Any]:
        if self.takes_arrays is None:
            self.takes_arrays = self._is_elementwise(x[[0, x.size // 3, -1]])
        y = real(self.function(x) if self.takes_arrays else [self.function(t) for t in x.tolist()])
        if y.size != x.size:
            raise ArgumentError(f"the function returned {y.size} values for {x.size} points")
        return y.ravel()


def target(function: Function, job: Job) -> Any:
    if isinstance(function, str):
        job.kept.append(parse(function))
        return library.qinet_function_target(job.kept[-1], 0)
    if not callable(function):
        raise TypeError(
            f"the target must be an expression or a function, not {reprlib.repr(function)}"
        )
    batches = _Batches(function)

    def evaluate(y: Any, _low: Any, x: Any, count: int, _context: Any, _error: Any) -> int:
        def fill() -> None:
            if count:
                points = np.ctypeslib.as_array(x, (count,)).copy()
                np.ctypeslib.as_array(y, (count,))[:] = batches(points)

        return job.run_user_code(fill)

    job.kept.append(c.TargetCallback(evaluate))
    return c.Target(job.kept[-1])
