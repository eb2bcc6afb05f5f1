"""CasRel's JSON, as for NYT and WebNLG: a sentence, and triples of names without offsets."""

from pathlib import Path

from msgspec import Struct

from textattack_re.core.errors import ExampleError
from textattack_re.formats.container import Container, Fields
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.json_files import JsonArray
from textattack_re.formats.names import Span, find_names

MAX_NAMES = 1_000  # in one text, which is searched for each


class _Triple(Struct):
    subject: str
    predicate: str
    object: str


class _Sentence(Struct):
    text: str
    triple_list: list[tuple[str, str, str] | _Triple] | None = None
    spo_list: list[tuple[str, str, str] | _Triple] | None = None


@register_format("casrel")
class CasRel(CorpusFormat):
    """CasRel JSON, as for NYT and WebNLG: text and triple_list, with names and no offsets"""

    def fits(self, fields: Fields) -> bool:
        return "triple_list" in fields or "spo_list" in fields

    def new_container(self, path: Path) -> Container:
        return JsonArray()

    def document(self, record: Fields) -> Document:
        sentence = parse(record, _Sentence)
        given = sentence.spo_list if sentence.triple_list is None else sentence.triple_list
        if given is None:
            raise ExampleError("the field 'triple_list' is missing")
        triples = [each if isinstance(each, tuple) else (each.subject, each.predicate, each.object) for each in given]
        names = dict.fromkeys(name for head, _, tail in triples for name in (head, tail))
        if len(names) > MAX_NAMES:
            raise ExampleError(f"{len(names):,} names, and a text may have {MAX_NAMES:,}; split it")
        document = Document(sentence.text, sentence_starts=[0])
        by_place: dict[tuple[Span, ...], str] = {}
        keys = {}  # two spellings of a name are one entity, or a related pair would also be an unrelated one
        for name, spans in find_names(sentence.text, names).items():
            keys[name] = by_place.setdefault(tuple(spans), name) if spans else name
        for place, name in by_place.items():
            document.add_entity(name, None, *place)
        for head, label, tail in triples:
            document.relate_if_mentioned(keys[head], keys[tail], label)
        document.extras = other_fields([record], "id", "text", "triple_list", "spo_list")
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        record["text"] = revision.text

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        document, triples = layout.document, []
        for head, tail, label in document.relations:
            first, second = (document.words(layout.characters(span)) for span in layout.closest(head, tail))
            triples.append([first, label, second])
        return {"text": document.text, "spo_list" if like and "spo_list" in like else "triple_list": triples}
