"""FewRel's rows: an entity is [name, id, mentions], and a mention is a list of token indices."""

from typing import Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Entity, Example
from textattack_re.formats.container import Fields
from textattack_re.formats.format import register_format
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, attach, read_label, read_offset, read_tokens, required, token_key
from textattack_re.formats.source import Source


@register_format("fewrel")
class FewRel(RowFormat):
    """FewRel JSON: one object from relation to examples"""

    def fits(self, fields: Fields) -> bool:
        return isinstance(fields.get("h"), list)

    def schema(self, source: Source) -> Schema:
        return _Rows()


class _Rows(Schema):
    """The first mention is the entity; the others are protected with it."""

    def read(self, fields: Fields) -> Example:
        (head, *more_heads), (tail, *more_tails) = (_mentions(fields, key) for key in "ht")
        label = read_label(fields.get("relation"))
        example = Example(read_tokens(fields), head, tail, label, mentions=(*more_heads, *more_tails))
        # A FewRel name may be a synonym of its mention, so it is neither checked nor passed on as `name`.
        head_ids, tail_ids = (
            {"id": fields[key][1], "name": example.surface(span)} for key, span in (("h", head), ("t", tail))
        )
        return attach(example, fields, ("h", "t", "relation"), head_ids, tail_ids)

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        changed: dict[str, Any] = {token_key(fields): list(after.tokens)}
        further = iter(after.mentions)
        for key, old, new in zip("ht", before.entities, after.entities, strict=True):
            name, identifier, mentions, *rest = fields[key]
            spans = [new, *(next(further) for _ in mentions[1:])]
            if before.surface(old) != after.surface(new):
                name, identifier, spans = after.surface(new), "", [new]
            changed[key] = [name, identifier, [list(range(span.start, span.end)) for span in spans], *rest]
        return changed


def _mentions(fields: Fields, key: str) -> list[Entity]:
    entity = required(fields, key, list, "[name, id, mentions]")
    mentions = entity[2] if len(entity) > 2 and isinstance(entity[2], list) else []
    if not mentions or not all(isinstance(mention, list) and mention for mention in mentions):
        raise ExampleError(f"{key!r} must be [name, id, [[token indices], ...]], not {entity!r:.60}")
    return [Entity(min(map(read_offset, mention)), max(map(read_offset, mention)) + 1) for mention in mentions]
