"""An example as templates/examples.html draws it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from textattack_re.core.example import Example
from textattack_re.core.record import ABSTAINED
from textattack_re.reports.highlight import Parts, highlight_pair, parts_of
from textattack_re.reports.text import visible

GOOD, WARN, BAD, NEUTRAL = "good", "warn", "bad", ""  # the page's colours

Card = dict[str, Any]


class Answer(NamedTuple):
    """What the model said about one sentence. `label` is None if it was not asked or raised."""

    label: str | None
    confidence: float | None
    is_right: bool
    fault: str = "wrong"

    @classmethod
    def of(cls, record: Mapping[str, Any], when: str, true_labels: Sequence[str]) -> "Answer":
        label = record[f"prediction_{when}"]
        return cls(label, record[f"confidence_{when}"], label in true_labels)


def one_line(example: Example, answer: Answer) -> list[list[Any]]:
    return [_line(parts_of(example), answer)]


def two_lines(original: Example, before: Answer, changed: Example, after: Answer) -> list[list[Any]]:
    old, new = highlight_pair(original, changed)
    return [_line(old, before), _line(new, after)]


def _line(parts: Parts, answer: Answer) -> list[Any]:
    parts = [(visible(text), roles) for text, roles in parts]
    if answer.label is None:
        return [parts, None, NEUTRAL, ""]
    if answer.label == ABSTAINED:
        return [parts, None, NEUTRAL, "the model gave no answer"]
    tone, verdict = (GOOD, "right") if answer.is_right else (BAD, answer.fault)
    return [parts, visible(answer.label), tone, f"{answer.confidence:.0%} sure, {verdict}"]


def card(
    *,
    index: int,
    labels: Sequence[str],
    facets: Mapping[str, Sequence[str]],
    rank: float,
    badges: Sequence[tuple[str, str]],
    facts: Sequence[str],
    lines: list[list[Any]],
) -> Card:
    """`facets` has, for each filter but `relation`, the values that list the card. The highest `rank` comes first."""
    return {
        "index": index,
        "facets": {name: list(map(visible, values)) for name, values in {**facets, "relation": labels}.items()},
        "rank": round(rank, 4),
        "badges": badges,
        "facts": [visible(fact) for fact in facts if fact],
        "lines": lines,
    }
