"""To ONNX, which only this module imports."""

from __future__ import annotations

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ._call import write_file
from .errors import ArgumentError
from .network import Network, Path

# Versions that runtimes have long read; the onnx package would write its own newest.
_OPSET, _IR_VERSION = 13, 7

# From "z" to "a", as (operator, inputs, output). Constants are tensors with a value for each
# neuron: ONNX Runtime folds a scalar factor into its neighbours in single precision.
_ACTIVATIONS = {
    "tanh": [("Tanh", ["z"], "a")],
    "sigmoid": [("Sigmoid", ["z"], "a")],
    "silu": [
        ("Neg", ["z"], "n"),
        ("Exp", ["n"], "e"),
        ("Add", ["e", "one"], "d"),
        ("Div", ["z", "d"], "a"),
    ],
    "gaussian": [("Mul", ["z", "z"], "s"), ("Mul", ["s", "minus_half"], "h"), ("Exp", ["h"], "a")],
    "sech2": [("Tanh", ["z"], "t"), ("Mul", ["t", "t"], "s"), ("Sub", ["one", "s"], "a")],
}


def to_onnx(network: Network, path: Path | None) -> onnx.ModelProto:
    if network.activation not in _ACTIVATIONS:
        raise ArgumentError(
            f"ONNX Runtime has no {network.activation} in double precision: "
            f"fit again with one of {', '.join(_ACTIVATIONS)}"
        )
    steps = [
        ("Gemm", ["x", "w", "b"], "z"),
        *_ACTIVATIONS[network.activation],
        ("Gemm", ["a", "v", "c"], "y"),
    ]
    constants: dict[str, Any] = {
        "w": network.slopes[None, :],
        "b": network.biases,
        "v": network.weights[:, None],
        "c": np.array([network.constant]),
        "one": np.ones(network.width),
        "minus_half": np.full(network.width, -0.5),
    }
    used = {name for _, inputs, _ in steps for name in inputs}
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.DOUBLE, ["n", 1]) for name in "xy")
    graph = helper.make_graph(
        [helper.make_node(operator, inputs, [output]) for operator, inputs, output in steps],
        "qinet",
        [x],
        [y],
        [numpy_helper.from_array(value, name) for name, value in constants.items() if name in used],
    )
    model = helper.make_model(
        graph,
        producer_name="qinet",
        doc_string=repr(network),
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid("", _OPSET)],
    )
    if path is not None:
        write_file(path, model.SerializeToString())
    return model
