"""Loads the small pretrained networks that read English for us, onto the device that the user chose."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from textattack_re.core.errors import InputError, first_line

_chosen: ContextVar[str | None] = ContextVar("device", default=None)


@contextmanager
def running_on(device: object) -> Iterator[None]:
    """Meanwhile the networks run on `device`. None leaves the choice as it is."""
    token = _chosen.set(_chosen.get() if device is None else str(device))
    try:
        yield
    finally:
        _chosen.reset(token)


def chosen_device() -> str:
    """The CPU unless told otherwise: each pass reads a few words, which leaves a GPU idle."""
    return _chosen.get() or "cpu"


@contextmanager
def quietly() -> Iterator[None]:
    """For imports: transformers brings in TensorFlow where that is installed, and it and peft then talk at length."""
    from unittest.mock import patch  # slow to import

    with warnings.catch_warnings(action="ignore"), patch.dict(os.environ, {"USE_TF": "0", **os.environ}):
        yield


def load(kind: str, name: str, device: str) -> tuple[Any, Any]:
    """A network of one of transformers' `AutoModel` kinds, and its tokenizer."""
    try:
        with quietly():
            import transformers

            network = getattr(transformers, kind).from_pretrained(name)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except OSError as error:
        raise InputError(f"the language model {name} is needed, and cannot be loaded: {first_line(error)}") from error
    try:
        network.to(device)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"--device {device} cannot be used: {first_line(error)}") from error
    return network.eval().requires_grad_(False), tokenizer


def linear(weight: Any, bias: Any = None) -> Any:
    """A linear layer. On a CPU its weights are laid out once and not in each call, which is most of a short pass."""
    import torch

    if weight.device.type != "cpu" or not torch.backends.mkldnn.is_available():
        return partial(torch.nn.functional.linear, weight=weight, bias=bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), 16)
    return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, "none", [], "")


def pack(network: Any) -> Any:
    """The network, with each of its linear layers as `linear` makes it."""
    import torch
    from transformers.pytorch_utils import Conv1D

    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear | Conv1D):
            layer.forward = linear(layer.weight.T if isinstance(layer, Conv1D) else layer.weight, layer.bias)
            layer.weight = None
    return network
