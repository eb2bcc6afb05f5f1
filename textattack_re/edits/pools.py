"""Names and other pieces of the user's sentences, kept to be put into other sentences."""

import random
import re
import zlib
from bisect import insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from textattack_re.core.example import Edit, Example
from textattack_re.core.goal import reversed_label
from textattack_re.edits.protection import entity_positions, is_placeholder
from textattack_re.language.words import NEGATIONS

Item = TypeVar("Item")
Words = tuple[str, ...]

_POOL = 500
_DOUBTS = NEGATIONS | frozenset("denied denies deny doubt false if myth unless untrue whether wrong".split())
_WORD = re.compile(r"\w[\w.,'’-]*|[,;-]|['’]s")
_PLURAL = re.compile(r"[a-z-]*[^su]s")
_ONLY_SINGULAR = frozenset("a an another each every one that this".split())
_SPARE = 4  # names drawn beyond those wanted, since some will not fit


class Pools(Generic[Item]):
    """For each key, the items with the smallest hashes. So a pool is bounded, and the same in any order of rows."""

    def __init__(self) -> None:
        self._ranked: dict[Hashable, list[tuple[int, Item]]] = defaultdict(list)

    def add(self, key: Hashable, item: Item) -> None:
        pool, entry = self._ranked[key], (zlib.crc32(ascii(item).encode()), item)
        if (len(pool) < _POOL or entry < pool[-1]) and entry not in pool:
            insort(pool, entry)
            del pool[_POOL:]

    def draw(self, key: Hashable, rng: random.Random, count: int = 1) -> list[Item]:
        """Up to `count` different items."""
        pool = self._ranked.get(key, [])
        return [item for _, item in rng.sample(pool, min(count, len(pool)))]


class NamePools:
    """The names that fill each role of each relation. Where labels spell a direction, both directions share them."""

    def __init__(self, examples: Iterable[Example]) -> None:
        """`examples` is read twice."""
        labels = {label for example in examples for label in example.labels}
        opposites = {label: reversed_label(label, labels) for label in labels}
        self._names = Pools[tuple[Words, Words]]()
        for example in examples:
            for role, (start, end, entity_type) in enumerate(example.entities):
                if not any(map(is_placeholder, name := example.tokens[start:end])):
                    entry = (name, example.spacing[start + 1 : end])
                    self._names.add((example.label, role, entity_type), entry)
                    if opposite := opposites.get(str(example.label)):
                        self._names.add((opposite, 1 - role, entity_type), entry)

    def renamings(self, example: Example, rng: random.Random, count: int) -> list[list[Edit]]:
        """Up to `count` edits for the head, and for the tail. No name is offered twice."""
        if not _can_be_renamed(example):
            return [[], []]
        taken = {example.tokens[entity.end - 1].lower() for entity in example.entities}
        found = []
        for role, (start, end, entity_type) in enumerate(example.entities):
            before = example.tokens[start - 1].lower() if start else ""
            edits: list[Edit] = []
            for name, gaps in self._names.draw((example.label, role, entity_type), rng, count + _SPARE):
                if (
                    len(edits) < count
                    and name[-1].lower() not in taken
                    and _fits(before, example.tokens[start:end], name)
                ):
                    taken.add(name[-1].lower())
                    edits.append(Edit(start, end, name, gaps if example.gaps else None))
            found.append(edits)
        return found


def is_portable(words: Sequence[str]) -> bool:
    """Whether they can stand in another sentence: no quote or bracket to close, and no doubt cast on its relation."""
    return all(_WORD.fullmatch(word) and not is_placeholder(word) for word in words) and not casts_doubt(words)


def casts_doubt(words: Sequence[str]) -> bool:
    return any(word.lower() in _DOUBTS for word in words)


def _can_be_renamed(example: Example) -> bool:
    """Not if an entity is masked, or overlaps the other, or if the text names one of them again."""
    first, second = sorted(entity[:2] for entity in example.entities)
    own = {position for span in (first, second) for position in range(*span)}
    is_masked = any(is_placeholder(example.tokens[position]) for position in own)
    return first[1] <= second[0] and not is_masked and entity_positions(example) == own


def _fits(word_before: str, old: Words, new: Words) -> bool:
    if word_before in ("a", "an") and (old[0][0].lower() in "aeiou") != (new[0][0].lower() in "aeiou"):
        return False
    return word_before not in _ONLY_SINGULAR or not _PLURAL.fullmatch(new[-1])
