"""The C interface, as ctypes sees it. Each structure has the name and the fields of its twin."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

Doubles = POINTER(c_double)
AUTOMATIC = c_size_t(-1).value
STRUCTURES: list[type[ctypes.Structure]] = []


def _structure(name: str, **fields: Any) -> Any:
    """A field whose name is a keyword of Python ends with an underscore."""
    STRUCTURES.append(type(name, (ctypes.Structure,), {"_fields_": list(fields.items())}))
    return STRUCTURES[-1]


def _doubles(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), c_double)


def _sizes(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), c_size_t)


Error = _structure("qinet_error", message=c_char * 512)
ProgressCallback = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p)
Control = _structure("qinet_control", threads=c_int, progress=ProgressCallback, context=c_void_p)
Interval = _structure("qinet_interval", **_doubles("lower upper"))
Parameters = _structure(
    "qinet_parameters",
    activation=c_int,
    interval=Interval,
    width=c_size_t,
    slopes=Doubles,
    biases=Doubles,
    weights=Doubles,
    constant=c_double,
    target=c_char_p,
)
TargetCallback = ctypes.CFUNCTYPE(c_int, Doubles, Doubles, Doubles, c_size_t, c_void_p, c_void_p)
Target = _structure("qinet_target", evaluate=TargetCallback, context=c_void_p)
Samples = _structure("qinet_samples", x=Doubles, y=Doubles, count=c_size_t)
LoadOptions = _structure(
    "qinet_load_options", interval=POINTER(Interval), activation=POINTER(c_int)
)
TableOptions = _structure(
    "qinet_table_options",
    x_column=c_char_p,
    y_column=c_char_p,
    separator=c_char,
    decimal=c_char,
    skip=c_size_t,
    control=Control,
)
EvaluatorOptions = _structure(
    "qinet_evaluator_options",
    derivative=c_uint,
    extrapolate=c_bool,
    instruction_set=c_int,
    control=Control,
)

CertifyOptions = _structure(
    "qinet_certify_options",
    derivative=c_uint,
    **_doubles("bound activation_error"),
    error_only=c_bool,
    control=Control,
)
Certificate = _structure(
    "qinet_certificate",
    verdict=c_int,
    derivative=c_uint,
    **_doubles("lower upper at eval_error forward_error"),
)

FitOptions = _structure(
    "qinet_fit_options",
    activation=c_int,
    grid=c_int,
    **_doubles("tolerance relative_tolerance"),
    width=c_size_t,
    control=Control,
)
FitReport = _structure(
    "qinet_fit_report",
    grid=c_int,
    **_doubles("tolerance estimated_error worst_at noise"),
    evaluations=c_size_t,
)
SamplesReport = _structure(
    "qinet_samples_report",
    grid=c_int,
    stop=c_int,
    count=c_size_t,
    **_doubles("tolerance estimated_rms estimated_error residual_rms residual_max noise"),
    largest_gap=Interval,
)

Scheme = _structure(
    "qinet_scheme",
    activation=c_int,
    interval=Interval,
    cells=c_size_t,
    bandwidth=c_double,
    **_sizes("halo stencil"),
)
Derivatives = _structure("qinet_derivatives", of=Target * 4)
ConstructOptions = _structure(
    "qinet_construct_options",
    activation=c_int,
    cells=c_size_t,
    bandwidth=c_double,
    **_sizes("halo stencil"),
    tolerance=c_double,
    min_cells=c_size_t,
    control=Control,
)
Construction = _structure("qinet_construction", scheme=Scheme, **_doubles("tolerance estimate"))

TrainReport = _structure(
    "qinet_train_report",
    **_sizes("samples iterations"),
    stop=c_int,
    start=c_int,
    **_doubles("start_error latest_error error"),
    active=c_size_t,
    **_doubles("max_slope max_weight"),
)
TrainOptions = _structure(
    "qinet_train_options",
    width=c_size_t,
    activation=c_int,
    optimizer=c_int,
    start=c_int,
    initial=c_void_p,
    seed=ctypes.c_uint64,
    **_sizes("samples iterations"),
    **_doubles("tolerance learning_rate"),
    observe=c_void_p,
    control=Control,
)

DiagnoseOptions = _structure(
    "qinet_diagnose_options",
    target=Target,
    samples=Samples,
    **_sizes("max_design_width max_hessian_width"),
    control=Control,
)
Spread = _structure("qinet_spread", **_doubles("mean median max"))
Spectrum = _structure("qinet_spectrum", count=c_size_t, values=Doubles)
Diagnosis = _structure(
    "qinet_diagnosis",
    **_sizes("active inside halo_below halo_above saturated"),
    **_doubles("lambda_ nominal_lambda good_lambda"),
    slopes=Spread,
    weights=Spread,
    **_doubles("cancellation rounding_error"),
    single_precision=c_bool,
    points=c_size_t,
    x=Doubles,
    y=Doubles,
    residuals=Doubles,
    **_doubles("max_error max_error_at relative_l2"),
    **_sizes("design_points rank"),
    singular_values=Spectrum,
    frontier=Spectrum,
    frontier_neurons=POINTER(c_size_t),
    hessian=Spectrum,
    gauss_newton=Spectrum,
    limit=c_int,
    width_suffices=c_bool,
    summary=c_char * 512,
)

Exact = _structure("qinet_exact", decimal=c_char_p, value=c_double)
Enclosure = _structure(
    "qinet_enclosure", **_doubles("lower upper nearest"), mid=c_char_p, rad=c_char_p
)
CardinalOptions = _structure(
    "qinet_cardinal_options",
    activation=c_int,
    lambda_=Exact,
    sigma=Exact,
    theta=Exact,
    xi=Exact,
    stencil=c_size_t,
    digits=c_uint,
    control=Control,
)
BoundOptions = _structure(
    "qinet_bound_options", lambda_=c_char_p, **_doubles("rho b_rho"), control=Control
)
BoundTerms = _structure("qinet_bound_terms", **_doubles("resolution aliasing halo stencil total"))
BoundConstants = _structure(
    "qinet_bound_constants",
    **_doubles("sigma d0 c_c c_q c_l c_alias alias_exponent"),
    **_doubles("kernel_sum coefficient_sum stencil_sum halo_sum"),
)
BoundEnvelope = _structure(
    "qinet_bound_envelope", **_doubles("relative weight_floor"), anchor=c_double * 2
)
Bound = _structure(
    "qinet_bound",
    scheme=Scheme,
    spectrum=c_int,
    **_doubles("rho b_rho"),
    cut_samples=BoundTerms,
    cut_kernels=BoundTerms,
    network=BoundTerms,
    **_doubles("rounding stored_total"),
    constants=BoundConstants,
    envelope=BoundEnvelope,
)

# A function that is not listed returns a status or nothing, and is called with ctypes objects.
_RESULTS: dict[str, Any] = {
    "version": c_char_p,
    "activation_name": c_char_p,
    "grid_name": c_char_p,
    "limit_name": c_char_p,
    "samples_stop_name": c_char_p,
    "start_name": c_char_p,
    "stop_name": c_char_p,
    "verdict_name": c_char_p,
    "cardinal_coefficient": POINTER(Enclosure),
    "cardinal_get": POINTER(Enclosure),
    "evaluate_at": c_double,
    "function_target": Target,
    "network_parameters": POINTER(Parameters),
    "output_stream": c_void_p,
    "table_samples": Samples,
}

library = ctypes.CDLL(str(Path(__file__).with_name("_libqinet.so")))
for _name, _result in _RESULTS.items():
    getattr(library, f"qinet_{_name}").restype = _result
library.fwrite.argtypes = [c_char_p, c_size_t, c_size_t, c_void_p]
library.qinet_evaluate_at.argtypes = [c_void_p, c_double]
library.qinet_evaluate.argtypes = [c_void_p, c_void_p, c_void_p, c_size_t, c_void_p]
