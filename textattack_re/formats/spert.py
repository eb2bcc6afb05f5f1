"""SpERT's JSON, as for CoNLL04, ADE and SciERC: a sentence with all its entities, and relations by their numbers."""

from pathlib import Path

from msgspec import Struct

from textattack_re.formats.container import Container, Fields
from textattack_re.formats.documents.by_mention import by_mention
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.json_files import JsonArray

_FIELDS = ("tokens", "entities", "relations", "orig_id")


class _Entity(Struct):
    start: int
    end: int
    type: str | None = None


class _Relation(Struct):
    head: int
    tail: int
    type: str


class _Sentence(Struct):
    tokens: list[str]
    entities: list[_Entity]
    relations: list[_Relation]


@register_format("spert")
class Spert(CorpusFormat):
    """SpERT JSON, as for CoNLL04: tokens, entities and relations"""

    id_field = "orig_id"

    def fits(self, fields: Fields) -> bool:
        return "tokens" in fields and "entities" in fields and "relations" in fields

    def new_container(self, path: Path) -> Container:
        return JsonArray()

    def document(self, record: Fields) -> Document:
        sentence = parse(record, _Sentence)
        document = Document.of_tokens([sentence.tokens])
        for number, entity in enumerate(sentence.entities):
            document.add_entity(number, entity.type, document.token_span(entity.start, entity.end))
        for relation in sentence.relations:
            document.relate(relation.head, relation.tail, relation.type)
        document.extras = other_fields([record], *_FIELDS)
        document.extras |= other_fields(
            [*record["entities"], *record["relations"]], "type", "start", "end", "head", "tail"
        )
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        for key, values in record.items():
            if key not in _FIELDS and isinstance(values, list) and len(values) == len(record["tokens"]):
                record[key] = revision.follow(values)
        record["tokens"] = revision.tokens
        for entity in record["entities"]:
            entity.update(start=revision.token(entity["start"]), end=revision.token(entity["end"] - 1) + 1)

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        mentions, relations = by_mention(layout)
        return {
            "tokens": list(layout.tokens),
            "entities": [{"type": each.type, "start": each.tokens[0], "end": each.tokens[1]} for each in mentions],
            "relations": [{"type": label, "head": head, "tail": tail} for head, tail, label in relations],
            "orig_id": layout.document.id,
        }
