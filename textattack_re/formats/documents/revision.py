"""A document after edits that leave its annotations alone, and where those are then."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from textattack_re.core.example import Edit, Example, in_order
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.names import Span


class Change(NamedTuple):
    """The edits of one example, in the document's tokens."""

    window: Span
    edits: tuple[Edit, ...]


class Revision:
    """Each sentence is edited by itself, so what stands between sentences and passages stays."""

    def __init__(self, layout: Layout, changes: Sequence[Change]) -> None:
        self.layout = layout
        self.sentences: list[list[str]] = []
        self.offsets: list[Span] = []  # of the new tokens
        self.origins: list[int] = []  # for each new token, the old one that it is, replaces or was put beside
        self._moved: dict[int, int] = {}
        self._old_ends: list[int] = []
        self._shifts = [0]
        by_sentence = defaultdict[int, list[Edit]](list)
        for (_, end), edits in changes:
            for edit in edits:
                by_sentence[layout.sentence_of(min(edit.start, end - 1))].append(edit)
        text, pieces, done = layout.document.text, [], 0
        for number, (start, end) in enumerate(pairwise(layout.sentence_edges)):
            edits = tuple(edit._replace(start=edit.start - start, end=edit.end - start) for edit in by_sentence[number])
            sentence = layout.excerpt(start, end).apply(edits)
            self.sentences.append(list(sentence.tokens))
            if start < end:
                left, right = layout.characters((start, end))
                pieces += [text[done:left], sentence.text]
                self._place(sentence, left, right)
                self._trace(start, end, in_order(by_sentence[number]))
                done = right
        self.text = "".join(pieces) + text[done:]

    def _place(self, sentence: Example, left: int, right: int) -> None:
        position = left + self._shifts[-1]
        self.offsets += [(position + start, position + end) for start, end in sentence.offsets()]
        self._old_ends.append(right)
        self._shifts.append(self._shifts[-1] + len(sentence.text) - (right - left))

    def _trace(self, position: int, end: int, edits: Sequence[Edit]) -> None:
        for edit in (*edits, Edit(end, end, ())):
            for kept in range(position, edit.start):
                self._moved[kept] = len(self.origins)
                self.origins.append(kept)
            self.origins += [min(edit.start + i, max(edit.start, edit.end - 1), end - 1) for i in range(len(edit.new))]
            position = edit.end

    @property
    def tokens(self) -> list[str]:
        return [token for sentence in self.sentences for token in sentence]

    def token(self, index: int) -> int:
        """Where a token of an annotation is now."""
        return self._moved[index]

    def beside(self, index: int) -> int:
        """Where any token is now, or what took its place."""
        return self._moved.get(index, bisect_left(self.origins, index))

    def shift(self, position: int) -> int:
        """How many characters the annotation that starts at `position` has moved."""
        index = min(bisect_left(self.layout.starts, position), len(self.layout.starts) - 1)
        return self.offsets[self._moved[index]][0] - self.layout.starts[index]

    def edge(self, position: int) -> int:
        """Where the start or end of a passage is now."""
        return position + self._shifts[bisect_right(self._old_ends, position)]

    def follow(self, values: Sequence[Any]) -> list[Any]:
        """A list that runs parallel to the tokens, for the new ones."""
        return [values[origin] for origin in self.origins]
