"""Cuts the difference between two texts into the changes that a reader would name."""

from typing import NamedTuple

from textattack_re.core.example import Edit, Example, align

_ARTICLES = ("a", "an")


class Change(NamedTuple):
    """One word or phrase for another. `stretch` is the unbroken run of changed tokens that holds it."""

    start: int
    end: int
    new: tuple[str, ...]
    stretch: Edit
    neighbours: int = 1  # the changes in that stretch


def changes(original: Example, edited: Example) -> list[Change]:
    """Letter case and spacing do not count, nor does an article that only follows the next word's sound."""
    before, after = (each.with_tokens(token.lower() for token in each.tokens) for each in (original, edited))
    stretches: list[list[int]] = []  # start and end in the original, and in the edited text
    shift = 0
    for start, end, new, _ in align(before, after):
        if stretches and stretches[-1][1] == start:
            stretches[-1][1::2] = end, start + shift + len(new)
        else:
            stretches.append([start, end, start + shift, start + shift + len(new)])
        shift += len(new) - (end - start)
    found = []
    for start, end, new_start, new_end in stretches:
        if not "".join(original.tokens[start:end] + edited.tokens[new_start:new_end]).strip():
            continue
        if start == end or new_start == new_end:  # with a neighbour, an insertion or a deletion is a replacement
            if end < len(original.tokens):
                end, new_end = end + 1, new_end + 1
            elif start:
                start, new_start = start - 1, new_start - 1
        found += in_stretch(original.tokens, Edit(start, end, edited.tokens[new_start:new_end]))
    return found


def in_stretch(tokens: tuple[str, ...], stretch: Edit) -> list[Change]:
    start, end, new, _ = stretch
    parts: list[tuple[int, int, tuple[str, ...]]]
    if len(new) == end - start:
        parts = [(position, position + 1, (word,)) for position, word in enumerate(new, start)]
        parts = [part for part in parts if not _is_same(tokens[part[0]], part[2][0])] or parts
    elif min(end - start, len(new)) > 1 and tokens[start].lower() in _ARTICLES and new[0].lower() in _ARTICLES:
        parts = [(start + 1, end, new[1:])]
    else:
        parts = [(start, end, new)]
    return [Change(*part, stretch, len(parts)) for part in parts]


def _is_same(old: str, new: str) -> bool:
    return old.lower() == new.lower() or (old.lower() in _ARTICLES and new.lower() in _ARTICLES)
