"""The one document type, and editing that keeps its spans right."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from textattack_re.core.errors import ExampleError

PAIR_BREAK = "\u2029"  # stands in the gap between the two texts of a pair
MAX_TOKENS = 10_000
_OPENING = frozenset("([{“‘")
_CLOSING = frozenset([*".,;:!?)]}”%", "'s", "’s", "n't", "n’t"])


class Entity(NamedTuple):
    """A span of tokens, end excluded."""

    start: int
    end: int
    type: str | None = None


class Edit(NamedTuple):
    """Replaces tokens `start` to `end` by the tokens `new`. `start == end` inserts, and an empty `new` deletes.

    `gaps` holds the spacing between the new tokens, if it is known.
    """

    start: int
    end: int
    new: tuple[str, ...]
    gaps: tuple[str, ...] | None = None


EditSet = tuple[Edit, ...]  # sorted, and free of overlaps
Site = list[Edit]  # the alternatives at one position
Sites = list[Site]  # from left to right


@dataclass(frozen=True, slots=True)
class Row:
    """What an example was read from, kept so that it can be written back with nothing lost."""

    fields: Mapping[str, Any]
    other: Mapping[str, Any]  # the fields that are not text, spans or label
    entities: tuple[Mapping[str, Any], Mapping[str, Any]]  # the names, ids and so on of head and tail


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence with two entities, a plain text, or a pair of texts.

    `gaps` holds the white space before each token and after the last one; None means single spaces.
    `pair_start` is the first token of a pair's second text. `mentions` are further mentions of the entities.
    `labels` are all the true labels: `label`, and then `other_labels`.
    """

    tokens: tuple[str, ...]
    head: Entity | None = None
    tail: Entity | None = None
    label: str | None = None
    gaps: tuple[str, ...] | None = None
    pair_start: int | None = None
    mentions: tuple[Entity, ...] = ()
    row: Row | None = field(default=None, compare=False, repr=False)
    other_labels: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self.label is None else (self.label, *self.other_labels)

    @property
    def spacing(self) -> tuple[str, ...]:
        return self.gaps or ("", *[" "] * (len(self.tokens) - 1), "")

    @property
    def text(self) -> str:
        if self.gaps is None:
            return " ".join(self.tokens)
        return "".join(map(str.__add__, self.gaps, self.tokens)) + self.gaps[-1]

    @property
    def texts(self) -> tuple[str, ...]:
        """The text, or the two texts of a pair."""
        if self.pair_start is None:
            return (self.text,)
        cut = self.offsets()[self.pair_start - 1][1]
        trailing, _, second = self.text[cut:].partition(PAIR_BREAK)
        return self.text[:cut] + trailing, second

    @property
    def entities(self) -> tuple[Entity, ...]:
        return (self.head, self.tail) if self.head and self.tail else ()

    @property
    def fingerprint(self) -> str:
        """A hash of tokens, spans and label, the same in every process."""
        content = [self.tokens, [entity[:2] for entity in self.entities], self.pair_start, self.label]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

    def offsets(self) -> list[tuple[int, int]]:
        """The character span of each token."""
        spans, end = [], 0
        for gap, token in zip(self.spacing, self.tokens, strict=False):
            start = end + len(gap)
            end = start + len(token)
            spans.append((start, end))
        return spans

    def character_spans(self) -> list[tuple[int, int]]:
        """Where head and tail are in `text`."""
        offsets = self.offsets()
        return [(offsets[entity.start][0], offsets[entity.end - 1][1]) for entity in self.entities]

    def surface(self, span: Entity | Edit) -> str:
        """The text of a span of tokens."""
        tokens = self.tokens[span.start : span.end]
        if self.gaps is None or not tokens:
            return " ".join(tokens)
        return tokens[0] + "".join(map(str.__add__, self.gaps[span.start + 1 : span.end], tokens[1:]))

    def with_tokens(self, tokens: Iterable[str]) -> Example:
        """A copy with as many other tokens. This is the hot path, so it avoids `dataclasses.replace`."""
        return Example(
            tuple(tokens),
            self.head,
            self.tail,
            self.label,
            self.gaps,
            self.pair_start,
            self.mentions,
            self.row,
            self.other_labels,
        )

    def apply(self, edits: Sequence[Edit]) -> Example:
        """A copy with the edits made. Their positions refer to this example."""
        tokens = list(self.tokens)
        for start, end, new, gaps in edits:
            if len(new) != end - start or gaps:
                return self._resized(in_order(edits))
            tokens[start:end] = new
        return self.with_tokens(tokens)

    def _resized(self, edits: Sequence[Edit]) -> Example:
        tokens, gaps = list(self.tokens), list(self.spacing)
        for start, end, new, inner in reversed(edits):
            is_first = start in (0, self.pair_start)
            is_opened = not is_first and not gaps[start] and _opens(tokens, gaps, start - 1)
            if not new:  # one of the two gaps around it stays
                keeps_left = (is_first or is_opened) and end != self.pair_start
                gaps[start : end + 1] = [gaps[start] if keeps_left else gaps[end]]
            elif start == end:
                inside = inner or _spaces(new)
                if is_first or is_opened:
                    gaps[start + 1 : start + 1] = [*inside, *_spaces((new[-1], *tokens[start : start + 1]))]
                else:
                    after = gaps[start] or "".join(_spaces((new[-1], *tokens[start : start + 1])))
                    gaps[start : start + 1] = [*_spaces((tokens[start - 1], new[0])), *inside, after]
            elif inner or len(new) != end - start:
                gaps[start + 1 : end] = inner or _spaces(new)
            tokens[start:end] = new

        def moved(boundary: int, is_end: bool = False) -> int:
            # Words inserted at an entity's edge stay outside it.
            before = (e for e in edits if e.end <= boundary and not (is_end and e.start == boundary))
            return boundary + sum(len(e.new) - (e.end - e.start) for e in before)

        def shifted(span: Entity) -> Entity:
            return span._replace(start=moved(span.start), end=moved(span.end, is_end=True))

        return replace(
            self,
            tokens=tuple(tokens),
            gaps=None if self.gaps is None else tuple(gaps),
            head=self.head and shifted(self.head),
            tail=self.tail and shifted(self.tail),
            mentions=tuple(map(shifted, self.mentions)),
            pair_start=None if self.pair_start is None else moved(self.pair_start, is_end=True),
        )

    def validated(self) -> Example:
        count = len(self.tokens)
        if count > MAX_TOKENS:
            raise ExampleError(f"more than {MAX_TOKENS:,} tokens")
        if not any(map(str.strip, self.tokens)):
            raise ExampleError("the text is empty")
        if (self.head is None) != (self.tail is None):
            raise ExampleError("it has one entity, and a relation needs two")
        for span in (*self.entities, *self.mentions):
            if not 0 <= span.start < span.end <= count:
                raise ExampleError(f"the span [{span.start}, {span.end}) is empty or out of range for {count} tokens")
        if self.gaps is not None and len(self.gaps) != count + 1:
            raise ExampleError(f"{len(self.gaps)} gaps do not fit {count} tokens")
        if self.pair_start is not None and not 0 < self.pair_start < count:
            raise ExampleError("one text of the pair is empty")
        return self


def _spaces(tokens: Sequence[str]) -> list[str]:
    """The usual spacing between new tokens."""
    return ["" if left in _OPENING or right in _CLOSING else " " for left, right in pairwise(tokens)]


def _opens(tokens: Sequence[str], gaps: Sequence[str], position: int) -> bool:
    """Whether a token is an opening bracket or quote."""
    is_plain_quote = tokens[position] in ('"', "'") and (position == 0 or bool(gaps[position]))
    return is_plain_quote or tokens[position] in _OPENING


def in_order(edits: Iterable[Edit]) -> EditSet:
    """By their spans alone, so that insertions at one place keep their order."""
    return tuple(sorted(edits, key=lambda edit: edit[:2]))


def overlap(edits: Sequence[Edit]) -> bool:
    return any(left.end > right.start for left, right in pairwise(edits))


def align(before: Example, after: Example) -> EditSet:
    """The fewest token edits that turn one example into the other, so that an insertion counts once."""
    from rapidfuzz.distance import Levenshtein

    edits: list[Edit] = []
    for step in Levenshtein.opcodes(before.tokens, after.tokens):
        if step.tag != "equal":
            edits.append(Edit(step.src_start, step.src_end, after.tokens[step.dest_start : step.dest_end]))
    return tuple(edits)


def tokens_changed(before: Example, after: Example) -> int:
    return sum(max(edit.end - edit.start, len(edit.new)) for edit in align(before, after))
