"""FewRel's rows: an entity is [name, id, mentions], and a mention is a list of token indices."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Entity, Example
from textattack_re.formats.container import Container, Fields, ending_of
from textattack_re.formats.format import register_format
from textattack_re.formats.json_files import FewRelJson, JsonLines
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
from textattack_re.formats.stored import entity_fields


@register_format("fewrel")
class FewRel(RowFormat):
    """FewRel JSON: one object from relation to examples"""

    def fits(self, fields: Fields) -> bool:
        return isinstance(fields.get("h"), list) or _is_from_hub(fields)

    def schema(self, source: Source) -> Schema:
        return _Rows()

    def new_container(self, path: Path) -> Container:
        return JsonLines() if ending_of(path) == ".jsonl" else FewRelJson()

    def row(self, example: Example) -> dict[str, Any]:
        if example.label is None:
            raise ExampleError("the label is missing")
        row: dict[str, Any] = {"tokens": list(example.tokens)}
        for key, entity, known in zip("ht", example.entities, entity_fields(example), strict=True):
            row[key] = [example.surface(entity), str(known.get("id", "")), [_indices(entity)]]
        return row | {"relation": example.label}


class _Rows(Schema):
    """The first mention is the entity; the others are protected with it."""

    def read(self, fields: Fields) -> Example:
        (_, head_id, (head, *more_heads)), (_, tail_id, (tail, *more_tails)) = _entities(fields)
        label = read_label(fields.get("relation"))
        example = Example(read_tokens(fields), head, tail, label, mentions=(*more_heads, *more_tails))
        # A FewRel name may be a synonym of its mention, so it is neither checked nor passed on as `name`.
        head_ids, tail_ids = ({"id": id, "name": example.surface(e)} for id, e in ((head_id, head), (tail_id, tail)))
        return attach(example, fields, (*_keys(fields), "relation"), head_ids, tail_ids)

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        changed: dict[str, Any] = {token_key(fields): list(after.tokens)} | label_change(fields, None, before, after)
        further, by_words = iter(after.mentions), dict[str, list[Any]]()
        for old, (name, identifier, mentions) in zip(before.entities, _entities(fields), strict=True):
            by_words.setdefault(before.surface(old), []).append(
                (name, identifier, list(islice(further, len(mentions) - 1)))
            )
        for key, new in zip(_keys(fields), after.entities, strict=True):
            known = by_words.get(after.surface(new))
            name, identifier, others = known.pop(0) if known else (after.surface(new), "", [])
            indices = list(map(_indices, [new, *others]))
            if _is_from_hub(fields):
                changed[key] = {**fields[key], "text": name, "type": identifier, "indices": indices}
            else:
                changed[key] = [name, identifier, indices, *fields[key][3:]]
        return changed


def _is_from_hub(fields: Fields) -> bool:
    """There an entity is {text, type, indices}, and `type` holds its id."""
    return isinstance(fields.get("head"), dict) and "indices" in fields["head"]


def _keys(fields: Fields) -> tuple[str, str]:
    return ("head", "tail") if _is_from_hub(fields) else ("h", "t")


def _indices(entity: Entity) -> list[int]:
    return list(range(entity.start, entity.end))


def _entities(fields: Fields) -> Iterator[tuple[Any, Any, list[Entity]]]:
    """The name, id and mentions of head and tail."""
    for key in _keys(fields):
        if _is_from_hub(fields):
            entity = list(map(required(fields, key, dict, "an object").get, ("text", "type", "indices")))
        else:
            entity = required(fields, key, list, "[name, id, mentions]")
        mentions = entity[2] if len(entity) > 2 and isinstance(entity[2], list) else []
        if not mentions or not all(isinstance(mention, list) and mention for mention in mentions):
            raise ExampleError(f"{key!r} must be [name, id, [[token indices], ...]], not {entity!r:.60}")
        spans = [Entity(min(map(read_offset, mention)), max(map(read_offset, mention)) + 1) for mention in mentions]
        yield entity[0], entity[1], spans
