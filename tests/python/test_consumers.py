"""Our networks in PyTorch and ONNX Runtime, and PyTorch's in ours."""

import json
import os
import resource
import subprocess
from decimal import Decimal, localcontext

import numpy as np
import pytest

import qinet

ACTIVATIONS = ["tanh", "sigmoid", "gelu", "silu", "gaussian", "sech2"]
X = np.linspace(-1, 1, 2001)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def worst_error(y):
    """Against exp(x) / (1 + 25 x^2), in decimal arithmetic."""
    with localcontext() as context:
        context.prec = 40
        pairs = zip(map(Decimal, X.tolist()), map(Decimal, np.ravel(y).tolist()))
        return max(abs(x.exp() / (1 + 25 * x * x) - value) for x, value in pairs)


def fitted(activation):
    return qinet.fit("exp(x)/(1+25*x^2)", activation=activation)


def test_pytorch_loads_a_file_strictly(torch, tmp_path):
    load_file = pytest.importorskip("safetensors.torch").load_file
    net, nn = fitted("tanh"), torch.nn
    net.save(tmp_path / "net.safetensors")
    model = nn.Sequential(nn.Linear(1, net.width), nn.Tanh(), nn.Linear(net.width, 1)).double()
    model.load_state_dict(load_file(tmp_path / "net.safetensors"), strict=True)
    error = worst_error(model(torch.tensor(X)[:, None]).detach().numpy())
    assert error <= min(net.certificate.forward_error, 4 * net.report.tolerance + 2**-52)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_pytorch_stays_inside_forward_error(torch, activation):
    net = fitted(activation)
    model = net.to_torch()
    assert (
        worst_error(model(torch.tensor(X)[:, None]).detach().numpy())
        <= net.certificate.forward_error
    )
    back = qinet.from_torch(model, net.interval)
    assert back.activation == activation and np.array_equal(back.biases, net.biases)


def test_we_certify_what_pytorch_trained(torch, tmp_path):
    save_file = pytest.importorskip("safetensors.torch").save_file
    nn = torch.nn

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.out, self.hidden = nn.Linear(20, 1), nn.Linear(1, 20)

        def forward(self, x):
            return self.out(torch.tanh(self.hidden(x)))

    torch.manual_seed(0)
    model, x = Model(), torch.tensor(X, dtype=torch.float32)[:, None]
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(200):
        optimizer.zero_grad()
        ((model(x) - torch.sin(3 * x)) ** 2).mean().backward()
        optimizer.step()
    path = tmp_path / "model.safetensors"
    save_file(model.state_dict(), path)

    options = ["--on", "-1,1", "--activation", "tanh", "--json"]
    proved = json.loads(
        subprocess.check_output([os.environ["QINET"], "certify", path, "sin(3*x)", *options])
    )["error"]
    measured = abs(
        model.double()(torch.tensor(X)[:, None]).detach().numpy()[:, 0] - np.sin(3 * X)
    ).max()
    assert 0.99 * proved["lower"] <= measured <= proved["upper"] <= 1.01 * proved["lower"]
    net = qinet.from_torch(model, (-1, 1), activation="tanh")
    assert net.certify("sin(3*x)").error.upper == pytest.approx(proved["upper"])


@pytest.mark.filterwarnings("ignore")  # TorchScript is deprecated
def test_one_neuron_in_either_order_and_a_scripted_module(torch):
    nn = torch.nn

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.last, self.first = nn.Linear(1, 1), nn.Linear(1, 1, bias=False)

        def forward(self, x):
            return self.last(torch.tanh(self.first(x)))

    scripted = torch.jit.script(nn.Sequential(nn.Linear(1, 3), nn.Tanh(), nn.Linear(3, 1)))
    for model in (Model(), scripted):
        net = qinet.from_torch(model, (-1, 1), activation="tanh")
        assert net(0.5) == pytest.approx(model(torch.tensor([0.5])).item(), abs=1e-6)


def test_a_module_that_computes_something_else_is_refused(torch):
    nn = torch.nn
    for middle in (nn.GELU(approximate="tanh"), nn.ReLU(), nn.Sequential(nn.Tanh(), nn.Tanh())):
        with pytest.raises(qinet.ArgumentError):
            qinet.from_torch(nn.Sequential(nn.Linear(1, 8), middle, nn.Linear(8, 1)), (-1, 1))


@pytest.mark.parametrize("activation", [name for name in ACTIVATIONS if name != "gelu"])
def test_onnx_runtime_agrees_at_every_level(activation, tmp_path):
    onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    net = fitted(activation)
    onnx.checker.check_model(net.to_onnx(tmp_path / "net.onnx"), full_check=True)
    bound = net.certify(activation_error=2e-15 if activation == "sech2" else 1e-15).forward_error
    for level in runtime.GraphOptimizationLevel.__members__.values():
        options = runtime.SessionOptions()
        options.graph_optimization_level = level
        session = runtime.InferenceSession(tmp_path / "net.onnx", options)
        assert worst_error(session.run(["y"], {"x": X[:, None]})[0]) <= bound < 1e-10


def test_onnx_keeps_the_old_file_when_it_cannot_write(tmp_path):
    pytest.importorskip("onnx")
    net, path = fitted("tanh"), tmp_path / "net.onnx"
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(qinet.FileError):
            net.to_onnx(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_onnx_refuses_gelu():
    pytest.importorskip("onnx")
    with pytest.raises(qinet.ArgumentError, match="no gelu in double"):
        qinet.Network([1], [0], [1], on=(0, 1), activation="gelu").to_onnx()
