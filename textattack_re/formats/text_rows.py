"""Rows that hold running text: with marked entities, or plain for classification and sentence pairs."""

from dataclasses import dataclass, replace

from textattack_re.core.example import Example
from textattack_re.formats import markers
from textattack_re.formats.columns import Columns, find
from textattack_re.formats.container import Fields
from textattack_re.formats.schema import Schema, attach, read_label, required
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
