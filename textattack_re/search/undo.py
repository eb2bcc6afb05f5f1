"""Takes back the edits that a success does not need."""

from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from textattack_re.core.example import EditSet
from textattack_re.core.goal import Scores

Item = TypeVar("Item")


def undo(
    by_importance: Sequence[Item], succeeds: Callable[[list[Item]], Generator[list[EditSet], Scores, bool]]
) -> Generator[list[EditSet], Scores, list[Item]]:
    """Halve the edits while that works, then try to do without each, the least important first."""
    kept = list(by_importance)
    while len(kept) > 3 and (yield from succeeds(kept[: len(kept) // 2])):
        kept = kept[: len(kept) // 2]
    for item in kept[::-1]:
        rest = [other for other in kept if other != item]
        if rest and (yield from succeeds(rest)):
            kept = rest
    return kept
