"""What the rest of the package knows about a model."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from textattack_re.data.example import Example


class Victim(Protocol):
    labels: list[str]

    def __call__(self, examples: list[Example]) -> Any:
        """For each example a row of probabilities in the order of `labels`, or one label."""


@runtime_checkable
class HasGradients(Protocol):
    """Optional. With it, swapping word i changes the log-odds by about `gradient[i] @ (new vector - old vector)`."""

    def word_gradients(self, example: Example, label: int) -> np.ndarray:
        """The gradient of the label's log-odds at each token's embedding; shape (tokens, dimensions)."""

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Shape (words, dimensions)."""
