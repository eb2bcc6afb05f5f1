"""Reads and writes text in which markers surround the entities."""

import re
from collections.abc import Sequence

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.formats.tokenize import from_text

Markers = tuple[str, str, str, str]  # head opens, head closes, tail opens, tail closes

OURS: Markers = ("⟦", "⟧", "⟪", "⟫")
TAGS: Markers = ("<e1>", "</e1>", "<e2>", "</e2>")
BRACKETED_TAGS: Markers = ("[E1]", "[/E1]", "[E2]", "[/E2]")
BRACKETS: Markers = ("<<", ">>", "[[", "]]")
_STYLES = (TAGS, BRACKETED_TAGS, ("<E1>", "</E1>", "<E2>", "</E2>"), ("[e1]", "[/e1]", "[e2]", "[/e2]"), OURS, BRACKETS)


def style_of(text: str) -> Markers | None:
    """The markers that a text uses. A tag gives itself away; brackets also occur in prose, so all four must."""
    whole = next((style for style in _STYLES if all(marker in text for marker in style)), None)
    return whole or next((style for style in _STYLES[:4] if any(marker in text for marker in style)), None)


def parse(text: str, label: str | None = None, style: Markers | None = None) -> tuple[Example, Markers]:
    """The example in a marked text, and its markers as they were spelled, padding included."""
    style = style or style_of(text)
    if style is None:
        raise ExampleError("an entity marker is missing (<e1> <e2>, [E1] [E2], << >> [[ ]] or ⟦ ⟧ ⟪ ⟫)")
    locate = _locate_brackets if style == BRACKETS else _locate_tags
    found = [*locate(text, style[0], style[1]), *locate(text, style[2], style[3])]
    plain, position, edges = "", 0, [0] * 4
    for which in sorted(range(4), key=found.__getitem__):
        plain += text[position : found[which][0]]
        position = max(position, found[which][1])
        edges[which] = len(plain)
    example = from_text(plain + text[position:], [(edges[0], edges[1]), (edges[2], edges[3])], label)
    head_opens, head_closes, tail_opens, tail_closes = (text[start:end] for start, end in found)
    return example, (head_opens, head_closes, tail_opens, tail_closes)


def _locate_tags(text: str, opener: str, closer: str) -> list[tuple[int, int]]:
    for marker in (opener, closer):
        if (count := text.count(marker)) != 1:
            raise ExampleError(
                f"the marker {marker} is " + (f"ambiguous: it occurs {count} times" if count else "missing")
            )
    start, end = text.index(opener), text.index(closer)
    if end < start:
        raise ExampleError(f"the marker {closer} comes before {opener}")
    inside, after = start + len(opener), end + len(closer)
    # A marker that stands alone between spaces owns the inner one.
    inside += text[inside] == " " and not text[:start][-1:].strip()
    end -= text[end - 1] == " " and not text[after:][:1].isalnum() and end > inside
    return [(start, inside), (end, after)]


def _locate_brackets(text: str, opener: str, closer: str) -> list[tuple[int, int]]:
    """Chemistry has `>>` and `[[` of its own. Real markers are padded if any are, and have no other opener between."""
    for opens, closes in ((opener + " ", " " + closer), (opener, closer)):
        pairs, pending = [], None
        for match in re.finditer(f"{re.escape(opens)}|{re.escape(closes)}", text):
            if match[0] == opens:
                pending = match.span()
            elif pending:
                pairs.append([pending, match.span()])
                pending = None
        if len(pairs) > 1:
            raise ExampleError(f"the markers {opener} {closer} are ambiguous: they enclose {len(pairs)} spans")
        if pairs:
            return pairs[0]
    raise ExampleError(f"the markers {opener} {closer} are missing")


def marker_order(spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """(position, index into Markers) for each marker, ordered so that nested and adjacent entities read right."""
    places = []
    for entity, (start, end) in enumerate(spans):
        places += [(start, 1, -end, entity, 2 * entity), (end, 0, -start, -entity, 2 * entity + 1)]
    return [(place[0], place[-1]) for place in sorted(places)]


def mark(example: Example, markers: Markers = OURS) -> str:
    text = example.text
    for position, which in reversed(marker_order(example.character_spans())):
        text = text[:position] + markers[which] + text[position:]
    return text
