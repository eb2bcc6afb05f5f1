"""Splits text into Penn Treebank style tokens, and keeps every character."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import MAX_TOKENS, PAIR_BREAK, Entity, Example

_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = r"(?i:s|re|ve|ll|d|m)\b"
_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)\S*[\w/] | [\w.+-]{{1,64}}@\w[\w.-]*\w         # addresses
    | \[(?:[A-Z]+\d*|unused\d+)\] | @[A-Z_-]+\$                         # placeholders
    | (?:[A-Za-z]\.){{2,}} | \d+(?:[.,:/]\d+)+                          # U.K. and 1,000.5
    | [A-Za-z]+?(?=(?i:n['’]t)\b) | (?i:n['’]t)\b | ['’]{_CLITIC}       # contractions
    | {_LETTER}+(?:(?:-|['’](?!{_CLITIC})){_LETTER}+)*
    | \S
    """,
    re.VERBOSE,
)


def token_spans(text: str, breaks: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
    for left, right in pairwise(sorted({0, len(text), *breaks})):
        for match in _TOKEN.finditer(text, left, right):
            yield match.span()


def from_text(
    text: str, spans: Sequence[tuple[int, int]] = (), label: str | None = None, breaks: Iterable[int] = ()
) -> Example:
    """An example from raw text and the character spans of head and tail. Tokens end at the spans and at `breaks`."""
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise ExampleError(f"the span [{start}, {end}) is empty or out of range for {len(text)} characters")
    found = list(islice(token_spans(text, [*breaks, *(edge for span in spans for edge in span)]), MAX_TOKENS + 1))
    if len(found) > MAX_TOKENS:
        raise ExampleError(f"more than {MAX_TOKENS:,} tokens")
    starts, ends = [start for start, _ in found], [end for _, end in found]
    head, tail = [Entity(bisect_left(starts, start), bisect_right(ends, end)) for start, end in spans] or (None, None)
    tokens = tuple(text[start:end] for start, end in zip(starts, ends, strict=True))
    gaps = tuple(text[start:end] for start, end in zip([0, *ends], [*starts, len(text)], strict=True))
    return Example(tokens, head, tail, label, gaps)


def from_pair(first: str, second: str, label: str | None = None) -> Example:
    left, right = from_text(first), from_text(second)
    gaps = (*left.spacing[:-1], left.spacing[-1] + PAIR_BREAK + right.spacing[0], *right.spacing[1:])
    return Example(left.tokens + right.tokens, label=label, gaps=gaps, pair_start=len(left.tokens))
