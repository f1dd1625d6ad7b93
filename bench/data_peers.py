"""Time the peers on a table of noisy samples of Runge's function.

Usage: data_peers.py FILE NOISE. Prints the seconds that NumPy takes to read it, the seconds that
FITPACK takes to fit a smoothing spline when it is told the noise, and that spline's relative L2
error.
"""

import sys
import time

import numpy as np
from scipy.interpolate import splev, splrep


def main(path: str, noise: float) -> None:
    start = time.perf_counter()
    x, y = np.loadtxt(path, delimiter=",", skiprows=1, unpack=True)
    print(time.perf_counter() - start, flush=True)

    start = time.perf_counter()
    order = np.argsort(x)
    # Two standard deviations above the expected sum of squares, or it would chase the noise.
    misfit = noise**2 * (x.size + 2 * np.sqrt(2 * x.size))
    spline = splrep(x[order], y[order], k=5, s=misfit)
    print(time.perf_counter() - start)

    points = (np.arange(4096) + 0.5) / 2048 - 1
    truth = 1 / (1 + 25 * points**2)
    print(np.linalg.norm(splev(points, spline) - truth) / np.linalg.norm(truth))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
