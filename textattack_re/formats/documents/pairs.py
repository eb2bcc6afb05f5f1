"""Chooses the pairs of a document's entities that become examples."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.formats.documents.document import Document, LeftOut
from textattack_re.formats.documents.layout import Layout

MAX_PAIRS = 100_000  # in one document

Pair = tuple[str, str]  # the ids of head and tail
Types = tuple[str | None, str | None]


def related_pairs(layout: Layout) -> tuple[dict[Pair, list[str]], list[LeftOut]]:
    """The labels of each annotated pair, and the annotations that give none."""
    labels, left_out = defaultdict[Pair, list[str]](list), list(layout.document.left_out)
    for head, tail, label in layout.document.relations:
        if not layout.can_pair(head, tail):
            left_out.append(LeftOut("head and tail are the same words", label))
        elif label in labels[head, tail]:
            left_out.append(LeftOut("the same relation again"))
        else:
            labels[head, tail].append(label)
    _check_count(len(labels))
    return labels, left_out


def unannotated_pairs(layout: Layout, across_sentences: bool) -> Iterator[Pair]:
    """In both orders, unless the document's relations have no direction."""
    document = layout.document
    linked = {relation[:2] for relation in document.relations} | document.doubtful_pairs
    groups = [list(document.entities)] if across_sentences else _by_sentence(layout)
    _check_count(sum(len(group) * (len(group) - 1) for group in groups))
    for first, second in dict.fromkeys(pair for group in groups for pair in combinations(group, 2)):
        if not layout.can_pair(first, second) or not (across_sentences or _share_sentence(layout, first, second)):
            continue
        orders = [pair for pair in ((first, second), (second, first)) if pair not in linked]
        if not document.is_undirected:
            yield from orders
        elif len(orders) == 2:
            yield first, second


def types_of(document: Document, pair: Pair) -> Types:
    return document.entities[pair[0]].type, document.entities[pair[1]].type


def _by_sentence(layout: Layout) -> list[list[str]]:
    sentences = defaultdict[int, dict[str, None]](dict)
    for identifier, mentions in layout.mentions.items():
        for start, _ in mentions:
            sentences[layout.sentence_of(start)][identifier] = None
    return [list(sentences[number]) for number in sorted(sentences)]


def _share_sentence(layout: Layout, first: str, second: str) -> bool:
    """One mention that stands for both is not enough."""
    start, end = layout.run(*layout.closest(first, second))
    return end - start == 1


def _check_count(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise ExampleError(f"{pairs:,} pairs of entities, and a document may have {MAX_PAIRS:,}; split it")


def read_negatives(negatives: str | int | None) -> str | int | None:
    if isinstance(negatives, str) and negatives.isdecimal():
        return int(negatives)
    if isinstance(negatives, str) and negatives not in ("all", "none"):
        raise InputError(f"--negatives must be all, none or a whole number, not {negatives!r:.60}")
    return "none" if negatives == 0 else negatives


class Negatives:
    """Chooses unrelated pairs. It must first `note` every document, to learn which types the relations join."""

    def __init__(self, choice: str | int | None) -> None:
        self.choice = read_negatives(choice)
        self._joined = Counter[Types]()
        self._unannotated = Counter[tuple[Types, bool]]()  # by their types, and whether they are undirected

    def note(self, layout: Layout, related: dict[Pair, list[str]]) -> None:
        document = layout.document
        self._unannotated.update([(types_of(document, p), document.is_undirected) for p in self._candidates(layout)])
        self._joined.update(types_of(document, pair) for pair in related)

    @property
    def available(self) -> int:
        return sum(count for kind, count in self._unannotated.items() if self._is_wanted(*kind))

    @property
    def count(self) -> int:
        if isinstance(self.choice, int):
            return min(self.choice * self._joined.total(), self.available)
        return self.available

    def draws(self, seed: int) -> Iterator[bool]:
        """Whether to keep each of the available pairs, so that `count` are kept (Knuth's selection sampling)."""
        rng, wanted = random.Random(seed), self.count
        for left in range(self.available, 0, -1):
            is_kept = rng.random() * left < wanted
            wanted -= is_kept
            yield is_kept

    def of(self, layout: Layout, draws: Iterator[bool]) -> list[Pair]:
        document = layout.document
        wanted = (p for p in self._candidates(layout) if self._is_wanted(types_of(document, p), document.is_undirected))
        kept = [pair for pair in wanted if next(draws, True)]
        return [self._ordered(document, pair) for pair in kept] if document.is_undirected else kept

    def unlabelled(self, layout: Layout) -> list[Pair]:
        """The pairs of a document that withholds its relations. Any of them could be related."""
        return [] if layout.document.is_labelled else list(unannotated_pairs(layout, self.choice == "all"))

    def _candidates(self, layout: Layout) -> Iterator[Pair]:
        if self.choice == "none" or not layout.document.is_complete or not layout.document.is_labelled:
            return iter(())
        return unannotated_pairs(layout, self.choice == "all")

    def _is_wanted(self, types: Types, is_undirected: bool) -> bool:
        return self.choice == "all" or types in self._joined or (is_undirected and types[::-1] in self._joined)

    def _ordered(self, document: Document, pair: Pair) -> Pair:
        """Either way as often as related pairs of these types go, or the order would give the label away."""
        first, second = sorted(pair, key=lambda key: (document.entities[key].mentions[0], key))
        types = types_of(document, (first, second))
        forward, backward = self._joined[types], self._joined[types[::-1]]
        share = forward / (forward + backward) if forward or backward else 0.5
        draw = zlib.crc32(
            ascii([document.words(document.entities[key].mentions[0]) for key in (first, second)]).encode()
        )
        return (first, second) if draw < share * 2**32 else (second, first)
