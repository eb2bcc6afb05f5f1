"""Rows that hold running text: with marked entities, or plain for classification and sentence pairs."""

from dataclasses import dataclass, replace

from textattack_re.core.errors import InputError
from textattack_re.core.example import Example
from textattack_re.formats import markers
from textattack_re.formats.columns import Columns, find
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, attach, read_label, required
from textattack_re.formats.source import Source
from textattack_re.formats.tokenize import from_pair, from_text

_TYPE_COLUMNS = (("headtype", "e1type", "subjtype"), ("tailtype", "e2type", "objtype"))


@dataclass
class Marked(Schema):
    columns: Columns

    def read(self, fields: Fields) -> Example:
        (text,), label = _texts_and_label(fields, self.columns)
        example, _ = markers.parse(text, label)
        head, tail = (
            entity._replace(type=read_label(fields.get(find(fields, *names) or "")))
            for entity, names in zip(example.entities, _TYPE_COLUMNS, strict=True)
        )
        return attach(replace(example, head=head, tail=tail), fields, (self.columns.text, self.columns.label), {}, {})

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        column = str(self.columns.text)
        return {column: markers.mark(after, markers.parse(fields[column])[1])}


@dataclass
class Plain(Schema):
    columns: Columns

    def read(self, fields: Fields) -> Example:
        texts, label = _texts_and_label(fields, self.columns)
        example = from_text(texts[0], label=label) if len(texts) == 1 else from_pair(texts[0], texts[1], label)
        return attach(example, fields, (self.columns.text, self.columns.pair, self.columns.label), {}, {})

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        return dict(zip(filter(None, (self.columns.text, self.columns.pair)), after.texts, strict=True))


def _texts_and_label(fields: Fields, columns: Columns) -> tuple[list[str], str | None]:
    texts = [required(fields, column, str, "a string") for column in (columns.text, columns.pair) if column]
    return texts, read_label(fields.get(columns.label)) if columns.label else None


@register_format("marked")
class MarkedFormat(RowFormat):
    """text with <e1> <e2>, [E1] [E2], << >> [[ ]] or ⟦ ⟧ ⟪ ⟫, in JSON Lines, CSV or TSV"""

    rank = 40
    options = (*RowFormat.options, "text_column", "label_column")

    def detect(self, source: Source) -> bool:
        found = source.options.columns.among(source.column_names)
        return not found.pair and any(markers.style_of(str(row.get(str(found.text)))) for row in source.sample)

    def schema(self, source: Source) -> Schema:
        found = source.options.columns.require(source.column_names, source.name)
        return Marked(Columns(found.text, None, found.label))


@register_format("plain")
class PlainFormat(RowFormat):
    """texts or pairs of texts without entities, in JSON Lines, CSV or TSV"""

    options = (*RowFormat.options, "text_column", "pair_column", "label_column")

    def schema(self, source: Source) -> Schema:
        found = source.options.columns.require(source.column_names, source.name)
        stray = find(source.column_names, "h", "head", "e1", "subj", "subjstart", "entity1", "headstart")
        if stray and not source.is_format_named:
            raise InputError(
                f"{source.name}: the column {stray!r} suggests entities, but the text has no markers and they would "
                "not be protected; mark them, or pass --format plain"
            )
        return Plain(found)
