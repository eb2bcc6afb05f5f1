"""What the rest of the package knows about a model and a defence."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from textattack_re.core.example import Example, Sites

Scorer = Callable[[Sequence[Example]], np.ndarray]  # a row of probabilities for each example, or of zeros to abstain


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


class Defense(Protocol):
    def wrap(self, scorer: Scorer) -> Scorer:
        """The scorer, behind the defence."""

    def distinct_edits(self, example: Example, sites: Sites) -> Sites:
        """Enough of the edits to reach all that the defended model can be shown."""
