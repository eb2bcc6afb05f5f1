"""doccano's JSON Lines, from a sequence-labelling project with relations."""

from bisect import bisect_left

from msgspec import Struct

from textattack_re.formats.container import Fields
from textattack_re.formats.documents.by_mention import by_mention
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.names import Span, is_whole_words


class _Entity(Struct):
    id: int | str
    start_offset: int
    end_offset: int
    label: str | int | None = None


class _Relation(Struct):
    from_id: int | str
    to_id: int | str
    type: str | int | None = None


class _Text(Struct):
    text: str
    entities: list[_Entity]
    relations: list[_Relation]


class _Units:
    """doccano's pages count UTF-16 units, two for an emoji. Scripts that make its files count characters."""

    def __init__(self, text: str, counts_units: bool = True) -> None:
        self._wide = [i for i, character in enumerate(text) if character > "\uffff"] if counts_units else []
        self._wide_units = [position + number for number, position in enumerate(self._wide)]

    def of(self, position: int) -> int:
        return position + bisect_left(self._wide, position)

    def span(self, start: int, end: int) -> Span:
        return start - bisect_left(self._wide_units, start), end - bisect_left(self._wide_units, end)


def _counts_units(record: Fields) -> bool:
    """Unless more of the entities are whole words when characters are counted."""
    text, spans = record["text"], [(entity["start_offset"], entity["end_offset"]) for entity in record["entities"]]
    units = _Units(text)
    return sum(is_whole_words(text, units.span(*span)) - is_whole_words(text, span) for span in spans) >= 0


@register_format("doccano")
class Doccano(CorpusFormat):
    """doccano JSON Lines: text, entities and relations"""

    def fits(self, fields: Fields) -> bool:
        entities = fields.get("entities")
        if "text" not in fields or "relations" not in fields or not isinstance(entities, list):
            return False
        return all(isinstance(entity, dict) and "start_offset" in entity for entity in entities[:1])

    def document(self, record: Fields) -> Document:
        given = parse(record, _Text)
        document, units = Document(given.text), _Units(given.text, _counts_units(record))
        for entity in given.entities:
            kind = None if entity.label is None else str(entity.label)
            document.add_entity(entity.id, kind, document.span(*units.span(entity.start_offset, entity.end_offset)))
        for relation in given.relations:
            document.relate(relation.from_id, relation.to_id, relation.type)
        document.extras = other_fields([record], "id", "text", "entities", "relations")
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        old, new = (_Units(text, _counts_units(record)) for text in (record["text"], revision.text))
        record["text"] = revision.text
        for entity in record["entities"]:
            start, end = old.span(entity["start_offset"], entity["end_offset"])
            shift = revision.shift(start)
            entity.update(start_offset=new.of(start + shift), end_offset=new.of(end + shift))

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        (mentions, relations), units = by_mention(layout), _Units(layout.document.text)
        return {
            "id": layout.document.id,
            "text": layout.document.text,
            "entities": [
                {"id": number, "label": kind, "start_offset": units.of(start), "end_offset": units.of(end)}
                for number, (_, (start, end), kind) in enumerate(mentions)
            ],
            "relations": [
                {"id": number, "from_id": head, "to_id": tail, "type": label}
                for number, (head, tail, label) in enumerate(relations)
            ],
        }
