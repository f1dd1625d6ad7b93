"""The exceptions that stand for the C library's statuses."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .network import Network


class Error(Exception):
    """Any failure that qinet reports. The message names the cause."""


class ArgumentError(Error, ValueError):
    """An argument is outside its valid range."""


class ExpressionError(Error, ValueError):
    """An expression does not parse."""


class DomainError(Error, ValueError):
    """A function is undefined, unbounded or discontinuous, or a point is outside the interval."""


class FileError(Error, OSError):
    """The system refused to read or write."""


class FormatError(Error, ValueError):
    """A file does not hold what it should."""


class LimitError(Error, MemoryError):
    """A size is past a documented limit, or memory ran out."""


class ToleranceError(Error):
    """The accuracy asked for was not reached. `network` is the best one found, if there is one."""

    network: Network | None = None


class UndecidedError(ToleranceError):
    """The work budget ran out before a proof was found."""
