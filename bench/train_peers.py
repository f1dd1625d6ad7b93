"""Time one training step of a peer, on 256 samples of sin(2 pi x) in double precision.

Usage: train_peers.py adam|bfgs WIDTH. Prints the seconds that a step takes.
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

X: Vector = np.linspace(-1.0, 1.0, 256)
Y: Vector = np.sin(2 * np.pi * X)


def pytorch_adam(width: int) -> float:
    """Fused Adam: the fastest of ten blocks of steps."""
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    layers = torch.nn.Linear(1, width), torch.nn.Tanh(), torch.nn.Linear(width, 1)
    model = torch.nn.Sequential(*layers).double()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, fused=True)
    x, y = torch.from_numpy(X[:, None]), torch.from_numpy(Y[:, None])
    steps, times = 200, []
    for _ in range(10):
        start = time.perf_counter()
        for _ in range(steps):
            optimizer.zero_grad()
            torch.autograd.backward(torch.nn.functional.mse_loss(model(x), y))
            optimizer.step()
        times.append(time.perf_counter() - start)
    return min(times) / steps


def loss_and_gradient(parameters: Vector) -> tuple[float, Vector]:
    slopes, biases, weights = parameters[:-1].reshape(3, -1)
    features = np.tanh(np.outer(X, slopes) + biases)
    residual = features @ weights + parameters[-1] - Y
    first = 1 - features**2
    parts = [
        (residual * X) @ first * weights,
        residual @ first * weights,
        residual @ features,
        [residual.sum()],
    ]
    return float(np.mean(residual**2)), np.concatenate(parts) * (2 / len(X))


def scipy_bfgs(width: int) -> float:
    """BFGS with exact gradients: the fastest of three runs."""
    from scipy.optimize import minimize

    parameters = np.random.default_rng(0).uniform(-1, 1, 3 * width + 1)
    parameters[2 * width :] /= np.sqrt(width)
    options = {"maxiter": 30, "gtol": 0}
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = minimize(loss_and_gradient, parameters, jac=True, method="BFGS", options=options)
        times.append((time.perf_counter() - start) / int(result.nit))
    return min(times)


if __name__ == "__main__":
    print({"adam": pytorch_adam, "bfgs": scipy_bfgs}[sys.argv[1]](int(sys.argv[2])))
