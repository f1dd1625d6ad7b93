"""The rigorous reference: cardinal coefficients, and the theorem's bound on the construction."""

from __future__ import annotations

from ctypes import byref, c_size_t
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from . import _library as c
from . import _targets
from ._call import Handle, call, parse_name, positive, running, text, whole
from ._library import library
from ._targets import Ends
from .results import Report, report_from


@dataclass(frozen=True)
class Enclosure:
    """A number that lies within `rad` of `mid`, and from `lower` to `upper`."""

    mid: Decimal
    rad: Decimal
    lower: float
    upper: float

    def __float__(self) -> float:
        return float(self.mid)


@dataclass(frozen=True)
class Cardinal:
    """docs/reference.md defines the figures. After the first, they are in the order of C's."""

    coefficients: tuple[Enclosure, ...]
    """c_j / h for j = 0 .. stencil."""
    sum_abs: Enclosure
    tail: Enclosure
    sigma_star: Enclosure
    sigma: Enclosure
    d0: Enclosure
    proposition_4: Enclosure | None
    normalizer: Enclosure
    """D(theta)."""
    nyquist: Enclosure
    """D(pi)."""
    transform: Enclosure
    """F(xi)."""


def _enclosure(pointer: Any) -> Any:
    if not pointer:
        return None
    raw = pointer.contents
    return Enclosure(Decimal(raw.mid.decode()), Decimal(raw.rad.decode()), raw.lower, raw.upper)


def _exact(value: float | str) -> Any:
    is_text = isinstance(value, (str, Decimal, Fraction))
    return c.Exact(text(str(value))) if is_text else c.Exact(None, value)


def cardinal(
    bandwidth: float | str,
    *,
    kernel: str = "sech2",
    stencil: int = 10,
    digits: int = 20,
    sigma: float | str | None = None,
    theta: float | str = 0.0,
    xi: float | str = 0.0,
    threads: int | None = None,
) -> Cardinal:
    """Encloses the cardinal coefficients and the normalizer's margin at lambda = `bandwidth`.

    Numbers are taken exactly: "0.2" is one fifth, and 0.2 is the double next to it.
    """
    handle = Handle(library.qinet_cardinal_free)
    with running(threads) as job:
        options = job.options(c.CardinalOptions)
        options.activation = parse_name(library.qinet_kernel_parse, kernel)
        options.lambda_, options.theta, options.xi = map(_exact, (bandwidth, theta, xi))
        if sigma is not None:
            options.sigma = _exact(sigma)
        options.stencil = whole(stencil, "stencil")
        options.digits = whole(digits, "digits", bits=31)
        call(library.qinet_cardinal_new, byref(handle), byref(options))
    coefficients = tuple(
        _enclosure(library.qinet_cardinal_coefficient(handle, c_size_t(j)))
        for j in range(options.stencil + 1)
    )
    figures = range(len(Cardinal.__dataclass_fields__) - 1)
    return Cardinal(
        coefficients, *(_enclosure(library.qinet_cardinal_get(handle, i)) for i in figures)
    )


def bound(
    target: str,
    on: Ends = (-1, 1),
    *,
    cells: int,
    bandwidth: float | str,
    halo: int,
    stencil: int,
    activation: str = "tanh",
    rho: float | None = None,
    b_rho: float | None = None,
    threads: int | None = None,
) -> Report:
    """The theorem's bound on the error of `construct` with these parameters.

    `operator`, `cut_samples` and `network` each have the four terms and their `total`, and
    `stored_total` adds rounding. If `rho` and `b_rho` are given, all rests on them as assumptions.
    """
    function, raw = _targets.parse(target), c.Bound()
    scheme = c.Scheme(
        parse_name(library.qinet_activation_parse, activation),
        _targets.interval(on),
        whole(cells, "cells"),
        _targets.constant(bandwidth),
        whole(halo, "halo"),
        whole(stencil, "stencil"),
    )
    with running(threads) as job:
        options = job.options(c.BoundOptions)
        options.lambda_ = text(bandwidth) if isinstance(bandwidth, str) else None
        options.rho, options.b_rho = positive(rho, "rho"), positive(b_rho, "b_rho")
        call(library.qinet_bound_compute, byref(raw), function, byref(scheme), byref(options))
    spectrum = ("trigonometric", "analytic", "assumed", "exponential")[raw.spectrum]
    return report_from(raw, spectrum=spectrum, operator=report_from(raw.cut_kernels))
