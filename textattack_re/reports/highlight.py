"""Splits a record's two sentences into runs of text, each with its roles: head, tail, edit."""

from collections.abc import Collection

from textattack_re.core.example import PAIR_BREAK, Example, align
from textattack_re.core.record import Record
from textattack_re.formats.markers import OURS
from textattack_re.formats.opennre import from_row

Parts = list[tuple[str, str]]


def highlight(record: Record, marked: bool = False) -> tuple[Parts, Parts]:
    """With `marked`, the entities also get their markers, for where colour may not show."""
    original, perturbed = from_row(record["original"]), from_row(record["perturbed"])
    old = {i for edit in align(original, perturbed) for i in range(edit.start, edit.end)}
    new = {i for edit in align(perturbed, original) for i in range(edit.start, edit.end)}
    return parts_of(original, old, marked), parts_of(perturbed, new, marked)


def parts_of(example: Example, edited: Collection[int] = (), marked: bool = False) -> Parts:
    parts: Parts = []

    def add(text: str, roles: list[str]) -> None:
        if parts and parts[-1][1] == " ".join(roles):
            text = parts.pop()[0] + text
        parts.append((text, " ".join(roles)))

    previous: list[str] = []
    for position, (gap, token) in enumerate(zip(example.spacing, example.tokens, strict=False)):
        roles = []
        for role, entity, opener, closer in zip(
            ("head", "tail"), example.entities, OURS[::2], OURS[1::2], strict=False
        ):
            if entity.start <= position < entity.end:
                roles.append(role)
                token = (
                    opener * (marked and position == entity.start)
                    + token
                    + closer * (marked and position == entity.end - 1)
                )
        roles += ["edit"] * (position in edited)
        if gap:
            add(gap.replace(PAIR_BREAK, " ‖ "), [role for role in roles if role in previous])
        add(token, roles)
        previous = roles
    return parts
