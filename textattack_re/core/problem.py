"""A search is a generator over a `Problem`: it yields candidates, is sent their scores, and returns why it stopped."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

import numpy as np

from textattack_re.core.example import EditSet, Example, Sites
from textattack_re.core.goal import Aim, Scores
from textattack_re.core.protocols import Defense, HasGradients

TOLERANCE = 1e-5  # a neural model's last digits vary with its batch, so closer scores are ties
MAX_COMBINATIONS = 10_000

SUCCEEDED = "succeeded"
NO_CANDIDATES = "no candidates left"
HOPELESS = "stopped early: little progress"
BUDGET_SPENT = "query budget spent"
NOTHING_TO_CHANGE = "nothing to change"
PROVEN = "no combination of edits succeeds"
TOO_MANY = "too many combinations to try"


@dataclass
class Problem:
    example: Example
    sites: Sites
    aim: Aim
    probabilities: np.ndarray  # of the original
    labels: Sequence[str] = ()  # their names, if known
    seed: int = 0
    max_edits: int | None = None
    max_combinations: int = MAX_COMBINATIONS
    gradients: HasGradients | None = None
    defense: Defense | None = None
    is_costly: bool = False  # each query costs money or about a second
    allowed: Callable[[Sequence[EditSet]], list[bool]] | None = None  # by the constraints, if there are any
    # Searches leave these for the record. Copies of a problem share them.
    notes: dict[str, object] = field(default_factory=dict)

    @property
    def start(self) -> Scores:
        return self.aim.judge(self.probabilities[None])

    def rng(self) -> np.random.Generator:
        """Seeded by the example's words, so that results do not depend on the rest of the run."""
        return np.random.default_rng(
            list(hashlib.sha256(ascii((self.seed, self.example.tokens)).encode()).digest()[:16])
        )


Steps = Generator[list[EditSet], Scores, str]


def first_best(values: np.ndarray) -> int:
    return int(np.argmax(values >= values.max() - TOLERANCE))
