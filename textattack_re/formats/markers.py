"""Reads and writes text in which markers surround the entities."""

import re
from collections.abc import Sequence
from dataclasses import replace

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.formats.tokenize import from_text

Markers = tuple[str, str, str, str]  # head opens, head closes, tail opens, tail closes

OURS: Markers = ("⟦", "⟧", "⟪", "⟫")
TAGS: Markers = ("<e1>", "</e1>", "<e2>", "</e2>")
BRACKETED_TAGS: Markers = ("[E1]", "[/E1]", "[E2]", "[/E2]")
BRACKETS: Markers = ("<<", ">>", "[[", "]]")
_STYLES = (TAGS, BRACKETED_TAGS, ("<E1>", "</E1>", "<E2>", "</E2>"), ("[e1]", "[/e1]", "[e2]", "[/e2]"), OURS, BRACKETS)
_ROLES = ("head tail", "h t", "subj obj", "subject object", "sub obj", "arg1 arg2", "entity1 entity2", "ent1 ent2")
_NAMED_TAGS: list[Markers] = [
    (f"{left}{head}{right}", f"{left}/{head}{right}", f"{left}{tail}{right}", f"{left}/{tail}{right}")
    for roles in _ROLES
    for head, tail in (roles.split(), roles.upper().split(), roles.title().split())
    for left, right in ("<>", "[]")
]
# The typed markers of Zhou and Chen 2022, and TACRED's masks.
_TYPED = (
    re.compile(r"@ \* ([^*]{1,60}) \* (.{1,500}?) @(?! \* )"),
    re.compile(r"# [\^∧] ([^^∧]{1,60}) [\^∧] (.{1,500}?) #(?! [\^∧] )"),
)
_MASKS = (re.compile(r"\bSUBJ(?:-(\w+))?\b"), re.compile(r"\bOBJ(?:-(\w+))?\b"))


def style_of(text: str) -> Markers | None:
    """The markers that a text uses. A numbered tag gives itself away; others also occur in prose, so all four must."""
    styles = (*_STYLES, *_NAMED_TAGS) if "</" in text or "[/" in text else _STYLES
    whole = next((style for style in styles if all(marker in text for marker in style)), None)
    return whole or next((style for style in _STYLES[:4] if any(marker in text for marker in style)), None)


def has_own_types(text: str) -> bool:
    """Whether a text has typed markers or masks."""
    return any(all(pattern.search(text) for pattern in patterns) for patterns in (_TYPED, _MASKS))


def free_style(text: str) -> Markers:
    """Markers that cannot be confused with the text."""
    for style in _STYLES[:-1]:
        if not any(marker in text for marker in style) and style_of(text + "".join(style)) == style:
            return style
    raise ExampleError("the text already holds entity markers")


def parse(text: str, label: str | None = None, style: Markers | None = None) -> tuple[Example, Markers]:
    """The example in a marked text, and its markers as they were spelled, padding included."""
    found, types = _locate(text, style or style_of(text))
    plain, position, edges = "", 0, [0] * 4
    for which in sorted(range(4), key=found.__getitem__):
        plain += text[position : found[which][0]]
        position = max(position, found[which][1])
        edges[which] = len(plain)
    example = from_text(plain + text[position:], [(edges[0], edges[1]), (edges[2], edges[3])], label)
    if any(types):
        head, tail = (entity._replace(type=kind) for entity, kind in zip(example.entities, types, strict=True))
        example = replace(example, head=head, tail=tail)
    head_opens, head_closes, tail_opens, tail_closes = (text[start:end] for start, end in found)
    return example, (head_opens, head_closes, tail_opens, tail_closes)


def _locate(text: str, style: Markers | None) -> tuple[list[tuple[int, int]], list[str | None]]:
    """Where the four markers are, and the types that they give. A mask is its entity, so its markers are empty."""
    if style:
        locate = _locate_brackets if style == BRACKETS else _locate_tags
        return [*locate(text, style[0], style[1]), *locate(text, style[2], style[3])], [None, None]
    for patterns, name in ((_TYPED, 2), (_MASKS, 0)):
        heads, tails = (list(pattern.finditer(text)) for pattern in patterns)
        if heads and tails:
            found = []
            for first, *more in (heads, tails):
                last = more[-1] if more else first  # TACRED masks each token of an entity
                if more and (name or text[first.start() : last.end()].split() != [first[0]] * (1 + len(more))):
                    raise ExampleError(
                        f"the marker {first[0]!r:.60} is ambiguous: there are {1 + len(more)} of its kind"
                    )
                found += [(first.start(), first.start(name)), (last.end(name), last.end())]
            return found, [heads[0][1], tails[0][1]]
    raise ExampleError("an entity marker is missing (<e1> <e2>, [E1] [E2], << >> [[ ]], ⟦ ⟧ ⟪ ⟫ or those of --markers)")


def _locate_tags(text: str, opener: str, closer: str) -> list[tuple[int, int]]:
    for marker in (opener, closer):
        if (count := text.count(marker)) != [opener, closer].count(marker):
            raise ExampleError(
                f"the marker {marker} is " + (f"ambiguous: it occurs {count} times" if count > 1 else "missing")
            )
    start, end = text.index(opener), text.rindex(closer)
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


def mark_like(example: Example, marked: str, style: Markers | None = None) -> str:
    """With the markers of another text. Those that spell a type take the example's."""
    old, spelled = parse(marked, style=style)
    respelled = list(spelled)
    for role, (before, after) in enumerate(zip(old.entities, example.entities, strict=True)):
        if before.type and after.type:
            respelled[2 * role] = spelled[2 * role].replace(before.type, after.type)
    return mark(example, (respelled[0], respelled[1], respelled[2], respelled[3]))
