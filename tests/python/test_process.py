"""The package beside signals, forks and OpenBLAS's threads."""

import multiprocessing
import signal

import numpy as np
import pytest

import qinet
from qinet._library import library

X = np.linspace(-1, 1, 200_000)

LONG_CALLS = {
    "fit": lambda: qinet.fit("sin(3000*x)"),
    "fit a function": lambda: qinet.fit(lambda x: np.sin(3000 * x)),
    "fit_data": lambda: qinet.fit_data(X, np.sin(500 * X)),
    "construct": lambda: qinet.construct("sin(x)", cells=100_000),
    "train": lambda: qinet.train("sin(9*x)", width=512, optimizer="adam", iterations=10**7),
    "certify": lambda: qinet.Network(X, X, X, on=(-99, 99)).certify("sin(9999*x)"),
    "diagnose": lambda: qinet.Network(*[X[::400] * 50] * 3, on=(-1, 1)).diagnose("x"),
    "cardinal": lambda: qinet.cardinal("0.25", stencil=500, digits=1000),
    "extrapolate": lambda: qinet.Network(*[X[::400]] * 3, on=(2, 3))(X, extrapolate=True),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_what_a_signal_handler_raises_stops_a_long_call(name):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            LONG_CALLS[name]()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        assert signal.signal(signal.SIGALRM, previous) is signal.default_int_handler


def proved_error():
    return qinet.fit("sin(20*x)", threads=2).certificate.error.upper


@pytest.mark.filterwarnings("ignore:.*fork")  # Python warns of any other library's threads
def test_a_fork_after_a_threaded_call_can_use_threads():
    expected = proved_error()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(proved_error).get(timeout=120) == expected


def test_openblas_has_one_thread_during_a_call_and_its_own_number_after():
    seen = set()

    def sine(x):
        qinet.cardinal(1)  # a call that ends within another
        seen.add(library.openblas_get_num_threads())
        return np.sin(x)

    before = library.openblas_get_num_threads()
    library.openblas_set_num_threads(3)
    asked = library.openblas_get_num_threads()
    qinet.fit(sine, tol=1e-3)
    after = library.openblas_get_num_threads()
    library.openblas_set_num_threads(before)
    assert (seen, after) == ({1}, asked)
