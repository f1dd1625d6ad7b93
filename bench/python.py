"""Time sin(2 pi x) from Python: a network, beside NumPy's Chebyshev series and forward passes."""

from __future__ import annotations

import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

import qinet

Method = Callable[[Any], Any]

SIZES = 10, 1000, 100_000
CHEBYSHEV_DEGREE = 27  # the least that is as accurate as doubles allow
ROUNDS, ROUND_SECONDS = 5, 0.02


def target(x: Any) -> Any:
    return np.sin(2 * np.pi * x)


def seconds(method: Method, x: Any) -> float:
    """For one call, in the best of a few rounds."""

    def lap(calls: int) -> float:
        start = time.process_time()
        for _ in range(calls):
            method(x)
        return time.process_time() - start

    calls = 1
    while lap(calls) < ROUND_SECONDS:
        calls *= 2
    return min(lap(calls) for _ in range(ROUNDS)) / calls


def methods(net: qinet.Network) -> dict[str, Method]:
    series = np.polynomial.Chebyshev.interpolate(target, CHEBYSHEV_DEGREE).coef
    w, b, v, c = net.slopes, net.biases, net.weights, net.constant
    found: dict[str, Method] = {
        "qinet": net,
        "NumPy chebval": lambda x: np.polynomial.chebyshev.chebval(x, series),
        "NumPy forward": lambda x: np.tanh(np.multiply.outer(x, w) + b) @ v + c,
    }
    if find_spec("torch"):
        import torch

        model = net.to_torch().requires_grad_(False)
        found["PyTorch forward"] = lambda x: model(torch.from_numpy(np.reshape(x, (-1, 1)))).numpy()
    return found


def main() -> None:
    net = qinet.fit("sin(2*pi*x)")
    random = np.random.default_rng(0)
    inputs: list[Any] = [0.3, *(random.uniform(-1, 1, size) for size in SIZES)]
    print(f"sin(2*pi*x) from Python, {net.width} neurons: microseconds a call (ratio to qinet)")
    print(f"{'':16}{'a float':>18}", *(f"{size:>11} points" for size in SIZES), "  from np.sin")
    ours: list[float] = []
    for name, method in methods(net).items():
        times = [seconds(method, x) for x in inputs]
        ours = ours or times
        cells = (f"{1e6 * t:.2f} ({t / our:.1f}x)".rjust(18) for t, our in zip(times, ours))
        error = abs(np.ravel(method(inputs[-1])) - target(inputs[-1])).max()
        print(f"{name:15}", *cells, f"{error:13.1e}")


if __name__ == "__main__":
    main()
