"""BioC, as XML or JSON. Relations join annotations by their ids or, as in BioRED and BC5CDR, concepts by theirs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from textattack_re.core.errors import ExampleError
from textattack_re.formats.bioc_xml import BiocXml
from textattack_re.formats.columns import find
from textattack_re.formats.container import Container, Fields, ending_of
from textattack_re.formats.documents.by_mention import by_mention
from textattack_re.formats.documents.concepts import Concepts, concept_id, concept_mentions
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document, LeftOut
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.ids import SOURCE_FIELD
from textattack_re.formats.json_files import JsonArray
from textattack_re.formats.names import Span
from textattack_re.formats.source import Source

_TYPE = ("type", "relation", "relation type")
_IDENTIFIER = ("identifier", "concept_id", "MESH", "NCBI Gene")
_ENDS = (("entity1", "entity2"), ("role1", "role2"), ("Chemical", "Disease"), ("Gene1", "Gene2"))


class _Location(Struct):
    offset: int
    length: int


class _Annotation(Struct):
    locations: list[_Location]
    id: str | int | None = None
    infons: dict[str, Any] = {}
    text: str | None = None


class _Node(Struct):
    refid: str | int
    role: str = ""


class _Relation(Struct):
    infons: dict[str, Any] = {}
    nodes: list[_Node] = []


class _Annotated(Struct, kw_only=True):
    infons: dict[str, Any] = {}
    annotations: list[_Annotation] = []
    relations: list[_Relation] = []


class _Sentence(_Annotated):
    offset: int
    text: str | None = None


class _Passage(_Sentence):
    sentences: list[_Sentence] = []


class _Document(_Annotated):
    passages: list[_Passage]


class _Part(NamedTuple):
    """A passage or a sentence."""

    fields: Record
    start: int  # in the document's text, where passages are one space apart whatever their offsets

    @property
    def base(self) -> int:
        return self.start - self.fields["offset"]


@register_format("bioc")
class Bioc(CorpusFormat):
    """BioC XML or JSON: passages with annotations, and relations between those or their concepts"""

    rank = 10
    endings = (".xml",)

    def fits(self, fields: Fields) -> bool:
        passages = fields.get("passages")
        return isinstance(passages, list) and any(isinstance(each, dict) and "offset" in each for each in passages)

    def detect(self, source: Source) -> bool:
        return (source.head.startswith("<") and "<collection" in source.head[:2000]) or super().detect(source)

    def container(self, source: Source) -> Container:
        return BiocXml(source.file) if source.head.startswith("<") else super().container(source)

    def new_container(self, path: Path) -> Container:
        if ending_of(path) != ".json":
            return BiocXml()
        return JsonArray(place=("documents",), frame={"source": "", "date": "", "key": "", "infons": {}})

    def document(self, record: Fields) -> Document:
        parse(record, _Document)
        text, parts = _parts(record)
        document = Document(text, passage_starts=[part.start for part in parts])
        mentions = [(each, _span(document, each, base)) for each, base in _annotations(record, parts)]
        levels = [record, *record["passages"], *(s for p in record["passages"] for s in p.get("sentences", ()))]
        relations = [relation for level in levels for relation in level.get("relations", ())]
        has_concepts = any(_infon(annotation, *_IDENTIFIER) for annotation, _ in mentions)
        if any(map(_concept_ends, relations)) or (has_concepts and not relations):
            _read_concepts(document, mentions, relations)
        else:
            _read_nodes(document, mentions, relations)
        known = (*_TYPE, *_IDENTIFIER, *(key for ends in _ENDS for key in ends))
        holders = (*levels, *relations, *(annotation for annotation, _ in mentions))
        document.extras = other_fields((holder.get("infons", {}) for holder in holders), *known)
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        _, parts = _parts(record)
        for annotation, base in list(_annotations(record, parts)):
            shift = revision.shift(base + min(location["offset"] for location in annotation["locations"]))
            for location in annotation["locations"]:
                location["offset"] += shift
        for fields, start in parts:
            if fields.get("text"):
                fields["text"] = revision.text[revision.edge(start) : revision.edge(start + len(fields["text"]))]
            fields["offset"] += revision.edge(start) - start

    def note_origin(self, record: Record, origin: object) -> None:
        record["infons"] = {**record.get("infons", {}), SOURCE_FIELD: str(origin)}

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        document = layout.document
        mentions: list[tuple[Span, Record]]
        relations: list[tuple[Record, list[Record]]]
        if document.is_undirected:
            mentions = [(span, {"type": kind, "identifier": ids}) for span, kind, ids in concept_mentions(document)]
            relations = [
                ({"type": label, "entity1": concept_id(head), "entity2": concept_id(tail)}, [])
                for head, tail, label in document.relations
            ]
        else:
            found, pairs = by_mention(layout)
            mentions = [(mention.characters, {"type": mention.type}) for mention in found]
            relations = [
                ({"type": label}, [{"refid": str(head), "role": "Arg1"}, {"refid": str(tail), "role": "Arg2"}])
                for head, tail, label in pairs
            ]
        passages = [_passage(document, span, mentions) for span in layout.passages()]
        return {
            "id": document.id,
            "infons": {},
            "passages": passages,
            "relations": [
                {"id": f"R{i}", "infons": infons, "nodes": nodes} for i, (infons, nodes) in enumerate(relations)
            ],
        }


def _passage(document: Document, span: Span, mentions: list[tuple[Span, Record]]) -> Record:
    annotations = [
        {"id": str(i), "infons": infons, "text": document.text[a:b], "locations": [{"offset": a, "length": b - a}]}
        for i, ((a, b), infons) in enumerate(mentions)
        if span[0] <= a < span[1]
    ]
    empty: Record = {"infons": {}, "sentences": [], "relations": []}
    return {"offset": span[0], "text": document.words(span), "annotations": annotations, **empty}


def _parts(record: Fields) -> tuple[str, list[_Part]]:
    text, parts = "", []
    for passage in record["passages"]:
        text += " " if text else ""
        parts.append(whole := _Part(passage, len(text)))
        text += passage.get("text") or ""
        for sentence in passage.get("sentences", ()):
            words = sentence.get("text") or ""
            if passage.get("text"):
                parts.append(_Part(sentence, whole.base + sentence["offset"]))
                if parts[-1].start < 0 or not text.startswith(words, parts[-1].start):
                    raise ExampleError(f"the sentence at offset {sentence['offset']} is not there in its passage")
            else:
                text += " " if len(text) > whole.start else ""
                parts.append(_Part(sentence, len(text)))
                text += words
    return text, parts


def _annotations(record: Fields, parts: list[_Part]) -> Iterator[tuple[Record, int]]:
    """Each that has a place, with what turns its offsets into positions in the document's text."""
    with_text = [part for part in parts if part.fields.get("text")]
    for fields, own in [(record, None), *((part.fields, part) for part in parts)]:
        for annotation in fields.get("annotations", ()):
            if annotation["locations"] and own and fields.get("text"):
                yield annotation, own.base
            elif annotation["locations"]:
                before = [part for part in with_text if part.fields["offset"] <= annotation["locations"][0]["offset"]]
                yield annotation, before[-1].base if before else 0


def _span(document: Document, annotation: Fields, base: int) -> Span:
    spans = [(base + each["offset"], base + each["offset"] + each["length"]) for each in annotation["locations"]]
    if len(spans) == 1:
        return document.span(*spans[0], annotation.get("text"))
    return document.span(min(spans)[0], max(end for _, end in spans))


def _infon(holder: Fields, *keys: str) -> str:
    infons = holder.get("infons", {})
    value = infons.get(find(infons, *keys))
    value = value.get("identifier") if isinstance(value, dict) else value  # as PubTator 3 gives a relation's ends
    return "" if value is None else str(value)


def _concept_ends(relation: Fields) -> tuple[str, str] | None:
    ends = ((_infon(relation, first), _infon(relation, second)) for first, second in _ENDS)
    return next((pair for pair in ends if all(pair)), None)


def _read_concepts(document: Document, mentions: list[tuple[Record, Span]], relations: list[Record]) -> None:
    concepts, found = Concepts(document), []
    for annotation, span in mentions:
        concepts.add(span, _infon(annotation, "type"), _infon(annotation, *_IDENTIFIER))
    kinds = {_infon(annotation, "type") for annotation, _ in mentions}
    for relation in relations:
        if ends := _concept_ends(relation):
            # PubTator 3's XML puts the type before the id, as in Gene|7157.
            head, tail = (
                end.partition("|")[2] if end.partition("|")[0] in kinds and "|" in end else end for end in ends
            )
            found.append((head, tail, _infon(relation, *_TYPE)))
        else:
            document.left_out.append(LeftOut("a relation without two concept ids", _infon(relation, *_TYPE)))
    concepts.relate(found)
    document.is_undirected = True


def _read_nodes(document: Document, mentions: list[tuple[Record, Span]], relations: list[Record]) -> None:
    concepts: dict[str, list[str]] = {}
    for number, (annotation, span) in enumerate(mentions):
        key = f"annotation {number}" if annotation.get("id") in (None, "") else str(annotation["id"])
        document.add_entity(key, _infon(annotation, "type") or None, span)
        concepts.setdefault(_infon(annotation, *_IDENTIFIER), []).append(key)
    for identifier, members in concepts.items():
        if identifier.strip("-1") and len(members) > 1:
            document.link(members)
    relation_ids = {str(relation.get("id")) for relation in relations} - document.entities.keys()
    for relation in relations:
        nodes = sorted(
            relation.get("nodes", ()), key=lambda node: node.get("role", "").lower() in ("arg2", "tail", "object")
        )
        ends = [str(node["refid"]) for node in nodes]
        if len(ends) == 2 and relation_ids.isdisjoint(ends):
            document.relate(ends[0], ends[1], _infon(relation, *_TYPE))
        else:
            document.left_out.append(LeftOut("a relation that is not between two annotations"))
            document.doubt((first, second) for first in ends for second in ends)
