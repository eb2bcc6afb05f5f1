"""Fits a long example into what a model reads, without losing an entity."""

from collections.abc import Sequence
from dataclasses import replace

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Entity, Example


def window(example: Example, sizes: Sequence[int], limit: int) -> tuple[int, int]:
    """The tokens to keep, given each one's size in the model's units: both entities and the context around them."""
    if sum(sizes) <= limit:
        return 0, len(sizes)
    start = min((entity.start for entity in example.entities), default=0)
    end = max((entity.end for entity in example.entities), default=0)
    room = limit - sum(sizes[start:end])
    if room < 0:
        raise ExampleError(
            f"the entities span {limit - room} tokens or word pieces, and the model has room for {limit}"
        )
    while True:
        width = end - start
        if start and sizes[start - 1] <= room:
            start -= 1
            room -= sizes[start]
        if end < len(sizes) and sizes[end] <= room:
            room -= sizes[end]
            end += 1
        if end - start == width:
            return start, end


def crop(example: Example, start: int, end: int) -> Example:
    if end - start == len(example.tokens):
        return example
    head, tail = [Entity(e.start - start, e.end - start, e.type) for e in example.entities] or (None, None)
    gaps = example.gaps and ("", *example.gaps[start + 1 : end], "")
    return replace(example, tokens=example.tokens[start:end], head=head, tail=tail, gaps=gaps, mentions=())
