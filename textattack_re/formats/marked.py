"""Rows of running text in which markers surround the entities."""

from dataclasses import dataclass, replace
from typing import Any

from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.formats import markers
from textattack_re.formats.columns import Columns, find
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, attach, label_change, read_label, required, type_columns
from textattack_re.formats.source import Source
from textattack_re.formats.stored import other_fields

_TYPE_COLUMNS = (("headtype", "e1type", "subjtype"), ("tailtype", "e2type", "objtype"))


@register_format("marked")
class MarkedText(RowFormat):
    """text with markers such as <e1> <e2>, [E1] [E2], << >> [[ ]] or ⟦ ⟧ ⟪ ⟫, in JSON Lines or a table"""

    rank = 40
    options = (*RowFormat.options, "text_column", "label_column", "markers")
    endings = (".csv", ".tsv", ".xlsx", ".parquet")
    is_flat = True

    def detect(self, source: Source) -> bool:
        options, found = source.options, source.options.columns.among(source.column_names)
        if options.markers or options.head_column or options.tail_column:
            return bool(options.markers)
        texts = [str(row.get(str(found.text))) for row in source.sample]
        return not found.pair and any(markers.style_of(text) or markers.has_own_types(text) for text in texts)

    def schema(self, source: Source) -> Schema:
        found, given = source.options.columns.require(source.column_names, source.name), source.options.markers
        if given is None:
            return Marked(Columns(found.text, None, found.label))
        if len(given) != 4 or not all(map(str.strip, given)) or not set(given[:2]).isdisjoint(given[2:]):
            raise InputError("--markers must be four: what opens and closes the head, and two others for the tail")
        return Marked(Columns(found.text, None, found.label), (given[0], given[1], given[2], given[3]))

    def row(self, example: Example) -> dict[str, Any]:
        row = {"text": markers.mark(example, markers.free_style(example.text)), "label": example.label}
        return other_fields(example, row | type_columns(example))


@dataclass
class Marked(Schema):
    columns: Columns
    style: markers.Markers | None = None

    def read(self, fields: Fields) -> Example:
        text = required(fields, str(self.columns.text), str, "a string")
        example, _ = markers.parse(text, read_label(fields.get(self.columns.label or "")), self.style)
        head, tail = (
            entity._replace(type=read_label(fields.get(find(fields, *names) or "")) or entity.type)
            for entity, names in zip(example.entities, _TYPE_COLUMNS, strict=True)
        )
        used = (self.columns.text, self.columns.label)
        return attach(replace(example, head=head, tail=tail), fields, used, {}, {})

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        column = str(self.columns.text)
        changed: dict[str, Any] = {column: markers.mark_like(after, fields[column], self.style)}
        for old, new, names in zip(before.entities, after.entities, _TYPE_COLUMNS, strict=True):
            if old.type != new.type and (key := find(fields, *names)):
                changed[key] = new.type
        return changed | label_change(fields, self.columns.label, before, after)
