"""How likely an edited text is to be fluent and to keep its meaning."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from textattack_re.core.example import Edit, Example, align
from textattack_re.language.fluency import Branch, Passage

_BEFORE, _AFTER = 32, 5


@functools.lru_cache(1 << 12)
def _chance(tokens: tuple[str, ...], edit: Edit) -> float:
    first = max(0, edit.start - _BEFORE)
    after, passage = tokens[edit.end : edit.end + _AFTER], tokens[first : edit.end + _AFTER]
    branches = [Branch(edit.start - first, words + after) for words in (tokens[edit.start : edit.end], edit.new)]
    old, new = Passage(passage).log_probabilities(branches)
    return 1 / (1 + math.exp(min(50, -(new.sum() - old.sum() + 5) / 1.5)))


def validity(original: Example, edited: Example) -> float:
    return round(math.prod(_chance(original.tokens, edit) for edit in align(original, edited)), 4)


@dataclass(frozen=True)
class Natural:
    """The constraint that the judge gives an edited text at least `threshold`."""

    applies_in_training = False  # it would take longer than the training

    threshold: float = 0.7

    def __call__(self, original: Example, candidates: Sequence[Example]) -> list[bool]:
        return [validity(original, each) >= self.threshold for each in candidates]
