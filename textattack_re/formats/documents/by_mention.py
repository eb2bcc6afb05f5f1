"""Any document as those formats need it whose relations join mentions, and not entities."""

from typing import NamedTuple

from textattack_re.formats.documents.document import UNTYPED
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.names import Span


class Mention(NamedTuple):
    tokens: Span
    characters: Span
    type: str


def by_mention(layout: Layout) -> tuple[list[Mention], list[tuple[int, int, str]]]:
    """Each mention, and each relation by the numbers of the two mentions that its example has."""
    entities = layout.document.entities
    numbers: dict[tuple[Span, str | None], int] = {}
    for key, entity in entities.items():
        for span in layout.mentions[key]:
            numbers.setdefault((span, entity.type), len(numbers))
    relations = []
    for head, tail, label in layout.document.relations:
        first, second = layout.closest(head, tail)
        relations.append((numbers[first, entities[head].type], numbers[second, entities[tail].type], label))
    mentions = [Mention(span, layout.characters(span), kind or UNTYPED) for span, kind in numbers]
    return mentions, list(dict.fromkeys(relations))
