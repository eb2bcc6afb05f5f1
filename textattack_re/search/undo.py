"""Takes back the edits that a success does not need."""

from collections.abc import Sequence

from textattack_re.data.example import Edit
from textattack_re.search.problem import SUCCEEDED, Steps


def undo(by_importance: Sequence[Edit]) -> Steps:
    """Halve the edits while that works, then try to do without each, the least important first."""
    kept = list(by_importance)
    while len(kept) > 3 and (yield [tuple(sorted(kept[: len(kept) // 2]))]).success[0]:
        kept = kept[: len(kept) // 2]
    for edit in reversed(kept):
        rest = [other for other in kept if other is not edit]
        if rest and (yield [tuple(sorted(rest))]).success[0]:
            kept = rest
    return SUCCEEDED
