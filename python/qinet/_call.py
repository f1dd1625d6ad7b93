"""Calling C: statuses become exceptions, and exceptions in callbacks come out on the other side."""

from __future__ import annotations

import ctypes
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import _library as c
from . import errors
from ._library import library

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

    def __del__(self) -> None:
        self._free(self)


class Job:
    """One long call. Its control cancels once Ctrl-C is pressed or a callback has raised."""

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


@contextmanager
def _deferred_interrupt(job: Job) -> Iterator[None]:
    """ctypes would swallow what a signal handler raises in a callback, so the job keeps it."""
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return

    def handler(number: int, frame: Any) -> None:
        try:
            previous(number, frame)
        except BaseException as exception:
            if job.in_user_code:
                raise
            job.exception = exception

    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def running(threads: int | None = None) -> Iterator[Job]:
    """A job. What cancelled it is raised in place of the failure that C reports."""
    job = Job(threads)
    try:
        with _deferred_interrupt(job):
            yield job
    except errors.Error:
        if job.exception is None:
            raise
    if job.exception is not None:
        raise job.exception


def whole(value: Any, name: str, bits: int = 62) -> int:
    """A count that fits its field. ctypes would wrap any other round without a word."""
    if not 0 <= value < 2**bits or value != int(value):
        raise errors.ArgumentError(
            f"{name} must be a whole number from 0 to {2**bits - 1}, not {value!r}"
        )
    return int(value)


def positive(value: float | None, name: str) -> float:
    """An optional number, for a field in which 0 means that none was given."""
    if value is not None and not value > 0:
        raise errors.ArgumentError(f"{name} must be positive, not {value!r}")
    return value or 0


def text(value: str | bytes) -> bytes:
    encoded = value.encode() if isinstance(value, str) else bytes(memoryview(value))
    if b"\0" in encoded:
        raise errors.ArgumentError(f"{value!r} holds a null character")
    return encoded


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
