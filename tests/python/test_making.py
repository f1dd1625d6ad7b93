import math
from decimal import Decimal

import numpy as np
import pytest

import qinet

X = np.linspace(-1, 1, 1001)


def test_an_expression_is_proved():
    net = qinet.fit("sin(x)", on=(0, "2*pi"))
    assert net.interval == (0, 2 * math.pi)
    assert net.certificate.verdict == "proved"
    assert net.certificate.error.upper <= net.report.tolerance <= 1e-15


@pytest.mark.parametrize(
    "function",
    [
        np.cos,
        math.cos,
        lambda x: math.cos(x) if x > -2 else 0,
        lambda x: np.sum(np.cos(x)),
        lambda x: np.cos(x) / np.size(x),
        lambda x: np.cos(x).reshape(len(x), 1),
        lambda x: math.cos(float.fromhex(x.hex())),
        lambda x: Decimal(math.cos(x)),
    ],
)
def test_a_function_of_arrays_or_of_floats_is_fitted(function):
    net = qinet.fit(function)
    assert net.certificate is None
    assert abs(net(X) - np.cos(X)).max() < 2e-15


@pytest.mark.parametrize("make", [qinet.fit, qinet.train, lambda f: qinet.construct([f, f])])
@pytest.mark.parametrize("kind", [ZeroDivisionError, ValueError, KeyboardInterrupt])
def test_an_exception_in_a_callback_comes_through(make, kind):
    def fail(x):
        raise kind("mine")

    with pytest.raises(kind, match="mine"):
        make(fail)


def test_failures_name_their_cause():
    with pytest.raises(qinet.ExpressionError, match="column"):
        qinet.fit("sin(x")
    with pytest.raises(qinet.DomainError, match="pole"):
        qinet.fit("1/x")
    with pytest.raises(qinet.DomainError, match="undefined"):
        qinet.fit(lambda x: x * np.nan)
    for options in (
        {"width": -1},
        {"width": 2.5},
        {"tol": 0},
        {"on": (1, 1)},
        {"on": None},
        {"grid": "fine"},
    ):
        with pytest.raises(qinet.ArgumentError):
            qinet.fit("x", **options)


def test_a_missed_tolerance_hands_over_the_best_network():
    with pytest.raises(qinet.ToleranceError) as failure:
        qinet.fit("exp(x)", tol=1e-30)
    assert 1e-30 < failure.value.network.certificate.error.upper < 1e-14


def test_samples_are_read_and_fitted(tmp_path):
    path = tmp_path / "table.csv"
    x = np.linspace(-1, 1, 256)
    np.savetxt(path, np.c_[np.cos(4 * x), x, x], delimiter=";", header="value;t;other")
    net = qinet.fit_data(*qinet.read_data(path, x="t", y=1))
    assert net.certificate is None
    assert abs(net(X) - np.cos(4 * X)).max() < 1e-13
    with pytest.raises(qinet.ArgumentError, match="256 values of x but 3"):
        qinet.fit_data(x, [1, 2, 3])


def test_a_table_that_leaves_its_marks_open_is_read_as_told(tmp_path):
    (tmp_path / "table").write_text("9;9\n1,234;2,500\n2,234;3,500\n")
    x, y = qinet.read_data(tmp_path / "table", separator=";", decimal=",", skip=1)
    assert (x.tolist(), y.tolist()) == ([1.234, 2.234], [2.5, 3.5])


def test_the_construction_keeps_the_theorem():
    scheme = {"cells": 64, "bandwidth": 0.25, "halo": 70, "stencil": 220}
    net, bound = qinet.construct("sin(2*pi*x)", **scheme), qinet.bound("sin(2*pi*x)", **scheme)
    assert net.width == 205
    assert net.certificate.error.lower <= bound.stored_total
    assert bound.network.total < 4 * net.certificate.error.upper
    assert abs(qinet.construct([np.sin, np.cos])(X) - np.sin(X)).max() < 1e-14
    with pytest.raises(qinet.ArgumentError):
        qinet.construct(np.sin)


def test_cardinal_takes_decimals_exactly():
    result = qinet.cardinal("0.2", digits=30, sigma="0.1")
    first = result.coefficients[0]
    assert (
        abs(first.mid - Decimal("35026023.49463542967133005436330121842929")) <= first.rad < 1e-20
    )
    assert result.d0.lower <= 1.38549987010087e-9 and result.d0.upper >= 1.38549987010085e-9
    assert float(result.sigma_star) == pytest.approx(0.208435197850383660)
    assert float(result.nyquist) == pytest.approx(1 / 5.266075478140331793e8)
    assert result.proposition_4 is None
    assert qinet.cardinal(Decimal("0.2"), digits=30).coefficients[0].mid == first.mid


def test_training_on_an_expression_on_samples_and_from_a_start():
    net = qinet.train("sin(2*pi*x)", width=64)
    assert net.target == "sin(2*pi*x)"
    assert net.report.relative_l2 < 1e-15 and net.certificate.error.upper < 1e-13
    assert qinet.train("sin(2*pi*x)", width=16, stop_at=1e-3).report.stop == "tolerance"
    rough = qinet.train((X, np.exp(X)), width=32, optimizer="adam", iterations=50)
    assert (rough.report.iterations, rough.report.stop, rough.certificate) == (
        50,
        "iterations",
        None,
    )
    assert qinet.train(np.exp, init=rough).report.relative_l2 < 1e-13
