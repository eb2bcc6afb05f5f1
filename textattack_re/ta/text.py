"""Examples as the strings that TextAttack passes around: ⟦head⟧ and ⟪tail⟫, glued so that they add no words."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from textattack.shared import AttackedText

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Entity, Example
from textattack_re.formats import markers
from textattack_re.formats.markers import OURS
from textattack_re.formats.tokenize import from_pair, from_text

# A character that would confuse TextAttack or our parser becomes two private-use ones, which are not letters.
_ESCAPE, _PLANE = "\ue000", 0xF0000
_RISKY = re.compile(rf"[{''.join(OURS)}{_ESCAPE}\s]|<(?=SPLIT|$)")
_ESCAPED = re.compile(f"{_ESCAPE}([\U000f0000-\U000fffff])")

Input = str | tuple[str, ...]


class MarkedText(str):
    """A string that remembers its example, since text alone holds neither token boundaries nor entity types."""

    example: Example
    peers: Iterable[Example] = ()  # the data set, for edits that take their material from it


def _escaped(example: Example) -> Example:
    def escape(position: int, token: str) -> str:
        is_harmless = token == "<" and example.tokens[position + 1 : position + 2] != ("SPLIT",)
        return token if is_harmless else _RISKY.sub(lambda match: _ESCAPE + chr(_PLANE + ord(match[0])), token)

    if not any(map(_RISKY.search, example.tokens)):
        return example
    return example.with_tokens(escape(position, token) for position, token in enumerate(example.tokens))


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(ord(match[1]) - _PLANE), text) if _ESCAPE in text else text


def to_input(example: Example, peers: Iterable[Example] = ()) -> Input:
    """A wrapper's input. Text without entities goes to ordinary models, so it is escaped only for <SPLIT>."""
    shown = _escaped(example) if example.entities or "<SPLIT>" in example.text else example
    columns = [MarkedText(text) for text in ([markers.mark(shown)] if example.entities else shown.texts)]
    for column in columns:
        column.example, column.peers = example, peers
    return columns[0] if len(columns) == 1 else tuple(columns)


def columns_of(value: Input) -> Sequence[Any]:
    return (value,) if isinstance(value, str) else value


def to_attacked_text(example: Example, names: Sequence[str] | None = None, **attributes: Any) -> AttackedText:
    columns = columns_of(to_input(example))
    names = names or (["text"] if len(columns) == 1 else ["sentence1", "sentence2"])
    return AttackedText(OrderedDict(zip(names, columns, strict=True)), attributes)


def to_example(value: Input | AttackedText, reference: Example | None = None) -> Example:
    """Read a model input. Text that TextAttack's own transformations made is split as its `reference` was."""
    columns = columns_of(value.tokenizer_input if isinstance(value, AttackedText) else value)
    if all(isinstance(column, MarkedText) for column in columns):
        return columns[0].example
    if len(columns) > 2:
        raise ExampleError(f"an example has one text or two, not {len(columns)}")
    if len(columns) == 2:
        example = from_pair(*map(_unescape, columns))
    elif not all(marker in columns[0] for marker in OURS):
        example = from_text(_unescape(columns[0]))
    else:
        return _with_entities(columns[0], reference)
    if reference is None:
        return example
    return replace(example, label=reference.label, other_labels=reference.other_labels, row=reference.row)


def _with_entities(text: str, reference: Example | None) -> Example:
    if (
        reference
        and reference.entities
        and reference.gaps is None
        and _is_like(split := _split_at_spaces(text), reference)
    ):
        return _dressed(split, reference)
    example, _ = markers.parse(text, style=OURS)
    if _ESCAPE in text:
        spans = [tuple(len(_unescape(example.text[:edge])) for edge in span) for span in example.character_spans()]
        example = from_text(_unescape(example.text), spans)  # type: ignore[arg-type]
    return _dressed(example, reference) if reference and _is_like(example, reference) else example


def _split_at_spaces(text: str) -> Example:
    head, tail = (
        Entity(text.count(" ", 0, text.index(opener)), text.count(" ", 0, text.index(closer)) + 1)
        for opener, closer in (OURS[:2], OURS[2:])
    )
    for marker in OURS:
        text = text.replace(marker, "")
    tokens = text.split(" ")
    return Example(tuple(map(_unescape, tokens) if _ESCAPE in text else tokens), head, tail)


def _is_like(example: Example, reference: Example) -> bool:
    return list(map(example.surface, example.entities)) == list(map(reference.surface, reference.entities))


def _dressed(example: Example, reference: Example) -> Example:
    head, tail = (
        Entity(new.start, new.end, old.type) for new, old in zip(example.entities, reference.entities, strict=True)
    )
    mentions = reference.mentions if len(example.tokens) == len(reference.tokens) else ()
    return replace(reference, tokens=example.tokens, head=head, tail=tail, gaps=example.gaps, mentions=mentions)


def origin(text: AttackedText) -> AttackedText:
    while (previous := text.attack_attrs.get("previous_attacked_text")) is not None:
        text = previous
    return text


def example_of(text: AttackedText) -> Example:
    first = origin(text)
    return to_example(text, None if first is text else to_example(first))


def word_positions(text: AttackedText, example: Example) -> list[range]:
    """For each of TextAttack's words, the tokens that it overlaps: "doesn't" has two, and "1,000" shares one."""
    shown = _escaped(example) if _ESCAPE in text.text else example
    if example.entities:
        shown = replace(shown, tokens=tuple(_with_markers(shown)))
    whole, offsets, positions, cursor, token = shown.text, shown.offsets(), [], 0, 0
    for word in text.words:
        start = max(whole.find(word, cursor), cursor)
        cursor = start + len(word)
        while token < len(offsets) - 1 and offsets[token][1] <= start:
            token += 1
        last = token
        while last < len(offsets) - 1 and offsets[last + 1][0] < cursor:
            last += 1
        positions.append(range(token, last + 1))
    return positions


def _with_markers(example: Example) -> list[str]:
    tokens = list(example.tokens)
    for (start, end, _), opener, closer in zip(example.entities, OURS[::2], OURS[1::2], strict=True):
        tokens[start] = opener + tokens[start]
        tokens[end - 1] += closer
    return tokens
