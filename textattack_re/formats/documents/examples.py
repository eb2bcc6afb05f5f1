"""From a pair in a document to an example, and from an example to a document."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from textattack_re.core.example import Entity, Example, Row
from textattack_re.formats.container import Fields
from textattack_re.formats.documents.document import NO_RELATION, Concept, Document, Relation
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.pairs import Pair
from textattack_re.formats.names import Span
from textattack_re.formats.stored import entity_fields


class Parsed(NamedTuple):
    """One record of a file."""

    number: int
    record: Fields
    layout: Layout


class Origin(NamedTuple):
    """Where an example was cut from."""

    parsed: Parsed
    window: Span  # in the document's tokens
    example: Example  # as it was read


def pair_example(parsed: Parsed, pair: Pair, labels: Sequence[str], whole_document: bool) -> Example:
    layout, document = parsed.layout, parsed.layout.document
    spans = layout.closest(*pair)
    start, end = 0, len(layout.tokens)
    if not whole_document:
        start, end = (layout.sentence_edges[number] for number in layout.run(*spans))
    head, tail = (
        Entity(left - start, right - start, document.entities[key].type)
        for key, (left, right) in zip(pair, spans, strict=True)
    )
    others = {span for key in pair for span in layout.mentions[key]}
    others.update(layout.span(alias) for key in pair for alias in document.entities[key].aliases)
    mentions = within(sorted(others - {*spans}), (start, end))
    text = layout.excerpt(start, end)
    gaps = layout.gaps if whole_document and text.gaps else text.gaps
    label = labels[0] if labels else None
    example = Example(text.tokens, head, tail, label, gaps, mentions=mentions, other_labels=tuple(labels[1:]))
    ids = {"id": pair[0], "name": example.surface(head)}, {"id": pair[1], "name": example.surface(tail)}
    origin = Origin(parsed, (start, end), example.validated())
    return replace(example, row=Row({"origin": origin}, {"document": document.id}, ids))


def within(spans: Sequence[Span], window: Span) -> tuple[Entity, ...]:
    """The parts of spans that lie in a window, counted from its start."""
    start, end = window
    cut = ((max(left, start) - start, min(right, end) - start) for left, right in spans)
    return tuple(Entity(left, right) for left, right in cut if left < right)


def origin_of(example: Example) -> Origin | None:
    origin = example.row.fields.get("origin") if example.row else None
    return origin if isinstance(origin, Origin) else None


def mention_names(example: Example) -> list[set[str]]:
    """What the head is called, and what the tail, anywhere in their document."""
    if not (origin := origin_of(example)) or not example.row:
        return [{example.surface(entity)} for entity in example.entities]
    document = origin.parsed.layout.document
    return [set(map(document.words, document.entities[known["id"]].mentions)) for known in example.row.entities]


def as_document(identifier: str, examples: Sequence[Example]) -> Document:
    """One document for examples that have the same text."""
    first = examples[0]
    document = Document(first.text, identifier, sentence_starts=[0])
    if first.gaps is None:
        document.tokens = first.offsets()
    keys: dict[tuple[Span, str | None], str] = {}
    for example in examples:
        pair = []
        for entity, span, known in zip(
            example.entities, example.character_spans(), entity_fields(example), strict=True
        ):
            if (span, entity.type) not in keys:
                key = keys[span, entity.type] = _free_id(known, document.entities)
                document.entities[key] = Concept(entity.type, [span])
            pair.append(keys[span, entity.type])
        document.relations += [Relation(pair[0], pair[1], label) for label in example.labels if label != NO_RELATION]
    document.is_labelled = any(example.labels for example in examples)
    document.relations = list(dict.fromkeys(document.relations))
    return document


def _free_id(known: Fields, taken: Mapping[str, Concept]) -> str:
    identifier = str(known.get("id") or f"E{len(taken) + 1}")
    while identifier in taken:
        identifier += f"_{len(taken) + 1}"
    return identifier
