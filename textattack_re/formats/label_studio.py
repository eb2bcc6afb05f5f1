"""Label Studio's JSON export. Its JSON-MIN and CSV exports have no relations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from textattack_re.core.errors import ExampleError
from textattack_re.formats.container import Container, Fields
from textattack_re.formats.documents.by_mention import by_mention
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document, LeftOut
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.ids import SOURCE_FIELD
from textattack_re.formats.json_files import JsonArray

_PARTS = ("annotations", "completions", "predictions", "drafts")


class _Value(Struct):
    start: int | None = None
    end: int | None = None
    text: Any = None  # a list, where it is an annotator's note
    labels: list[str] = []


class _Result(Struct):
    type: str = ""
    id: str | int | None = None
    to_name: str = "text"
    value: _Value | None = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[str] | None = None


class _Annotation(Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | int | None = None


class _Task(Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []  # their name before version 1.0
    predictions: list[_Annotation | int] = []  # an export may give only their ids
    drafts: list[_Annotation | int] = []


@register_format("label-studio")
class LabelStudio(CorpusFormat):
    """Label Studio's JSON export: tasks with regions and relations"""

    def fits(self, fields: Fields) -> bool:
        return isinstance(fields.get("data"), dict) and any(part in fields for part in _PARTS)

    def new_container(self, path: Path) -> Container:
        return JsonArray()

    def document(self, record: Fields) -> Document:
        task = parse(record, _Task)
        key = _text_key(record)
        document = Document(task.data[key])
        document.other_spans = [document.span(value["start"], value["end"]) for _, value in _regions(record)]
        annotations = [*task.annotations, *task.completions]
        finished = [annotation for annotation in annotations if not annotation.was_cancelled]
        chosen = max(finished[::-1], key=lambda each: (each.ground_truth, str(each.updated_at or "")), default=None)
        for annotation in annotations:
            relations = [result for result in annotation.result if result.type == "relation"]
            if annotation is chosen:
                _add_entities(document, annotation)
                _add_relations(document, relations)
            else:
                cause = "in a cancelled annotation" if annotation.was_cancelled else "in another annotation of its task"
                document.left_out += [LeftOut(cause)] * len(relations)
        if chosen is None:  # a model's guesses and unfinished work are no true labels
            for cause, others in (("in a prediction", task.predictions), ("in a draft", task.drafts)):
                results = (result for each in others if isinstance(each, _Annotation) for result in each.result)
                document.left_out += [LeftOut(cause) for result in results if result.type == "relation"]
        document.extras = other_fields([record], "id", "data", *_PARTS[:2]) | other_fields([task.data], key)
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        record["data"][_text_key(record)] = revision.text
        for _, value in _regions(record):
            shift = revision.shift(value["start"])
            value.update(start=value["start"] + shift, end=value["end"] + shift)

    def note_origin(self, record: Record, origin: object) -> None:
        record["meta"] = {**(record.get("meta") or {}), SOURCE_FIELD: origin}

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        document, (mentions, relations) = layout.document, by_mention(layout)
        model = next((result for result, value in _regions(like or {}) if "labels" in value), {})
        tags = {"from_name": model.get("from_name", "label"), "to_name": model.get("to_name", "text"), "type": "labels"}
        results: list[Record] = []
        for number, (_, (start, end), kind) in enumerate(mentions):
            value = {"start": start, "end": end, "text": document.text[start:end], "labels": [kind]}
            results.append({"id": f"e{number}", **tags, "value": value})
        labels: dict[tuple[int, int], list[str]] = {}
        for head, tail, label in relations:
            labels.setdefault((head, tail), []).append(label)
        for (head, tail), names in labels.items():
            ends = {"from_id": f"e{head}", "to_id": f"e{tail}"}
            results.append({**ends, "type": "relation", "direction": "right", "labels": names})
        data = {_text_key(like) if like else "text": document.text}
        return {"id": document.id, "data": data, "annotations": [{"result": results}]}


def _add_entities(document: Document, annotation: _Annotation) -> None:
    """A region has one result for its label, and one for each further question about it."""
    regions = [(result.id, result.value) for result in annotation.result if result.value]
    for number, (identifier, value) in enumerate(sorted(regions, key=lambda region: not region[1].labels)):
        key = f"region {number}" if identifier is None else str(identifier)
        if value.start is not None and value.end is not None and key not in document.entities:
            words = document.text[value.start : value.end]
            # The page spells a line break inside a region's text as two characters.
            name = value.text if isinstance(value.text, str) and value.text != words.replace("\n", "\\n") else None
            document.add_entity(key, next(iter(value.labels), None), document.span(value.start, value.end, name))


def _add_relations(document: Document, relations: list[_Result]) -> None:
    for relation in relations:
        for label in relation.labels or [""]:
            if relation.direction != "left":
                document.relate(relation.from_id, relation.to_id, label)
            if relation.direction != "right":
                document.relate(relation.to_id, relation.from_id, label)


def _regions(record: Fields) -> Iterator[tuple[Record, Record]]:
    """Each result that has offsets, with its value."""
    for annotation in (each for part in _PARTS for each in record.get(part, ()) if isinstance(each, dict)):
        for result in annotation.get("result", ()):
            value = result.get("value") or {}
            if value.get("start") is not None and value.get("end") is not None:
                yield result, value


def _text_key(record: Fields) -> str:
    """An export does not say which field was shown. It holds the regions' words, or is named as usual."""
    regions = list(_regions(record))
    tags = {result.get("to_name") for result, _ in regions}

    def fit(key: str) -> tuple[int, bool, bool, int]:
        text = record["data"][key]
        matches = sum(text[value["start"] : value["end"]] == value.get("text") for _, value in regions)
        return matches, key in tags, key == "text", len(text)

    keys = [key for key, value in record["data"].items() if isinstance(value, str)]
    if not keys:
        raise ExampleError("no field of 'data' holds a text")
    return max(keys, key=fit)
