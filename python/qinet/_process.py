"""What the libraries leave to the program that hosts them: threads, forks and signals."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ._library import library

_OMP_PAUSE_SOFT = 1
_SIGNALS: tuple[int, ...] = tuple(signal.valid_signals())

# GCC's OpenMP would wait for ever in a child for its parent's threads, so they are ended first.
os.register_at_fork(before=lambda: library.omp_pause_resource_all(_OMP_PAUSE_SOFT))


class _SerialBlas:
    """One thread for OpenBLAS, as in the program: the matrices are small, and its sums would depend
    on the number. NumPy may share the library, so the last call to end puts the number back."""

    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self.lock, self.calls = threading.Lock(), 0

    def __enter__(self) -> None:
        with self.lock:
            if not self.calls:
                self.threads = library.openblas_get_num_threads()
                library.openblas_set_num_threads(1)
            self.calls += 1

    def __exit__(self, *_exception: object) -> None:
        with self.lock:
            self.calls -= 1
            if not self.calls:
                library.openblas_set_num_threads(self.threads)


_serial_blas = _SerialBlas()


@contextmanager
def hosting(keep: Callable[[BaseException], None]) -> Iterator[None]:
    """Surrounds a long call. Signal handlers then run within callbacks, where ctypes would swallow
    what they raise, so that goes to `keep`."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers: dict[int, Any] = {}

    def guarded(number: int, frame: Any) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as exception:
            keep(exception)

    try:
        for number in _SIGNALS if in_main_thread else ():
            if callable(handler := signal.getsignal(number)):
                handlers[number] = handler
                signal.signal(number, guarded)
        with _serial_blas:
            yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is guarded:
                signal.signal(number, handler)
        if not in_main_thread:
            library.flint_cleanup()  # or its caches would outlive the thread
