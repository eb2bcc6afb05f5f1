"""DocRED's JSON, also as Re-DocRED, DWIE and the Hugging Face hub have it."""

from bisect import bisect_right
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from msgspec import Struct

from textattack_re.core.errors import ExampleError
from textattack_re.formats.container import Container, Fields
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import UNTYPED, Document
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.json_files import JsonArray
from textattack_re.formats.names import Span, same_name


class _Mention(Struct):
    sent_id: int
    pos: tuple[int, int]  # tokens of its sentence, end excluded
    type: str | None = None
    name: str | None = None


class _Fact(Struct):
    h: int
    t: int
    r: str | int


class _FactColumns(Struct):
    head: list[int]
    tail: list[int]
    relation_id: list[str]


class _Document(Struct, rename={"entities": "vertexSet"}):
    sents: list[list[str]]
    entities: list[list[_Mention]]
    labels: list[_Fact] | _FactColumns | None = None  # the test file has none


@register_format("docred")
class DocRed(CorpusFormat):
    """DocRED JSON: sentences, entities with all their mentions, and facts"""

    id_field = "title"

    def fits(self, fields: Fields) -> bool:
        return "vertexSet" in fields

    def new_container(self, path: Path) -> Container:
        return JsonArray()

    def document(self, record: Fields) -> Document:
        given = parse(record, _Document)
        document, starts = Document.of_tokens(given.sents), _starts(given.sents)
        named: list[tuple[Span, str]] = []
        for number, mentions in enumerate(given.entities):
            spans = []
            for mention in mentions:
                sentence, (start, end) = mention.sent_id, mention.pos
                if not (0 <= sentence < len(given.sents) and 0 <= start < end <= len(given.sents[sentence])):
                    raise ExampleError(f"entity {number}: sentence {sentence} has no tokens [{start}, {end})")
                spans.append(document.token_span(starts[sentence] + start, starts[sentence] + end))
                named += [(spans[-1], mention.name)] if mention.name else []
            if not spans:
                raise ExampleError(f"entity {number} has no mention")
            document.add_entity(number, mentions[0].type, *spans)
        _check_names(document, named)
        document.extras = other_fields([record], "title", "sents", "vertexSet", "labels")
        if given.labels is None:
            document.is_labelled = False
            return document
        if isinstance(given.labels, list):
            document.extras |= other_fields(record["labels"], "h", "t", "r")
            for fact in given.labels:
                document.relate(fact.h, fact.t, fact.r)
            return document
        columns = given.labels.head, given.labels.tail, given.labels.relation_id
        if not len(columns[0]) == len(columns[1]) == len(columns[2]):
            raise ExampleError("the lists in 'labels' differ in length")
        document.extras |= other_fields([record["labels"]], "head", "tail", "relation_id")
        for head, tail, label in zip(*columns, strict=True):
            document.relate(head, tail, label)
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        old, new = _starts(record["sents"]), _starts(revision.sentences)
        record["sents"] = revision.sentences
        for mention in (mention for entity in record["vertexSet"] for mention in entity):
            sentence, start = mention["sent_id"], mention["pos"][0]
            shift = revision.token(old[sentence] + start) - old[sentence] - start
            mention["pos"] = [position + shift + old[sentence] - new[sentence] for position in mention["pos"]]
            if mention.get("global_pos"):
                mention["global_pos"] = [position + shift for position in mention["global_pos"]]

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        document = layout.document
        edges = layout.edges_around(span for spans in layout.mentions.values() for span in spans)
        numbers = {key: number for number, key in enumerate(document.entities)}

        def mentions(key: str) -> list[Record]:
            found = []
            for start, end in layout.mentions[key]:
                sentence = bisect_right(edges, start) - 1
                name, kind = document.words(layout.characters((start, end))), document.entities[key].type or UNTYPED
                position = [start - edges[sentence], end - edges[sentence]]
                found.append({"name": name, "sent_id": sentence, "pos": position, "type": kind})
            return found

        labels = [{"r": r, "h": numbers[h], "t": numbers[t], "evidence": []} for h, t, r in document.relations]
        return {
            "title": document.id,
            "sents": [list(layout.tokens[start:end]) for start, end in pairwise(edges)],
            "vertexSet": list(map(mentions, document.entities)),
            **({"labels": labels} if document.is_labelled else {}),
        }


def _check_names(document: Document, named: list[tuple[Span, str]]) -> None:
    """DocRED itself has a few names that differ from their tokens. Where most do, the offsets are wrong."""
    wrong = [(span, name) for span, name in named if not same_name(name, document.words(span))]
    if 2 * len(wrong) > len(named):
        span, name = wrong[0]
        raise ExampleError(
            f"{len(wrong)} of {len(named)} names contradict their spans, such as {name!r:.60}, whose tokens are "
            f"{document.words(span)!r:.60}; pos must count within a sentence, end excluded"
        )


def _starts(sentences: list[list[Any]]) -> list[int]:
    return list(accumulate(map(len, sentences), initial=0))
