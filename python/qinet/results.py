"""What proofs, fits and diagnoses return."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _library as c
from ._call import name_of


@dataclass(frozen=True)
class ErrorBounds:
    """lower <= max |f - net| <= upper on the interval. At `at` the error is at least `lower`."""

    lower: float
    upper: float
    at: float


@dataclass(frozen=True)
class Certificate:
    """Proved figures, rounded outward. docs/certificates.md says what each one claims."""

    verdict: str
    """"proved", "refuted" or "undecided". The figures hold with any of them."""
    error: ErrorBounds
    eval_error: float
    """For calling the network."""
    forward_error: float
    """For any plain fp64 forward pass, such as PyTorch's."""
    derivative: int


def certificate_from(raw: Any) -> Certificate:
    error = ErrorBounds(raw.lower, raw.upper, raw.at)
    verdict = name_of("verdict", raw.verdict)
    return Certificate(verdict, error, raw.eval_error, raw.forward_error, raw.derivative)


class Report(SimpleNamespace):
    """Figures by name: the fields of the C structure that they come from."""

    def __repr__(self) -> str:
        with np.printoptions(threshold=4, edgeitems=2):
            return super().__repr__()


_ENUMERATIONS = {
    "activation": "activation",
    "grid": "grid",
    "limit": "limit",
    "start": "start",
    "stop": "stop",
}


def copied(values: Any, count: int) -> Any:
    """A NumPy copy of a C array, which may be NULL if it is empty."""
    return np.ctypeslib.as_array(values, (count,)).copy() if count else np.empty(0)


def _plain(name: str, value: Any) -> Any:
    if name in _ENUMERATIONS:
        return name_of(_ENUMERATIONS[name], value)
    if isinstance(value, c.Interval):
        return value.lower, value.upper
    if isinstance(value, c.Spectrum):
        return copied(value.values, value.count)
    if isinstance(value, ctypes.Structure):
        return report_from(value)
    if isinstance(value, ctypes.Array):
        return tuple(value)
    return value.decode() if isinstance(value, bytes) else value


def report_from(raw: Any, **given: Any) -> Report:
    """Copies a C structure's fields, but for those that are given."""
    fields = {
        name: _plain(name, getattr(raw, name)) for name, _ in raw._fields_ if name not in given
    }
    return Report(**fields, **given)
