"""DyGIE's JSON Lines, as for SciERC and ACE. Offsets count tokens through the document, and ends are included."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, combinations, pairwise, takewhile
from typing import Any

from msgspec import Struct

from textattack_re.formats.container import Fields
from textattack_re.formats.documents.by_mention import by_mention
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document, LeftOut
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format

_ANNOTATIONS = ("ner", "relations", "clusters", "events", "event_clusters")


class _Mention(Struct, array_like=True):
    start: int
    last: int
    type: str


class _Relation(Struct, array_like=True):
    head_start: int
    head_last: int
    tail_start: int
    tail_last: int
    label: str


class _Document(Struct):
    sentences: list[list[str]]
    relations: list[list[_Relation]] | None = None
    ner: list[list[_Mention]] = []
    clusters: list[list[tuple[int, int]]] = []
    events: list[list[list[Any]]] = []


@register_format("dygie")
class Dygie(CorpusFormat):
    """DyGIE JSON Lines, as for SciERC: sentences, ner, relations and clusters"""

    id_field = "doc_key"

    def fits(self, fields: Fields) -> bool:
        return isinstance(fields.get("sentences"), list) and ("ner" in fields or "relations" in fields)

    def document(self, record: Fields) -> Document:
        given = parse(record, _Document)
        document = Document.of_tokens(given.sentences)
        document.is_labelled = given.relations is not None

        def entity(start: int, last: int, type: str | None = None) -> str:
            if (key := _key(start, last)) not in document.entities:
                document.add_entity(key, type, document.token_span(start, last + 1))
            return key

        for mention in (mention for sentence in given.ner for mention in sentence):
            entity(mention.start, mention.last, mention.type)
        for each in (relation for sentence in given.relations or () for relation in sentence):
            document.relate(
                entity(each.head_start, each.head_last), entity(each.tail_start, each.tail_last), each.label
            )
        for cluster in given.clusters:
            spans = [document.token_span(start, last + 1) for start, last in cluster]
            document.link([_key(*span) for span in cluster], spans)
        for event in (event for sentence in given.events for event in sentence):
            document.left_out.append(LeftOut("an event"))
            arguments = [_key(*part[:2]) for part in _annotations(event[1:]) if len(part) > 1]
            document.doubt(combinations(arguments, 2))
        for annotation in _all_annotations(record):
            offsets = _offsets(annotation)
            for start, last in zip(offsets[::2], offsets[1::2] or offsets, strict=False):  # a trigger has one offset
                document.other_spans.append(document.token_span(start, last + 1))
        document.extras = other_fields([record], "doc_key", "sentences", "ner", "relations", "clusters", "events")
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        record["sentences"] = revision.sentences
        for annotation in _all_annotations(record):
            offsets = _offsets(annotation)
            annotation[: len(offsets)] = map(revision.token, offsets)
        for key in {"sentence_start", "_sentence_start"} & record.keys():
            record[key] = list(accumulate(map(len, revision.sentences[:-1]), initial=0))

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        mentions, relations = by_mention(layout)
        spans = [mention.tokens for mention in mentions]
        # DyGIE reads only the relations within a sentence, so the sentences that one runs through are joined.
        reaches = [(min(spans[h][0], spans[t][0]), max(spans[h][1], spans[t][1])) for h, t, _ in relations]
        edges = layout.edges_around([*spans, *reaches])
        ner, joined = defaultdict[int, list[Any]](list), defaultdict[int, list[Any]](list)
        for (start, end), _, kind in mentions:
            ner[bisect_right(edges, start)].append([start, end - 1, kind])
        for head, tail, label in relations:
            offsets = [spans[head][0], spans[head][1] - 1, spans[tail][0], spans[tail][1] - 1]
            joined[bisect_right(edges, offsets[0])].append([*offsets, label])
        by_sentence = [joined[number] for number in range(1, len(edges))]
        return {
            "doc_key": layout.document.id,
            **({"dataset": like["dataset"]} if like and "dataset" in like else {}),
            "sentences": [list(layout.tokens[start:end]) for start, end in pairwise(edges)],
            "ner": [ner[number] for number in range(1, len(edges))],
            **({"relations": by_sentence} if layout.document.is_labelled else {}),
            "clusters": [[[a, b - 1] for a, b in group] for group in layout.mentions.values() if len(group) > 1],
        }


def _key(start: int, last: int) -> str:
    return f"{start}-{last}"


def _all_annotations(record: Fields) -> Iterator[list[Any]]:
    return _annotations([value for key, value in record.items() if key.removeprefix("predicted_") in _ANNOTATIONS])


def _annotations(nested: Any) -> Iterator[list[Any]]:
    """The innermost lists, which start with offsets."""
    if isinstance(nested, list) and _offsets(nested):
        yield nested
    elif isinstance(nested, list):
        for item in nested:
            yield from _annotations(item)


def _offsets(annotation: list[Any]) -> list[int]:
    return list(takewhile(lambda value: isinstance(value, int), annotation))
