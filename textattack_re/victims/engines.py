"""Faster ways to run a network. They may steer a search, and never give a reported prediction."""

import copy
import io
import os
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError, first_line, import_extra, log, unknown
from textattack_re.core.example import Example
from textattack_re.victims.model import Model

EXACT = "fp32"
ENGINES = (EXACT, "auto", "bf16", "int8", "onnx", "onnx-int8")
_WORTHWHILE = 1.15  # a smaller gain is within the noise of a short measurement
_AGREEMENT = 0.9

Engine = Callable[[list[Example]], Any]


def build_engine(name: str, model: Model, sample: Sequence[Example]) -> Engine:
    if name not in ENGINES:
        raise unknown("engine", name, ENGINES)
    network: Any = model.victim
    if name == EXACT:
        return network
    if not hasattr(network, "tensors"):
        raise InputError(f"--engine {name} needs a model from `train`, Hugging Face or OpenNRE")
    try:
        with warnings.catch_warnings(action="ignore"):
            engine = (
                _bf16(network) if name == "bf16" else _int8(network) if name == "int8" else _onnx(network, sample, name)
            )
        engine(list(sample[:2]))
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"--engine {name} cannot run this model: {first_line(error)}") from error
    return engine


def fastest_engine(model: Model, sample: Sequence[Example]) -> str:
    """Measure each engine on this machine, and choose the fastest that agrees with full precision."""
    speeds, exact = {}, model(sample).argmax(axis=1)
    for name in (name for name in ENGINES if name != "auto"):
        try:
            engine = build_engine(name, model, sample)
        except InputError as error:
            log.info("%s", error)
            continue
        started = time.perf_counter()
        predicted = model.scorer(engine)(sample).argmax(axis=1)
        if np.mean(predicted == exact) >= _AGREEMENT:
            speeds[name] = len(sample) / (time.perf_counter() - started)
    log.info("sentences a second: %s", ", ".join(f"{name} {speed:.0f}" for name, speed in speeds.items()))
    return max(speeds, key=lambda name: speeds[name] * (_WORTHWHILE if name == EXACT else 1))


def _bf16(network: Any) -> Engine:
    import torch

    def run(examples: list[Example]) -> Any:
        with torch.autocast(next(network.parameters()).device.type, torch.bfloat16):
            return network(examples)

    return run


def _int8(network: Any) -> Engine:
    import torch

    return torch.ao.quantization.quantize_dynamic(
        copy.deepcopy(network).cpu(), {torch.nn.Linear}, torch.qint8, inplace=True
    )


def _onnx(network: Any, sample: Sequence[Example], name: str) -> Engine:
    import torch

    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read when the runtime starts
    runtime = import_extra("onnxruntime", "onnx")
    runtime.disable_telemetry_events()  # for a runtime that had started before
    tensors = tuple(network.tensors(sample[:2]))
    names = [f"input{number}" for number in range(len(tensors))]
    axes = {
        key: {axis: f"{key}_{axis}" for axis in range(tensor.dim())} for key, tensor in zip(names, tensors, strict=True)
    }
    exported = io.BytesIO()
    torch.onnx.export(network, tensors, exported, input_names=names, dynamic_axes=axes, opset_version=18, dynamo=False)
    graph = exported.getvalue()
    if name == "onnx-int8":
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "fp32.onnx"), Path(folder, "int8.onnx")
            source.write_bytes(graph)
            quantization = import_extra("onnxruntime.quantization", "onnx")
            quantization.quantize_dynamic(
                source, target, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
            )
            graph = target.read_bytes()
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = torch.get_num_threads(), 3
    session = runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    used = {entry.name for entry in session.get_inputs()}

    def run(examples: list[Example]) -> Any:
        inputs = {key: array for key, array in zip(names, network.prepare(examples), strict=True) if key in used}
        return network.probabilities(torch.from_numpy(session.run(None, inputs)[0]).double())

    return run
