"""TACRED's rows: token offsets with the end included, entity types, and lists that run parallel to the tokens."""

from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.example import Entity, Example, align
from textattack_re.formats.container import Container, Fields, ending_of
from textattack_re.formats.format import register_format
from textattack_re.formats.json_files import JsonArray, JsonLines
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import (
    Schema,
    attach,
    label_change,
    read_label,
    read_offset,
    read_tokens,
    required,
    token_key,
)
from textattack_re.formats.source import Source
from textattack_re.formats.stored import other_fields

_ENOUGH_ROWS = 20  # to expect an entity of one token among them
_ROLES = ("subj", "obj")
_USED = ("relation", *(f"{role}_{part}" for role in _ROLES for part in ("start", "end", "type")))


@register_format("tacred")
class Tacred(RowFormat):
    """TACRED JSON, as an array or as lines"""

    def fits(self, fields: Fields) -> bool:
        return "subj_start" in fields and ("token" in fields or "tokens" in fields)

    def schema(self, source: Source) -> Schema:
        return _Rows(is_from_hub=_is_from_hub(source))

    def new_container(self, path: Path) -> Container:
        return JsonLines() if ending_of(path) == ".jsonl" else JsonArray()

    def row(self, example: Example) -> dict[str, Any]:
        return _new_row(example, is_from_hub=False)


@register_format("tacred-hub")
class TacredFromHub(Tacred):
    """TACRED's fields as the Hugging Face hub gives them, with the ends excluded"""

    def detect(self, source: Source) -> bool:
        return False  # `tacred` reads these too, where the rows show what they are

    def schema(self, source: Source) -> Schema:
        return _Rows(is_from_hub=True)

    def row(self, example: Example) -> dict[str, Any]:
        return _new_row(example, is_from_hub=True)


def _is_from_hub(source: Source) -> bool:
    """The hub's copy has the same fields, but excludes the ends, and counts heads from 0 with -1 for the root."""
    rows = [row for row in source.sample if isinstance(row.get(token_key(row)), list)]
    spans = [(row.get(f"{r}_start"), row.get(f"{r}_end"), len(row[token_key(row)])) for row in rows for r in _ROLES]
    heads = {str(head) for row in rows if isinstance(row.get("stanford_head"), list) for head in row["stanford_head"]}
    if any(start == end for start, end, _ in spans if start is not None):
        return False
    if "-1" in heads or "0" in heads:
        return "-1" in heads
    if source.is_format_named:
        return False
    if len(rows) >= _ENOUGH_ROWS or any(end == count for _, end, count in spans):
        raise InputError(
            f"{source.name}: no entity ends where it starts, so the ends may be excluded, or be out of range; pass "
            "--format tacred if they are included, as in TACRED, or --format tacred-hub if they are not"
        )
    return False


def _new_row(example: Example, is_from_hub: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"token": list(example.tokens), "relation": example.label}
    for role, (start, end, kind) in zip(_ROLES, example.entities, strict=True):
        row |= {f"{role}_start": start, f"{role}_end": end if is_from_hub else end - 1, f"{role}_type": kind}
    row = other_fields(example, row)
    return {"id": example.fingerprint} | row


class _Rows(Schema):
    def __init__(self, is_from_hub: bool) -> None:
        self._to_end = 0 if is_from_hub else 1  # what to add to a row's end
        self._first_head = 0 if is_from_hub else 1  # the root's head is one less

    def read(self, fields: Fields) -> Example:
        def entity(role: str) -> Entity:
            start, end = (read_offset(required(fields, f"{role}_{edge}", object, "")) for edge in ("start", "end"))
            return Entity(start, end + self._to_end, read_label(fields.get(f"{role}_type")))

        label = read_label(fields.get("relation", fields.get("label")))
        return attach(Example(read_tokens(fields), entity("subj"), entity("obj"), label), fields, _USED, {}, {})

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        changed: dict[str, Any] = {}
        count = len(after.tokens)
        if count != len(before.tokens) or before.entities != after.entities:
            origins = _origins(before, after)
            for key, values in fields.items():
                if isinstance(values, list) and len(values) == len(before.tokens):
                    changed[key] = [values[origin] for origin in origins]
            if "stanford_head" in changed:
                moved = {origin: position for position, origin in enumerate(origins)}
                heads = (read_offset(head) - self._first_head for head in changed["stanford_head"])
                changed["stanford_head"] = [
                    next((moved[h] for h in range(head, -1, -1) if h in moved), -1) + self._first_head for head in heads
                ]
        for role, (start, end, kind) in zip(_ROLES, after.entities, strict=True):
            changed |= {f"{role}_start": start, f"{role}_end": end - self._to_end}
            if kind != read_label(fields.get(f"{role}_type")):
                changed[f"{role}_type"] = kind
            if old := changed.get(f"{role}_pst"):  # each token's distance from the entity
                changed[f"{role}_pst"] = [type(old[0])(min(i - start, 0) + max(i - end + 1, 0)) for i in range(count)]
        return changed | {token_key(fields): list(after.tokens)} | label_change(fields, None, before, after)


def _origins(before: Example, after: Example) -> list[int]:
    """For each new token, the old one whose annotations it takes."""
    origins = list(range(len(before.tokens)))
    for start, end, new, _ in reversed(align(before, after)):
        origins[start:end] = [max(0, min(start + offset, end - 1)) for offset in range(len(new))]
    is_exchanged = [*map(before.surface, before.entities)] == [*map(after.surface, after.entities[::-1])]
    for old, span in zip(before.entities[::-1] if is_exchanged else before.entities, after.entities, strict=True):
        origins[span.start : span.end] = [min(old.start + i, old.end - 1) for i in range(span.end - span.start)]
    return origins
