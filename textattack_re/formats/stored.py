"""Any example as an OpenNRE row and back. Run folders store their examples in this form."""

from dataclasses import replace
from typing import Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Entity, Example
from textattack_re.formats.columns import bare
from textattack_re.formats.container import Fields
from textattack_re.formats.names import same_name
from textattack_re.formats.schema import attach, read_label, read_offset, read_tokens, required
from textattack_re.formats.tokenize import from_text

# The last four are ours: spacing, pairs, further mentions and further true labels.
_FIELDS = ("token", "tokens", "text", "h", "t", "relation", "gaps", "pair_start", "mention_spans", "other_relations")
LABEL_LIST = "anno_relation_list"  # NYT10's


def read_row(fields: Fields, by_characters: bool) -> Example:
    label = read_label(fields.get("relation", fields.get("label")))
    plain = fields.get("h", {}) is None and fields.get("t", {}) is None and "gaps" in fields
    entities = [] if plain else [required(fields, key, dict, "an object with 'pos'") for key in "ht"]
    spans = [_read_span(required(entity, "pos", list, "[start, end]")) for entity in entities]
    if by_characters:
        example = from_text(required(fields, "text", str, "a string"), spans, label)
        spans = [entity[:2] for entity in example.entities]
    else:
        example = Example(
            read_tokens(fields),
            label=label,
            gaps=tuple(map(str, required(fields, "gaps", list, "a list"))) if fields.get("gaps") else None,
            pair_start=read_offset(fields["pair_start"]) if fields.get("pair_start") is not None else None,
            other_labels=tuple(map(str, fields.get("other_relations") or ())),
            mentions=tuple(Entity(*_read_span(span)) for span in fields.get("mention_spans") or ()),
        )
    if entities:
        head, tail = (Entity(*span, read_label(e.get("type"))) for span, e in zip(spans, entities, strict=True))
        example = replace(example, head=head, tail=tail)
    example = attach(example, fields, (*_FIELDS, LABEL_LIST), *(entities or [{}, {}]))
    for entity, span in zip(entities, example.entities, strict=True):
        if entity.get("name") and not same_name(entity["name"], example.surface(span)):
            raise ExampleError(
                f"the name {entity['name']!r} contradicts its span {entity['pos']}, which is {example.surface(span)!r}"
            )
    return example


def _read_span(span: Any) -> tuple[int, int]:
    if not isinstance(span, list) or len(span) != 2:
        raise ExampleError(f"a span must be [start, end], not {span!r:.60}")
    return read_offset(span[0]), read_offset(span[1])


def _renamed(entity: Fields, example: Example, span: Entity) -> Fields:
    """Another entity has taken the span, so the old id no longer applies."""
    return {**entity, **{key: new for key, new in (("name", example.surface(span)), ("id", "")) if key in entity}}


def our_fields(example: Example) -> dict[str, Any]:
    fields = {
        "gaps": list(example.spacing if example.gaps or not example.entities else ()),
        "pair_start": example.pair_start,
        "mention_spans": [list(mention[:2]) for mention in example.mentions],
        "other_relations": list(example.other_labels),
    }
    return {key: value for key, value in fields.items() if value}


def entity_fields(example: Example) -> list[Fields]:
    """The names, ids and so on that head and tail were read with. They follow an entity into the other role."""
    known = example.row.entities if example.row else ({}, {})
    found = []
    for span, own, other in zip(example.entities, known, known[::-1], strict=False):
        name = example.surface(span)
        if same_name(own.get("name", name), name):
            found.append(own)
        else:
            found.append(other if same_name(other.get("name", ""), name) else _renamed(own, example, span))
    return found


def to_row(example: Example) -> dict[str, Any]:
    """Any example as an OpenNRE row with tokens, followed by the other fields that it came with."""
    row: dict[str, Any] = {"token": list(example.tokens), "h": None, "t": None, "relation": example.label}
    for key, span, entity in zip("ht", example.entities, entity_fields(example), strict=False):
        name = example.surface(span)
        row[key] = {"name": name, **entity, "pos": [span.start, span.end], **({"type": span.type} if span.type else {})}
    other = example.row.other if example.row else {}
    return row | our_fields(example) | {key: value for key, value in other.items() if key not in _FIELDS}


def other_fields(example: Example, row: dict[str, Any]) -> dict[str, Any]:
    """The row, followed by the other fields that the example came with, unless a reader could take one for its text."""
    other = example.row.other if example.row else {}
    taken = {*map(bare, row), *map(bare, _FIELDS), "label"}
    return row | {key: value for key, value in other.items() if bare(key) not in taken}


def from_row(row: Fields) -> Example:
    return read_row(row, by_characters=False)
