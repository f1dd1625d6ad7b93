"""To and from PyTorch, which only this module imports."""

from __future__ import annotations

import copy
from typing import Any

import torch
from torch import nn

from ._targets import Ends
from .errors import ArgumentError
from .network import Network


class Gaussian(nn.Module):
    def forward(self, z: torch.Tensor) -> torch.Tensor:
        return torch.exp(-z * z / 2)


class Sech2(nn.Module):
    def forward(self, z: torch.Tensor) -> torch.Tensor:
        return 4 * torch.sigmoid(2 * z) * torch.sigmoid(-2 * z)  # cosh would overflow in gradients


_MODULES: dict[str, type[nn.Module]] = {
    "tanh": nn.Tanh,
    "sigmoid": nn.Sigmoid,
    "gelu": nn.GELU,
    "silu": nn.SiLU,
    "gaussian": Gaussian,
    "sech2": Sech2,
}


def to_torch(network: Network) -> nn.Sequential:
    # On the meta device the layers draw no random weights, so the user's generator stays as it is.
    model = nn.Sequential(
        nn.Linear(1, network.width, device="meta"),
        _MODULES[network.activation](),
        nn.Linear(network.width, 1, device="meta"),
    )
    parameters = {
        "0.weight": network.slopes[:, None],
        "0.bias": network.biases,
        "2.weight": network.weights[None, :],
        "2.bias": [network.constant],
    }
    tensors = {name: torch.tensor(value, dtype=torch.float64) for name, value in parameters.items()}
    model.load_state_dict(tensors, assign=True)
    return model


def _activation_in(module: nn.Module) -> str:
    names = {
        name for name, kind in _MODULES.items() for part in module.modules() if type(part) is kind
    }
    if len(names) != 1:
        raise ArgumentError(
            "the module has no one layer that names its activation: "
            f"if that is one of {', '.join(_MODULES)}, give it as activation="
        )
    return names.pop()


def _difference(module: nn.Module, network: Network) -> float:
    """Its layers do not show what else a module does, such as scaling x or skipping a layer.
    A difference that rounding explains counts as none."""
    x = torch.linspace(*network.interval, 101, dtype=torch.float64)[:, None]
    twin = to_torch(network)
    with torch.no_grad():
        terms = twin[:2](x).abs() @ torch.tensor(abs(network.weights)) + abs(network.constant)
        difference = float((module(x).reshape(-1) - twin(x).reshape(-1)).abs().max())
    return 0 if difference <= 1e-12 * terms.max() else difference


def _network_of(hidden: Any, output: Any, on: Ends, activation: str) -> Network:
    def values(parameter: torch.Tensor | None, count: int) -> list[float]:
        return [0.0] * count if parameter is None else parameter.flatten().tolist()

    width = len(hidden.weight)
    layers = (values(layer, width) for layer in (hidden.weight, hidden.bias, output.weight))
    slopes, biases, weights = layers
    return Network(slopes, biases, weights, values(output.bias, 1)[0], on=on, activation=activation)


def from_torch(module: nn.Module, on: Ends, activation: str | None) -> Network:
    if not isinstance(module, nn.Module):
        raise TypeError(f"from_torch takes a torch.nn.Module, not a {type(module).__name__}")
    module = copy.deepcopy(module).to("cpu", torch.float64).eval()
    # Not by their class, which TorchScript replaces.
    layers: list[Any] = [part for part in module.modules() if hasattr(part, "in_features")]
    layers.sort(key=lambda layer: layer.in_features)
    shapes = [(layer.in_features, layer.out_features) for layer in layers]
    if len(layers) != 2 or shapes[0][0] != 1 or shapes[1] != shapes[0][::-1]:
        raise ArgumentError(f"the module needs linear layers (1, W) and (W, 1), and has {shapes}")

    activation = activation or _activation_in(module)
    differences = []
    # With one neuron the shapes do not tell the order.
    for hidden, output in (layers, layers[::-1]) if shapes[0] == shapes[1] else (layers,):
        network = _network_of(hidden, output, on, activation)
        differences.append(_difference(module, network))
        if differences[-1] == 0:
            return network
    raise ArgumentError(
        f"the module is not Linear, {activation}, Linear: "
        f"its values differ from that by up to {min(differences):.2g}"
    )
