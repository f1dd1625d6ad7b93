"""Calling C: statuses become exceptions, and exceptions in callbacks come out on the other side."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _library as c
from . import errors
from ._library import library
from ._process import hosting

OK, CANCELLED = 0, 10

# In the order of qinet_status, from 1.
_EXCEPTIONS = (
    errors.ArgumentError,
    errors.ExpressionError,
    errors.DomainError,
    errors.FileError,
    errors.FormatError,
    errors.LimitError,
    errors.LimitError,
    errors.ToleranceError,
    errors.UndecidedError,
    errors.Error,
)


def call(function: Any, *arguments: object) -> None:
    """Calls a function that returns a status and takes a qinet_error last."""
    error = c.Error()
    status = function(*arguments, ctypes.byref(error))
    if status != OK:
        raise _EXCEPTIONS[status - 1](error.message.decode(errors="replace"))


class Handle(ctypes.c_void_p):
    """An opaque pointer for C to fill in, which is freed with this object."""

    def __init__(self, free: Any) -> None:
        super().__init__()
        self._free = free

    def free(self) -> None:
        self._free(self)
        self.value = None

    __del__ = free


class Job:
    """One long call. Its control cancels once a signal handler or a callback has raised."""

    def __init__(self, threads: int | None) -> None:
        self.exception: BaseException | None = None
        self.in_user_code = False
        self.kept: list[Any] = []  # whatever C points to while the job runs
        progress = c.ProgressCallback(lambda _progress, _context: self.exception is None)
        self._control = c.Control(min(whole(threads or 0, "threads"), 1024), progress)

    def options(self, structure: Any) -> Any:
        """The defaults of an options structure, with this job's control."""
        options = structure()
        getattr(library, structure.__name__.replace("_options", "_defaults"))(ctypes.byref(options))
        options.control = self._control
        return options

    def run_user_code(self, action: Callable[[], None]) -> int:
        """Runs it within a callback, and returns the status for C."""
        if self.exception is None:
            try:
                try:
                    self.in_user_code = True
                    action()
                finally:
                    self.in_user_code = False
            except BaseException as exception:
                self.exception = exception
        return OK if self.exception is None else CANCELLED

    def keep(self, exception: BaseException) -> None:
        """What a signal handler has raised. The user's own code is stopped by it at once."""
        if self.in_user_code:
            raise exception
        self.exception = exception


@contextmanager
def running(threads: int | None = None) -> Iterator[Job]:
    """A job. What cancelled it is raised in place of the failure that C reports."""
    job = Job(threads)
    try:
        with hosting(job.keep):
            yield job
    except errors.Error:
        if job.exception is None:
            raise
    if job.exception is not None:
        raise job.exception


def whole(value: Any, name: str, bits: int = 62) -> int:
    """A count that fits its field. ctypes would wrap any other round without a word."""
    if isinstance(value, str) or not value >= 0 or value % 1 != 0:
        raise errors.ArgumentError(f"{name} must be a whole number from 0, not {value!r}")
    if value >= 2**bits:
        raise errors.ArgumentError(f"{name} must be below 2**{bits}, not {value!r}")
    return int(value)


def positive(value: float | None, name: str) -> float:
    """An optional number, for a field in which 0 means that none was given."""
    if value is not None and (isinstance(value, str) or not value > 0):
        raise errors.ArgumentError(f"{name} must be a positive number, not {value!r}")
    return value or 0


def text(value: str | bytes) -> bytes:
    if not isinstance(value, (str, bytes)):
        raise TypeError(f"a string is needed, not {value!r}")
    encoded = value.encode() if isinstance(value, str) else value
    if b"\0" in encoded:
        raise errors.ArgumentError(f"{value!r} holds a null character")
    return encoded


def write_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Replaces the file whole, or leaves it as it was."""
    output = Handle(library.qinet_output_free)
    call(library.qinet_output_open, ctypes.byref(output), text(os.fsencode(path)))
    try:
        library.fwrite(data, 1, len(data), library.qinet_output_stream(output))
        call(library.qinet_output_commit, output)
    finally:
        output.free()


def parse_name(parse: Any, name: str) -> int:
    """The enumerator of an activation, a kernel or an optimizer."""
    value = ctypes.c_int()
    call(parse, ctypes.byref(value), text(name))
    return value.value


def name_of(kind: str, value: int) -> str:
    return str(getattr(library, f"qinet_{kind}_name")(value).decode())


def choose(name: str, choices: tuple[str, ...], what: str) -> int:
    if name not in choices:
        raise errors.ArgumentError(f"{what} is {name!r}: choose from {', '.join(choices)}")
    return choices.index(name)
