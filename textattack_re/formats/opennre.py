"""OpenNRE's rows, with tokens or with text and character offsets."""

from typing import Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, token_key
from textattack_re.formats.source import Source
from textattack_re.formats.stored import from_row as from_row
from textattack_re.formats.stored import our_fields, read_row, renamed
from textattack_re.formats.stored import to_row as to_row


@register_format("opennre")
class OpenNre(RowFormat):
    """OpenNRE JSON Lines, with tokens or with text and character offsets"""

    rank = 21

    def fits(self, fields: Fields) -> bool:
        return isinstance(fields.get("h") or fields.get("t"), dict) or isinstance(fields.get("token"), list)

    def schema(self, source: Source) -> Schema:
        return _Rows()


class _Rows(Schema):
    def read(self, fields: Fields) -> Example:
        if not fields.get(token_key(fields)) and "text" in fields:
            return read_row(fields, by_characters=True)
        try:
            return read_row(fields, by_characters=False)
        except ExampleError:
            if "text" not in fields:
                raise
            return read_row(fields, by_characters=True)

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        by_characters = before.gaps is not None and "gaps" not in fields
        spans = after.character_spans() if by_characters else [entity[:2] for entity in after.entities]
        changed: dict[str, Any] = {}
        for key, old, new, span in zip("ht", before.entities, after.entities, spans, strict=False):
            entity = fields[key] if before.surface(old) == after.surface(new) else renamed(fields[key], after, new)
            changed[key] = {**entity, "pos": list(span)}
        optional = {token_key(fields): list(after.tokens), "text": after.text, **our_fields(after)}
        return changed | {key: value for key, value in optional.items() if key in fields}
