"""A document's tokens and sentences, and where its entities are among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from textattack_re.core.example import Edit, Example
from textattack_re.formats.documents.document import Document
from textattack_re.formats.names import Span, cuts_word
from textattack_re.formats.tokenize import token_spans


class Layout:
    """Spans here count tokens, end excluded. A token ends wherever an annotation starts or ends."""

    def __init__(self, document: Document) -> None:
        self.document, text = document, document.text
        breaks = [*(edge for span in document.annotated_spans() for edge in span), *document.passage_starts]
        offsets = list(token_spans(text, breaks)) if document.tokens is None else document.tokens
        self.starts, self.ends = [start for start, _ in offsets], [end for _, end in offsets]
        self.tokens = tuple(text[start:end] for start, end in offsets)
        self.gaps = tuple(text[a:b] for a, b in zip([0, *self.ends], [*self.starts, len(text)], strict=True))
        self._is_spaced = document.tokens is not None and text == " ".join(self.tokens)
        self.mentions = {key: sorted(map(self.span, entity.mentions)) for key, entity in document.entities.items()}

    def span(self, characters: Span) -> Span:
        return bisect_left(self.starts, characters[0]), bisect_right(self.ends, characters[1])

    def characters(self, span: Span) -> Span:
        return self.starts[span[0]], self.ends[span[1] - 1]

    def excerpt(self, start: int, end: int) -> Example:
        return Example(self.tokens[start:end], gaps=None if self._is_spaced else ("", *self.gaps[start + 1 : end], ""))

    @cached_property
    def sentence_edges(self) -> list[int]:
        """The first token of each sentence, and then the number of tokens."""
        document = self.document
        if document.sentence_starts is not None:
            return [*(bisect_left(self.starts, start) for start in document.sentence_starts), len(self.tokens)]
        found = {bisect_left(self.starts, start) for start in _sentence_starts(document)}
        inside = {i for spans in self.mentions.values() for start, end in spans for i in range(start + 1, end)}
        passages = (bisect_left(self.starts, start) for start in document.passage_starts)
        return sorted({0, *(found - inside), *passages, len(self.tokens)})

    def edges_around(self, spans: Iterable[Span]) -> list[int]:
        """The edges of the sentences, without those inside `spans`."""
        edges, inside = sorted(set(self.sentence_edges)), set[int]()
        for start, end in spans:
            inside.update(edges[bisect_right(edges, start) : bisect_left(edges, end)])
        return [edge for edge in edges if edge not in inside]

    def cuts(self, positions: Iterable[int]) -> list[int]:
        """Those of the positions that follow a space, at which the text can be cut without cutting an annotation."""
        text, spans = self.document.text, self.document.annotated_spans()
        inside = {position for start, end in spans for position in range(start, end)}
        first = self.starts[0] if self.starts else len(text)
        return [i for i in positions if first < i < len(text) and text[i - 1] == " " and i - 1 not in inside]

    def passages(self) -> list[Span]:
        """In characters, one space apart."""
        starts = [0, *self.cuts(sorted(set(self.document.passage_starts))), len(self.document.text) + 1]
        return [(start, following - 1) for start, following in pairwise(starts)]

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentence_edges, token) - 1

    def run(self, first: Span, second: Span) -> Span:
        """The numbers of the sentences that hold two spans, end excluded."""
        return self.sentence_of(min(first[0], second[0])), self.sentence_of(max(first[1], second[1]) - 1) + 1

    def can_pair(self, head: str, tail: str) -> bool:
        return len({*self.mentions[head][:2], *self.mentions[tail][:2]}) > 1

    def closest(self, head: str, tail: str) -> tuple[Span, Span]:
        """The mentions in the fewest sentences, and of those the nearest. They are the same only if no others exist."""
        heads, tails = self.mentions[head], self.mentions[tail]
        if len(heads) == len(tails) == 1:
            return heads[0], tails[0]

        def cost(pair: tuple[Span, Span]) -> tuple[bool, int, bool, int]:
            first, last = self.run(*pair)
            distance = max(pair[0][0], pair[1][0]) - min(pair[0][1], pair[1][1])
            return pair[0] == pair[1], last - first, distance < 0, distance

        if len(heads) <= len(tails):
            return min(_neighbours(heads, tails), key=cost)
        return min(((first, second) for second, first in _neighbours(tails, heads)), key=cost)

    @cached_property
    def locked(self) -> list[Span]:
        """What no edit of a written file may touch: each annotation, with the rest of a word that it cuts."""
        spans, text = [], self.document.text
        for left, right in self.document.annotated_spans():
            start, end = self.span((left, right))
            # White space at an annotation's edge is part of it, and an edit of the word beyond could move that.
            if start > 0 and (cuts_word(text, left) or text[left : left + 1].isspace()):
                start -= 1
            if end < len(self.tokens) and (cuts_word(text, right) or text[right - 1 : right].isspace()):
                end += 1
            spans.append((start, end))
        merged: list[Span] = []
        for start, end in sorted(spans):
            if merged and start < merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            elif start < end:
                merged.append((start, end))
        return merged

    def locked_within(self, start: int, end: int) -> list[Span]:
        first = bisect_right(self.locked, start, key=lambda span: span[1])
        return self.locked[first : bisect_left(self.locked, end, key=lambda span: span[0])]

    def allows(self, edit: Edit) -> bool:
        """Whether an edit leaves every annotation as it is, and stays within one sentence."""
        crosses = edit.end > edit.start and self.sentence_of(edit.start) != self.sentence_of(edit.end - 1)
        return not crosses and not self.locked_within(edit.start, edit.end)


def _neighbours(few: list[Span], many: list[Span]) -> Iterator[tuple[Span, Span]]:
    for span in few:
        place = bisect_left(many, span)
        for other in many[max(0, place - 2) : place + 2]:
            yield span, other


def _sentence_starts(document: Document) -> Iterator[int]:
    from segtok.segmenter import split_multi

    for position, end in pairwise(sorted({0, *document.passage_starts, len(document.text)})):
        for sentence in split_multi(document.text[position:end]):
            position = document.text.index(sentence, position)
            yield position
            position += len(sentence)
