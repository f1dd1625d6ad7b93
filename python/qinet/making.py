"""The ways to make a network: fitting, construction and training."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from ctypes import byref, c_double
from typing import Any

from numpy.typing import ArrayLike

from . import _library as c
from . import _targets
from ._call import Handle, Job, call, choose, name_of, parse_name, positive, running, text, whole
from ._library import library
from ._targets import Array, Ends, Function
from .errors import ArgumentError, ToleranceError
from .network import Network, Path
from .results import Report, certificate_from, copied, report_from

_UNCERTIFIED = 0


def _made(
    function: Any,
    arguments: Sequence[object],
    describe: Callable[[], Report],
    certificate: Any = None,
) -> Network:
    """Calls a function whose first output is a network, which it sets even when it falls short."""
    handle = Handle(library.qinet_network_free)

    def result() -> Network:
        network = Network._of(handle)
        network.report = describe()
        if certificate is not None and certificate.verdict != _UNCERTIFIED:
            network.certificate = certificate_from(certificate)
        return network

    try:
        call(function, byref(handle), *arguments)
    except ToleranceError as error:
        error.network = result() if handle else None
        raise
    return result()


def _fit_options(
    job: Job, tol: float | None, rtol: float | None, width: int | None, activation: str, grid: str
) -> Any:
    options = job.options(c.FitOptions)
    options.activation = parse_name(library.qinet_activation_parse, activation)
    options.grid = choose(grid, ("auto", "uniform", "graded"), "grid")
    options.tolerance = positive(tol, "tol")
    options.relative_tolerance = positive(rtol, "rtol")
    options.width = whole(positive(width, "width"), "width")
    return options


def fit(
    target: Function,
    on: Ends = (-1, 1),
    *,
    tol: float | None = None,
    rtol: float | None = None,
    width: int | None = None,
    activation: str = "tanh",
    grid: str = "auto",
    threads: int | None = None,
) -> Network:
    """A narrow network that is within the tolerance of the target on the interval.

    The target is an expression in x, or a function of a float or of an array. For an expression the
    error is proved, and is in `certificate`; for a function it is estimated, and is in `report`.
    The default tolerance is 1e-15 max(max |f|, variation / 8). A width alone asks for the best
    network of at most that many neurons.
    """
    with running(threads) as job:
        options = _fit_options(job, tol, rtol, width, activation, grid)
        report, certificate = c.FitReport(), c.Certificate()
        if isinstance(target, str):
            function = library.qinet_fit_function
            arguments = [byref(certificate), byref(report), _targets.parse(target)]
        else:
            function, arguments = library.qinet_fit, [byref(report), _targets.target(target, job)]
        arguments += _targets.interval(on), byref(options)
        return _made(function, arguments, lambda: report_from(report), certificate)


def read_data(
    path: Path,
    *,
    x: str | int | None = None,
    y: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    skip: int = 0,
) -> tuple[Array, Array]:
    """Two columns of a text table, chosen if need be by name, or by number from 1.

    `separator` and `decimal` are characters, for a table that leaves them open. `skip` passes over
    rows at the top.
    """
    table = Handle(library.qinet_table_free)
    with running() as job:
        options = job.options(c.TableOptions)
        options.x_column, options.y_column = (None if n is None else text(str(n)) for n in (x, y))
        options.separator, options.decimal = (
            text(mark or "") or 0 for mark in (separator, decimal)
        )
        options.skip = whole(skip, "skip")
        call(library.qinet_table_load, byref(table), text(os.fsencode(path)), byref(options))
    samples = library.qinet_table_samples(table)
    return copied(samples.x, samples.count), copied(samples.y, samples.count)


def fit_data(
    x: ArrayLike,
    y: ArrayLike,
    *,
    on: Ends | None = None,
    tol: float | None = None,
    rtol: float | None = None,
    width: int | None = None,
    activation: str = "tanh",
    grid: str = "auto",
    threads: int | None = None,
) -> Network:
    """A network for samples in any order, with repeats, gaps or noise.

    Held-out samples choose its size and give the estimates in `report`. The interval defaults to
    the range of x.
    """
    with running(threads) as job:
        options = _fit_options(job, tol, rtol, width, activation, grid)
        report = c.SamplesReport()
        ends = None if on is None else byref(_targets.interval(on))
        return _made(
            library.qinet_fit_samples,
            [byref(report), _targets.samples((x, y), job), ends, byref(options)],
            lambda: report_from(report, stop=name_of("samples_stop", report.stop)),
        )


def construct(
    target: str | Sequence[Function],
    on: Ends = (-1, 1),
    *,
    cells: int | None = None,
    bandwidth: float | str | None = None,
    halo: int | None = None,
    stencil: int | None = None,
    tol: float | None = None,
    activation: str = "tanh",
    threads: int | None = None,
) -> Network:
    """The quasi-interpolant's network, in closed form. `bandwidth` is lambda.

    The target is an expression, whose error is then proved, or the functions (f, f', ...) up to the
    derivative that the activation needs. It is sampled outside the interval too. Parameters left
    out are chosen from the tolerance.
    """
    with running(threads) as job:
        options = job.options(c.ConstructOptions)
        options.activation = parse_name(library.qinet_activation_parse, activation)
        options.cells = whole(positive(cells, "cells"), "cells")
        if bandwidth is not None:
            options.bandwidth = positive(_targets.constant(bandwidth), "bandwidth")
        options.halo = c.AUTOMATIC if halo is None else whole(halo, "halo")
        options.stencil = c.AUTOMATIC if stencil is None else whole(stencil, "stencil")
        options.tolerance = positive(tol, "tol")
        report, certificate = c.Construction(), c.Certificate()
        if isinstance(target, str):
            function = library.qinet_construct_function
            arguments = [byref(certificate), byref(report), _targets.parse(target)]
        else:
            functions = [target] if callable(target) else target
            derivatives = c.Derivatives(tuple(_targets.target(f, job) for f in functions[:4]))
            function, arguments = library.qinet_construct, [byref(report), byref(derivatives)]
        arguments += _targets.interval(on), byref(options)
        return _made(function, arguments, lambda: report_from(report), certificate)


def _relative_l2(network: Network, target: Any) -> float:
    value = c_double()
    call(library.qinet_relative_l2, byref(value), network._handle, target)
    return value.value


def train(
    target: Function | tuple[ArrayLike, ArrayLike],
    on: Ends | None = None,
    *,
    width: int | None = None,
    optimizer: str = "grid",
    init: str | Network = "auto",
    samples: int | None = None,
    seed: int = 0,
    iterations: int | None = None,
    stop_at: float | None = None,
    learning_rate: float | None = None,
    activation: str | None = None,
    threads: int | None = None,
) -> Network:
    """Trains a network of a given width on an expression, a function or samples (x, y).

    `init` is "qi", "random" or a network, which then gives the width, the activation and the
    interval. `stop_at` is a relative L2 error. A network trained on an expression is certified.
    """
    with running(threads) as job:
        options = job.options(c.TrainOptions)
        options.optimizer = parse_name(library.qinet_optimizer_parse, optimizer)
        options.activation = parse_name(library.qinet_activation_parse, activation or "tanh")
        options.width = whole(positive(width, "width") or options.width, "width")
        options.samples = whole(positive(samples, "samples") or options.samples, "samples")
        options.iterations = whole(positive(iterations, "iterations"), "iterations")
        options.tolerance = positive(stop_at, "stop_at") or options.tolerance
        options.learning_rate = positive(learning_rate, "learning_rate") or options.learning_rate
        options.seed = whole(seed, "seed", bits=64)
        if isinstance(init, Network):
            if width not in (None, init.width) or activation not in (None, init.activation):
                raise ArgumentError(f"the width and the activation are those of the start, {init}")
            options.initial = init._handle
            on = init.interval if on is None else on
        else:
            options.start = choose(init, ("auto", "qi", "random"), "init")

        report = c.TrainReport()
        if isinstance(target, (tuple, list)):
            ends = None if on is None else byref(_targets.interval(on))
            arguments = [byref(report), _targets.samples(target, job), None, ends, byref(options)]
            return _made(library.qinet_train_samples, arguments, lambda: report_from(report))
        values = _targets.target(target, job)
        if isinstance(target, str):
            function, source = library.qinet_train_function, _targets.parse(target)
        else:
            function, source = library.qinet_train, values
        arguments = [
            byref(report),
            source,
            _targets.interval((-1, 1) if on is None else on),
            byref(options),
        ]
        network = _made(function, arguments, lambda: report_from(report))
        network.report = report_from(report, relative_l2=_relative_l2(network, values))
    if isinstance(target, str):
        network.certificate = network.certify(threads=threads)
    return network
