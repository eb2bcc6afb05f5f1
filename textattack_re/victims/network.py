"""What models that run on torch share: scoring, gradients and the choice of device."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.example import Example

_PADDING_FOR_A_CALL = 32  # pieces that cost about as much as one more call to a small transformer


def pick_device(name: str | None) -> torch.device:
    if name is None:
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"--device {name} cannot be used: {first_line(error)}") from error


def log_odds_gradient(embedding: torch.nn.Module, logits_of: Callable[[], torch.Tensor], *labels: int) -> np.ndarray:
    """The gradient of each example's log-odds at the output of `embedding`; shape (all inputs, dimensions)."""
    outputs: list[torch.Tensor] = []

    def capture(_module: Any, _inputs: Any, output: torch.Tensor) -> torch.Tensor:
        outputs.append(output.detach().requires_grad_())
        return outputs[-1].clone()

    with embedding.register_forward_hook(capture), torch.enable_grad():
        logits = logits_of()
        own = torch.tensor(labels, device=logits.device)[:, None]
        odds = logits.gather(1, own)[:, 0] - logits.scatter(1, own, -torch.inf).logsumexp(1)
        (gradient,) = torch.autograd.grad(odds.sum(), outputs[0])
    return gradient.reshape(-1, gradient.shape[-1]).float().cpu().numpy()


class Network(torch.nn.Module, ABC):
    """A `Victim` made of `prepare`, which turns examples into tensors, and `forward`, which gives logits."""

    labels: list[str]
    batch_size: int

    @abstractmethod
    def prepare(self, examples: Sequence[Example]) -> tuple[np.ndarray, ...]: ...

    def tensors(self, examples: Sequence[Example]) -> list[torch.Tensor]:
        device = next(self.parameters()).device
        return [torch.from_numpy(array).to(device) for array in self.prepare(examples)]

    def logits(self, examples: Sequence[Example]) -> torch.Tensor:
        return self.forward(*self.tensors(examples))

    def predict(self, examples: Sequence[Example]) -> torch.Tensor:
        """The same logits, by a shortcut if there is one, with no gradient."""
        return self.logits(examples)

    def probabilities(self, logits: torch.Tensor) -> torch.Tensor:
        return logits.softmax(dim=1)

    def without_padding(self, tensors: list[torch.Tensor], mask: torch.Tensor) -> torch.Tensor:
        """Logits from groups of similar length. On a CPU padding costs as much as text, and a call little."""
        if not mask.is_cpu or not mask[:, 0].all():
            return self.forward(*tensors)
        lengths, order = mask.sum(dim=1).sort(stable=True)
        sizes, parts, start = lengths.tolist(), [], 0
        for end in range(1, len(sizes) + 1):
            if end == len(sizes) or (end - start) * sizes[end] - sum(sizes[start:end]) > _PADDING_FOR_A_CALL:
                rows, width = order[start:end], sizes[end - 1]
                parts.append(self.forward(*(t[rows, :width] if t.shape == mask.shape else t[rows] for t in tensors)))
                start = end
        return torch.cat(parts)[order.argsort()]

    def __call__(self, *inputs: Any) -> Any:
        if isinstance(inputs[0], torch.Tensor):  # torch's exporter calls a module with its tensors
            return super().__call__(*inputs)
        with torch.inference_mode():
            return self.probabilities(self.predict(inputs[0]).cpu().double()).numpy()
