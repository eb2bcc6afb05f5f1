"""A quick look at whether a model gives one example the same answer again, and in any batch."""

from collections.abc import Sequence

import numpy as np

from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.core.protocols import Scorer

_SAMPLE, _COSTLY_SAMPLE = 6, 2
COSTLY_CALLS = 2 * _COSTLY_SAMPLE  # what the check of a steady, costly model takes
_VISIBLE = 0.01  # a difference in probability that rounding does not explain, even in half precision

_CONSEQUENCE = "so some successes and failures are chance, and a rerun gives other figures"
VARIES = f"the model's answers vary between calls (is dropout or sampling on?), {_CONSEQUENCE}"
DEPENDS_ON_BATCH = f"the model's answers depend on the batch (is its padding masked?), {_CONSEQUENCE}"


def find_fault(scorer: Scorer, examples: Sequence[Example], is_costly: bool, again: Scorer | None) -> str | None:
    """`again` gets past the cache of a server, which is sent each example alone anyway."""
    chosen = _of_different_lengths(examples)[: _COSTLY_SAMPLE if is_costly else _SAMPLE]
    answered = [(example, rows[0]) for example in chosen if (rows := _ask(scorer, [example])) is not None]
    if not answered:
        return None
    sample, alone = [example for example, _ in answered], np.stack([row for _, row in answered])
    if (together := _ask(again or scorer, sample)) is None:
        return None
    is_different = np.abs(together - alone).max() > _VISIBLE
    if again or (is_costly and not is_different):
        return VARIES if is_different else None
    # The same batch should give the same digits, so noise shows even in the small scores of a confident model.
    if (repeated := _ask(scorer, sample)) is not None and not np.allclose(
        repeated, together, rtol=_VISIBLE, atol=1e-12
    ):
        return VARIES
    return DEPENDS_ON_BATCH if is_different else None


def _of_different_lengths(examples: Sequence[Example]) -> list[Example]:
    """Those come first, for only they are padded, and a corpus starts with many pairs of one sentence."""
    by_length: dict[int, Example] = {}
    for example in examples:
        by_length.setdefault(len(example.tokens), example)
    return list(dict.fromkeys([*by_length.values(), *examples]))


def _ask(scorer: Scorer, examples: list[Example]) -> np.ndarray | None:
    """None if the model fails. The run will meet that too, and knows the example's place."""
    try:
        return scorer(examples)
    except InputError:
        raise
    except Exception:
        return None
