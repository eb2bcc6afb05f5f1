"""Splits sentences into runs of text, each with its roles: head, tail, edit."""

from collections.abc import Collection
from itertools import groupby

from textattack_re.core.example import PAIR_BREAK, Example, align
from textattack_re.core.record import Record
from textattack_re.formats.markers import OURS
from textattack_re.formats.opennre import from_row

Parts = list[tuple[str, str]]


def highlight(record: Record, marked: bool = False) -> tuple[Parts, Parts]:
    """With `marked`, the entities also get their markers, for where colour may not show."""
    return highlight_pair(from_row(record["original"]), from_row(record["perturbed"]), marked)


def highlight_pair(original: Example, changed: Example, marked: bool = False) -> tuple[Parts, Parts]:
    old = {i for edit in align(original, changed) for i in range(edit.start, edit.end)}
    new = {i for edit in align(changed, original) for i in range(edit.start, edit.end)}
    gaps = set()
    if original.tokens == changed.tokens:
        gaps = {
            i for i, (left, right) in enumerate(zip(original.spacing, changed.spacing, strict=True)) if left != right
        }
    return parts_of(original, old, marked, gaps), parts_of(changed, new, marked, gaps)


def parts_of(
    example: Example, edited: Collection[int] = (), marked: bool = False, edited_gaps: Collection[int] = ()
) -> Parts:
    entities = list(zip(("head", "tail"), example.entities, OURS[::2], OURS[1::2], strict=False))
    pieces: Parts = []
    previous: list[str] = []
    for position, (gap, token) in enumerate(zip(example.spacing, example.tokens, strict=False)):
        roles = []
        for role, entity, opener, closer in entities:
            if entity.start <= position < entity.end:
                roles.append(role)
            if marked and position == entity.start:
                token = opener + token
            if marked and position == entity.end - 1:
                token += closer
        if position in edited:
            roles.append("edit")
        if gap:
            shared = [role for role in roles if role in previous] + (["edit"] if position in edited_gaps else [])
            pieces.append((gap.replace(PAIR_BREAK, " ‖ "), " ".join(shared)))
        pieces.append((token, " ".join(roles)))
        previous = roles
    return [("".join(text for text, _ in run), roles) for roles, run in groupby(pieces, key=lambda piece: piece[1])]
