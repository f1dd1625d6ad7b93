"""The network, and what can be done with one."""

from __future__ import annotations

import os
from contextlib import suppress
from ctypes import byref, c_int, pointer
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Union, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _library as c
from . import _targets
from ._call import Handle, call, name_of, parse_name, running, text, whole
from ._library import library
from ._table import Table
from ._targets import Array, Ends, Function
from .errors import ArgumentError, UndecidedError
from .results import Certificate, Report, certificate_from, copied, report_from

if TYPE_CHECKING:
    import onnx
    import torch

Path = Union[str, "os.PathLike[str]"]


class Network:
    """net(x) = constant + sum(weights * activation(slopes * x + biases)) on a closed interval.

    Its parameters cannot be changed, and threads may share it.
    """

    certificate: Certificate | None = None
    """What was proved when it was made from an expression. A file never holds one."""
    report: Report | None = None
    """What the fit, the construction or the training says of itself. Nothing here is a bound."""

    def __init__(
        self,
        slopes: ArrayLike,
        biases: ArrayLike,
        weights: ArrayLike,
        constant: float = 0.0,
        *,
        on: Ends,
        activation: str = "tanh",
        target: str | None = None,
    ) -> None:
        layers = [_targets.vector(values, "each layer") for values in (slopes, biases, weights)]
        if len({layer.size for layer in layers}) != 1:
            raise ArgumentError("there must be as many slopes as biases and weights")
        parameters = c.Parameters(
            parse_name(library.qinet_activation_parse, activation),
            _targets.interval(on),
            layers[0].size,
            *map(_targets.pointer, layers),
            constant,
            None if target is None else text(target),
        )
        handle = Handle(library.qinet_network_free)
        call(library.qinet_network_new, byref(handle), byref(parameters))
        self._adopt(handle)

    @classmethod
    def _of(cls, handle: Handle) -> Network:
        network = cls.__new__(cls)
        network._adopt(handle)
        return network

    def _adopt(self, handle: Handle) -> None:
        self._handle = handle
        self._view = library.qinet_network_parameters(handle).contents
        self._tables: dict[tuple[int, bool], Table] = {}

    def _layer(self, values: Any) -> Array:
        layer: Array = copied(values, self.width)
        layer.flags.writeable = False
        return layer

    @property
    def width(self) -> int:
        return int(self._view.width)

    @property
    def activation(self) -> str:
        return name_of("activation", self._view.activation)

    @property
    def interval(self) -> tuple[float, float]:
        return self._view.interval.lower, self._view.interval.upper

    @property
    def target(self) -> str | None:
        """The expression that it approximates, if there is one."""
        return str(self._view.target.decode()) if self._view.target else None

    @property
    def slopes(self) -> Array:
        return self._layer(self._view.slopes)

    @property
    def biases(self) -> Array:
        return self._layer(self._view.biases)

    @property
    def weights(self) -> Array:
        return self._layer(self._view.weights)

    @property
    def constant(self) -> float:
        return float(self._view.constant)

    def __repr__(self) -> str:
        target = f" for {self.target}" if self.target else ""
        return (
            f"<Network of {self.width} {self.activation} neurons{target} on {list(self.interval)}>"
        )

    def __getstate__(self) -> tuple[Any, ...]:
        options = {"on": self.interval, "activation": self.activation, "target": self.target}
        layers = self.slopes, self.biases, self.weights, self.constant
        return layers, options, self.certificate, self.report

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        layers, options, self.certificate, self.report = state
        Network.__init__(self, *layers, **options)

    @overload
    def __call__(self, x: float, *, extrapolate: bool = False) -> float: ...
    @overload
    def __call__(
        self, x: ArrayLike, *, out: Array | None = None, extrapolate: bool = False
    ) -> Array: ...
    def __call__(self, x: ArrayLike, *, out: Array | None = None, extrapolate: bool = False) -> Any:
        """The values at x: a float for a number, or else an array of the same shape.

        A point outside the interval is a DomainError, unless `extrapolate` is set. `out` may be x.
        """
        table = self._tables.get((0, extrapolate)) or self._table(0, extrapolate)
        return table.evaluate(x, out)

    def _table(self, order: int, extrapolate: bool) -> Table:
        if (order, extrapolate) not in self._tables:
            self._tables[order, extrapolate] = Table(self._handle, order, extrapolate)
        return self._tables[order, extrapolate]

    def derivative(self, order: int = 1, *, extrapolate: bool = False) -> Derivative:
        """The derivative of an order up to 4, as a function to call like the network."""
        self._table(order, extrapolate)
        return Derivative(self, order, extrapolate)

    def save(self, path: Path) -> None:
        """Writes a safetensors file. A failure leaves an existing file as it was."""
        call(library.qinet_network_save, text(os.fsencode(path)), self._handle)

    def certify(
        self,
        target: str | None = None,
        *,
        bound: float | str | None = None,
        derivative: int = 0,
        activation_error: float = 0.0,
        threads: int | None = None,
    ) -> Certificate:
        """Proves the error against an expression, by default the network's own.

        With a bound, the verdict says whether it is proved or refuted. `activation_error` is the
        absolute error of the activation that `forward_error` allows for.
        """
        expression = self.target if target is None else target
        if expression is None:
            raise ArgumentError("the network has no target: give an expression to prove against")
        function, raw = _targets.parse(expression), c.Certificate()
        with running(threads) as job:
            options = job.options(c.CertifyOptions)
            options.derivative = whole(derivative, "derivative", bits=16)
            options.activation_error = activation_error
            if bound is not None:
                options.bound = _targets.constant(bound, _targets.DOWN)
            call(library.qinet_certify, byref(raw), self._handle, function, byref(options))
        return certificate_from(raw)

    def diagnose(
        self,
        target: Function | tuple[ArrayLike, ArrayLike] | None = None,
        *,
        threads: int | None = None,
    ) -> Report:
        """What limits the network, against an expression, a function or samples (x, y).

        `summary` says it in a sentence. docs/diagnosis.md defines the figures.
        """
        target = self.target if target is None else target
        handle = Handle(library.qinet_diagnosis_free)
        with running(threads) as job:
            options = job.options(c.DiagnoseOptions)
            if isinstance(target, (tuple, list)):
                options.samples = _targets.samples(target, job)
            elif target is not None:
                options.target = _targets.target(target, job)
            if isinstance(target, str):
                # The points would miss a pole; what is only too wild to prove can still be sampled.
                function, on = _targets.parse(target), c.Interval(*self.interval)
                with suppress(UndecidedError):
                    call(library.qinet_function_check, function, on, byref(options.control))
            call(library.qinet_diagnose, byref(handle), self._handle, byref(options))
        raw = c.Diagnosis.from_address(handle.value)
        arrays = {name: copied(getattr(raw, name), raw.points) for name in ("x", "y", "residuals")}
        neurons = copied(raw.frontier_neurons, max(raw.frontier.count - 1, 0)).astype(np.intp)
        return report_from(raw, frontier_neurons=neurons, **arrays)

    def to_torch(self) -> torch.nn.Sequential:
        """Linear, activation, Linear, in float64. It takes inputs of shape (..., 1)."""
        from .pytorch import to_torch

        return to_torch(self)

    def to_onnx(self, path: Path | None = None) -> onnx.ModelProto:
        """A model in double from "x" to "y", both of shape (n, 1). With a path, it is saved too."""
        from .onnx_model import to_onnx

        return to_onnx(self, path)


@dataclass(frozen=True)
class Derivative:
    """A derivative of a network. It is called, shared and pickled as the network is."""

    network: Network
    order: int
    extrapolate: bool

    @overload
    def __call__(self, x: float, *, extrapolate: bool = False) -> float: ...
    @overload
    def __call__(
        self, x: ArrayLike, *, out: Array | None = None, extrapolate: bool = False
    ) -> Array: ...
    def __call__(self, x: ArrayLike, *, out: Array | None = None, extrapolate: bool = False) -> Any:
        return self.network._table(self.order, extrapolate or self.extrapolate).evaluate(x, out)


def load(path: Path, *, on: Ends | None = None, activation: str | None = None) -> Network:
    """Reads a safetensors file. One from another program needs `on` and `activation`."""
    options = c.LoadOptions()
    if on is not None:
        options.interval = pointer(_targets.interval(on))
    if activation is not None:
        options.activation = pointer(c_int(parse_name(library.qinet_activation_parse, activation)))
    handle = Handle(library.qinet_network_free)
    call(library.qinet_network_load, byref(handle), text(os.fsencode(path)), byref(options))
    return Network._of(handle)
