"""OpenNRE's rows, with tokens or with text and character offsets."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.repeats import Repeats
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, label_change, read_label, required, token_key
from textattack_re.formats.source import Source
from textattack_re.formats.stored import LABEL_LIST, entity_fields, our_fields, read_row
from textattack_re.formats.stored import from_row as from_row
from textattack_re.formats.stored import to_row as to_row


@register_format("opennre")
class OpenNre(RowFormat):
    """OpenNRE JSON Lines, with tokens or with text and character offsets"""

    rank = 21

    def fits(self, fields: Fields) -> bool:
        return isinstance(fields.get("h") or fields.get("t"), dict) or isinstance(fields.get("token"), list)

    def schema(self, source: Source) -> Schema:
        return _Rows(source)

    def row(self, example: Example) -> dict[str, Any]:
        return to_row(example) | ({LABEL_LIST: list(example.labels)} if example.other_labels else {})


class _Rows(Schema):
    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def _repeats(self) -> Repeats:
        rows = (fields for _, fields in self._source.container.rows() if not isinstance(fields, ExampleError))
        return Repeats((_content(row), row["relation"].strip()) for row in rows if isinstance(row.get("relation"), str))

    def read(self, fields: Fields) -> Example:
        example = _read_pair(fields)
        if fields.get(LABEL_LIST) is not None:
            labels = [read_label(each) for each in required(fields, LABEL_LIST, list, "a list of labels")] or ["NA"]
            labels.sort(key=lambda label: label != example.label)
        elif example.entities and (repeated := self._repeats.labels(_content(fields))):
            labels = [*example.labels, *repeated]
        else:
            return example
        found = tuple(dict.fromkeys(filter(None, labels)))
        return replace(example, label=found[0] if found else None, other_labels=found[1:])

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        by_characters = before.gaps is not None and "gaps" not in fields
        spans = after.character_spans() if by_characters else [entity[:2] for entity in after.entities]
        changed = label_change(fields, None, before, after)
        known = entity_fields(replace(after, row=before.row))
        for key, old, new, span, own in zip("ht", before.entities, after.entities, spans, known, strict=False):
            entity = fields[key] if before.surface(old) == after.surface(new) else own
            changed[key] = {**entity, "pos": list(span)}
            if read_label(entity.get("type")) != new.type:
                changed[key]["type"] = new.type
        optional: dict[str, Any] = {"mention_spans": [], "other_relations": [], **our_fields(after)}
        optional |= {token_key(fields): list(after.tokens), "text": after.text}
        optional |= {LABEL_LIST: list(after.labels)} if before.labels != after.labels else {}
        return changed | {key: value for key, value in optional.items() if key in fields}


def _read_pair(fields: Fields) -> Example:
    if not fields.get(token_key(fields)) and "text" in fields:
        return read_row(fields, by_characters=True)
    try:
        return read_row(fields, by_characters=False)
    except ExampleError:
        if "text" not in fields:
            raise
        return read_row(fields, by_characters=True)


def _content(fields: Fields) -> object:
    spans = [entity.get("pos") for entity in (fields.get("h"), fields.get("t")) if isinstance(entity, dict)]
    return fields.get(token_key(fields)) or fields.get("text"), spans
