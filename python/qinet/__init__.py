"""Neural networks with one hidden layer at fp64 machine precision, with proved errors.

>>> net = qinet.fit("sin(2*pi*x)")
>>> net.certificate.error.upper < 1e-15
True
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._library import library as _c_library
from ._targets import Ends
from .errors import (
    ArgumentError,
    DomainError,
    Error,
    ExpressionError,
    FileError,
    FormatError,
    LimitError,
    ToleranceError,
    UndecidedError,
)
from .making import construct, fit, fit_data, read_data, train
from .network import Derivative, Network, load
from .reference import Cardinal, Enclosure, bound, cardinal
from .results import Certificate, ErrorBounds, Report

if TYPE_CHECKING:
    import torch

__version__: str = _c_library.qinet_version().decode()

__all__ = [
    "ArgumentError",
    "Cardinal",
    "Certificate",
    "Derivative",
    "DomainError",
    "Enclosure",
    "Error",
    "ErrorBounds",
    "ExpressionError",
    "FileError",
    "FormatError",
    "LimitError",
    "Network",
    "Report",
    "ToleranceError",
    "UndecidedError",
    "bound",
    "cardinal",
    "construct",
    "fit",
    "fit_data",
    "from_torch",
    "load",
    "read_data",
    "train",
]


def from_torch(module: torch.nn.Module, on: Ends, *, activation: str | None = None) -> Network:
    """The network of a module that computes Linear(1, W), an activation and Linear(W, 1).

    Weights of any precision are taken exactly. The activation is needed only if the module applies
    it as a function, and not as a layer. A module that computes anything else is refused.
    """
    from . import pytorch

    return pytorch.from_torch(module, on, activation)
