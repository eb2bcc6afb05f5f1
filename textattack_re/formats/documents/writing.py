"""Puts edited examples back into copies of their documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from textattack_re.core.example import EditSet, Example, align
from textattack_re.formats.documents.examples import Origin
from textattack_re.formats.documents.revision import Change


def as_change(origin: Origin, edits: EditSet) -> Change:
    start = origin.window[0]
    return Change(origin.window, tuple(edit._replace(start=edit.start + start, end=edit.end + start) for edit in edits))


def edits_between(before: Example, after: Example) -> EditSet | None:
    """The edits of the context that turn one into the other. None if entities, roles or labels differ."""
    if before.labels != after.labels or len(before.entities) != len(after.entities):
        return None
    edges = {(0, 0), (len(before.tokens), len(after.tokens))}
    for old, new in zip(before.entities, after.entities, strict=True):
        if before.surface(old) != after.surface(new) or old.type != new.type:
            return None
        edges |= {(old.start, new.start), (old.end, new.end)}
    edits = []
    for (start, new_start), (end, new_end) in pairwise(sorted(edges)):  # so that no edit is laid across an entity
        if new_end < new_start:
            return None
        for edit in align(Example(before.tokens[start:end]), Example(after.tokens[new_start:new_end])):
            edits.append(edit._replace(start=edit.start + start, end=edit.end + start))
    return tuple(edits)


def share_copies(changes: Iterable[Change]) -> list[list[Change]]:
    """Every change in one of a few copies of the document. Those in a copy have no sentence in common."""
    copies: list[list[Change]] = []
    for change in sorted(dict.fromkeys(changes), key=lambda change: change.window):
        free = next((copy for copy in copies if copy[-1].window[1] <= change.window[0]), None)
        if free is None:
            copies.append([change])
        else:
            free.append(change)
    return copies


def fill_copies(changes: Sequence[Sequence[Change]]) -> list[list[Change]]:
    """As many copies of the document as an example has variants, given the variants of each.

    The pairs of a sentence share its edits, so a copy takes one variant for each sentence. One copy for each variant
    would square the number of pairs. A variant is taken whole, as its constraints judged it.
    """
    copies = defaultdict[int, list[Change]](list)
    taken = defaultdict[int, set[int]](set)
    seen = set()
    for variants in sorted(filter(None, changes), key=lambda variants: variants[0].window[1] - variants[0].window[0]):
        for number, change in enumerate(variants):
            tokens = range(*change.window)
            if change.edits not in seen and taken[number].isdisjoint(tokens):
                seen.add(change.edits)
                taken[number].update(tokens)
                copies[number].append(change)
    return [copies[number] for number in sorted(copies)]
