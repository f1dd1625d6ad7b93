import copy
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import qinet


@pytest.fixture(scope="module")
def net():
    return qinet.fit("exp(x)", on=(0.1, 0.7))


def test_numbers_give_floats_and_both_ends_belong(net):
    for x in (0.1, 0.7, np.float32(0.5), np.array(0.25), Fraction(1, 3)):
        assert type(net(x)) is float
        assert net(x) == pytest.approx(np.exp(float(x)), rel=2e-15, abs=0)


def test_arrays_of_any_layout_give_the_same_bits(net):
    x = np.random.default_rng(0).uniform(0.1, 0.7, (6, 5, 4))
    unaligned = np.frombuffer(b"\0" + x.tobytes(), offset=1)
    layouts = [x, x.T, x[::-1, ::2], x.transpose(1, 0, 2), x.astype(">f8"), x[:0], unaligned]
    for array in [*layouts, np.broadcast_to(x[0], x.shape), x.astype(np.float32), x.tolist()]:
        expected = np.reshape([net(float(t)) for t in np.ravel(array)], np.shape(array))
        assert np.array_equal(net(array), expected)


def test_out_may_be_x_or_overlap_it(net):
    x = np.linspace(0.1, 0.7, 101)
    expected, shifted = net(x), x.copy()
    assert np.array_equal(net(shifted[:-1], out=shifted[1:]), expected[:-1])
    assert net(x, out=x) is x
    assert np.array_equal(x, expected)
    with pytest.raises(qinet.ArgumentError, match="out must be"):
        net([0.5, 0.6], out=np.empty(3))


def test_only_the_result_is_allocated(net):
    x = np.full((500, 400), 0.5)
    for array in (x, x.T, x[:, ::-1], x.astype(np.float32)):
        tracemalloc.start()
        net(array)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 1.2 * x.nbytes


def test_points_outside_and_complex_points_are_refused(net):
    for x in (0.8, [0.5, 0.05], np.array([0.5, 0.05]), float("nan")):
        with pytest.raises(qinet.DomainError):
            net(x)
    assert net(0.701, extrapolate=True) == pytest.approx(np.exp(0.701), rel=1e-12)
    for x in (np.array([0.5 + 1j]), "0.5", [0.5, None], np.ma.masked_less([0, 0.5], 0.1)):
        with pytest.raises(TypeError, match="qinet takes"):
            net(x)


def test_a_large_array_is_extrapolated_whole():
    x = np.linspace(-2, 2, 150_000).reshape(500, -1).T
    net = qinet.Network([1], [0], [1], on=(-1, 1))
    assert abs(net(x, extrapolate=True) - np.tanh(x)).max() < 1e-15


def test_derivatives_keep_their_certificates(net):
    x = np.linspace(0.1, 0.7, 500)
    for order in range(1, 5):
        error = abs(net.derivative(order)(x) - np.exp(x)).max()
        assert error <= net.certify(derivative=order).eval_error + 5e-16 < 1e-4
    with pytest.raises(qinet.ArgumentError):
        net.derivative(5)


def test_saving_and_pickling_keep_everything(net, tmp_path):
    net.save(tmp_path / "net.st")
    for twin in (qinet.load(tmp_path / "net.st"), pickle.loads(pickle.dumps(net)), copy.copy(net)):
        assert (twin.target, twin.interval, twin.constant) == ("exp(x)", (0.1, 0.7), net.constant)
        assert np.array_equal(twin.weights, net.weights)
        assert twin(0.3) == net(0.3)
    assert pickle.loads(pickle.dumps(net.derivative(2)))(0.3) == net.derivative(2)(0.3)
    with pytest.raises(OSError, match="absent"):
        qinet.load(tmp_path / "absent")


def test_a_bound_is_proved_or_refuted():
    net = qinet.Network([1], [0], [1], on=(0, 1))
    assert net.certify("x", bound=0.2385).verdict == "proved"  # 1 - tanh(1) = 0.238406
    refuted = net.certify("x", bound="0.2384")
    assert (refuted.verdict, refuted.error.at) == ("refuted", 1)
    with pytest.raises(qinet.ArgumentError, match="no target"):
        net.certify()


def test_diagnosis_takes_each_kind_of_target(net):
    x = np.linspace(0.1, 0.7, 300)
    for target in (None, np.exp, (x, np.exp(x))):
        diagnosis = net.diagnose(target)
        assert diagnosis.relative_l2 < 2e-15
        assert diagnosis.residuals.shape == (diagnosis.points,)
        assert len(diagnosis.hessian) == 3 * diagnosis.active + 1
    with pytest.raises(qinet.DomainError, match="pole"):
        net.diagnose("tan(4*x)")


def test_threads_share_the_library():
    with ThreadPoolExecutor(3) as pool:
        nets = list(pool.map(qinet.fit, ["sin(9*x)"] * 3))
    assert all(np.array_equal(net.weights, nets[0].weights) for net in nets)
