"""TACRED's rows: token offsets with the end included, entity types, and lists that run parallel to the tokens."""

from typing import Any

from textattack_re.core.example import Entity, Example, align
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, attach, read_label, read_offset, read_tokens, required, token_key
from textattack_re.formats.source import Source

_ROLES = ("subj", "obj")
_USED = ("relation", *(f"{role}_{part}" for role in _ROLES for part in ("start", "end", "type")))


@register_format("tacred")
class Tacred(RowFormat):
    """TACRED JSON, as an array or as lines"""

    def fits(self, fields: Fields) -> bool:
        return "subj_start" in fields and ("token" in fields or "tokens" in fields)

    def schema(self, source: Source) -> Schema:
        return _Rows()


class _Rows(Schema):
    def read(self, fields: Fields) -> Example:
        def entity(role: str) -> Entity:
            start, end = (read_offset(required(fields, f"{role}_{edge}", object, "")) for edge in ("start", "end"))
            return Entity(start, end + 1, read_label(fields.get(f"{role}_type")))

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
            if "stanford_head" in changed:  # counted from 1, with 0 for the root
                moved = {origin + 1: position + 1 for position, origin in enumerate(origins)}
                heads = map(read_offset, changed["stanford_head"])
                changed["stanford_head"] = [
                    next((moved[h] for h in range(head, 0, -1) if h in moved), 0) for head in heads
                ]
        for role, (start, end, _) in zip(_ROLES, after.entities, strict=True):
            changed |= {f"{role}_start": start, f"{role}_end": end - 1}
            if old := changed.get(f"{role}_pst"):  # each token's distance from the entity
                changed[f"{role}_pst"] = [type(old[0])(min(i - start, 0) + max(i - end + 1, 0)) for i in range(count)]
        return changed | {token_key(fields): list(after.tokens)}


def _origins(before: Example, after: Example) -> list[int]:
    """For each new token, the old one whose annotations it takes."""
    origins = list(range(len(before.tokens)))
    for start, end, new, _ in reversed(align(before, after)):
        origins[start:end] = [max(0, min(start + offset, end - 1)) for offset in range(len(new))]
    for old, span in zip(before.entities, after.entities, strict=True):
        origins[span.start : span.end] = [min(old.start + i, old.end - 1) for i in range(span.end - span.start)]
    return origins
