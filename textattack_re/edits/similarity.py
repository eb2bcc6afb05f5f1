"""The constraint that an edited text stays close to its original."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textattack_re.core.example import Example, align
from textattack_re.language import context

MIN_SIMILARITY = 0.85
_WHOLE = 100  # tokens; the encoder reads no more than about twice that, and one edit is lost among many
_AROUND = 20  # tokens on each side of an edit, in a longer text


@dataclass(frozen=True)
class Similarity:
    """MiniLM's cosine similarity: of the whole sentences, or in a long text of the words around each edit."""

    applies_in_training = False  # it would take longer than the training, and wider variants do no harm there

    threshold: float = MIN_SIMILARITY

    def __call__(self, original: Example, candidates: Sequence[Example]) -> list[bool]:
        if not candidates:
            return []
        if len(original.tokens) <= _WHOLE:
            return (context.similarities(original.text, [each.text for each in candidates]) >= self.threshold).tolist()
        return [bool(self._around_edits(original, each).min(initial=1) >= self.threshold) for each in candidates]

    def _around_edits(self, original: Example, candidate: Example) -> np.ndarray:
        found, shift = [], 0
        for start, end, new, _ in align(original, candidate):
            for step in range(0, max(end - start, len(new)), _AROUND):
                before = _passage(original, min(start + step, end))
                after = _passage(candidate, start + shift + min(step, len(new)))
                found.append(context.similarities(before, [after])[0])
            shift += len(new) - (end - start)
        return np.array(found)


def _passage(example: Example, position: int) -> str:
    return " ".join(example.tokens[max(0, position - _AROUND) : position + _AROUND + 1])
