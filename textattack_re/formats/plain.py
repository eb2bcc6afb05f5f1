"""Rows of running text without entities, for classification and sentence pairs."""

from dataclasses import dataclass
from typing import Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Example
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.markers import style_of
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, attach, label_change, read_label, required
from textattack_re.formats.signs import sign_of_entities
from textattack_re.formats.source import Source
from textattack_re.formats.stored import other_fields
from textattack_re.formats.tokenize import from_pair, from_text

_REMEDY = "or pass --format plain if the text has no entities"


@register_format("plain")
class PlainText(RowFormat):
    """texts or pairs of texts without entities, in JSON Lines or a table"""

    options = (*RowFormat.options, "text_column", "pair_column", "label_column")
    endings = (".csv", ".tsv", ".xlsx", ".parquet")
    has_entities = False
    is_flat = True

    def schema(self, source: Source) -> Schema:
        found = source.options.columns.require(source.column_names, source.name)
        if any(_are_spans(row.get(found.label or "")) for row in source.sample):
            raise InputError(
                f"{source.name}: the column {found.label!r} holds spans, and there are no relations; export from Label "
                "Studio as JSON and not JSON-MIN, or from doccano as JSONL(relation)"
            )
        if not source.is_format_named and (sign := sign_of_entities(source.sample, found)):
            raise InputError(
                f"{source.name}: {sign}, and they would not be protected; name their columns with --head-column and "
                f"--tail-column, or their markers with --markers, {_REMEDY}"
            )
        return _Rows(found, source.is_format_named)

    def row(self, example: Example) -> dict[str, Any]:
        texts: dict[str, Any] = dict(zip(("text", "text_pair"), example.texts, strict=False))
        return other_fields(example, texts | {"label": example.label})


def _are_spans(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, list | dict) for each in value)


@dataclass
class _Rows(Schema):
    columns: Columns
    is_meant: bool

    def read(self, fields: Fields) -> Example:
        columns = self.columns
        texts = [required(fields, column, str, "a string") for column in (columns.text, columns.pair) if column]
        if not self.is_meant and any(map(style_of, texts)):
            raise ExampleError(f"this text has entity markers, unlike the first rows; mark every row, {_REMEDY}")
        label = read_label(fields.get(columns.label)) if columns.label else None
        example = from_text(texts[0], label=label) if len(texts) == 1 else from_pair(texts[0], texts[1], label)
        return attach(example, fields, (columns.text, columns.pair, columns.label), {}, {})

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        texts = dict(zip(filter(None, (self.columns.text, self.columns.pair)), after.texts, strict=True))
        return texts | label_change(fields, self.columns.label, before, after)
