"""Prodigy's JSON Lines, from its relations interface. Token offsets include the end, and character offsets do not."""

from msgspec import Struct

from textattack_re.core.errors import ExampleError
from textattack_re.formats.container import Fields
from textattack_re.formats.documents.by_mention import Mention, by_mention
from textattack_re.formats.documents.corpus import CorpusFormat, Record, other_fields, parse
from textattack_re.formats.documents.document import Document, LeftOut
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.names import Span


class _Span(Struct):
    start: int
    end: int
    label: str | None = None
    text: str | None = None


class _Relation(Struct):
    label: str | None = None
    head: int | None = None
    child: int | None = None
    head_span: _Span | None = None
    child_span: _Span | None = None


class _Task(Struct):
    text: str
    tokens: list[_Span] = []
    spans: list[_Span] = []
    relations: list[_Relation] = []
    answer: str = "accept"


@register_format("prodigy")
class Prodigy(CorpusFormat):
    """Prodigy JSON Lines: text, tokens, spans, relations and answer"""

    rank = 29

    def fits(self, fields: Fields) -> bool:
        is_task = "_task_hash" in fields and "tokens" in fields
        has_own_fields = "spans" in fields or "answer" in fields or ("tokens" in fields and "entities" not in fields)
        return "text" in fields and (is_task or ("relations" in fields and has_own_fields))

    def document(self, record: Fields) -> Document:
        task = parse(record, _Task)
        document = Document(task.text, tokens=_token_spans(task) or None)

        def entity(span: _Span) -> str:
            if (key := f"{span.start}-{span.end}") not in document.entities:
                document.add_entity(key, span.label, document.span(span.start, span.end, span.text))
            return key

        for span in task.spans:
            entity(span)
        ends = {span.end: span for span in task.spans}
        for relation in task.relations:
            head = relation.head_span or _span_at(task, relation.head, ends)
            child = relation.child_span or _span_at(task, relation.child, ends)
            document.relate(entity(head), entity(child), relation.label)
        edges = {edge for token in document.tokens or () for edge in token}
        if edges and any(not edges.issuperset(span) for span in document.annotated_spans()):
            raise ExampleError("a span starts or ends inside a token")
        if task.answer != "accept":
            document.left_out += [LeftOut(f"in a task with the answer {task.answer!r:.20}")] * len(document.relations)
            document.relations, document.is_complete = [], False
        document.extras = other_fields([record], "id", "text", "tokens", "spans", "relations", "answer")
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        relations, old_tokens = record.get("relations", []), record.get("tokens")
        ends = (relation[key] for relation in relations for key in ("head_span", "child_span") if relation.get(key))
        for span in (*record.get("spans", []), *ends):
            shift = revision.shift(span["start"])
            span.update(start=span["start"] + shift, end=span["end"] + shift)
            if old_tokens:
                first, end = revision.layout.span((span["start"] - shift, span["end"] - shift))
                moved = {"token_start": revision.token(first), "token_end": revision.token(end - 1)}
                span.update({key: value for key, value in moved.items() if key in span})
        record["text"] = revision.text
        if old_tokens:
            for relation in relations:
                relation.update({key: revision.beside(relation[key]) for key in ("head", "child") if relation.get(key)})
            new_tokens = _tokens(revision.text, revision.offsets)
            record["tokens"] = [old | new for old, new in zip(revision.follow(old_tokens), new_tokens, strict=True)]
        for key in ("_input_hash", "_task_hash"):  # or Prodigy would take the copy for a duplicate
            record.pop(key, None)

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        mentions, relations = by_mention(layout)
        return {
            "text": layout.document.text,
            "tokens": _tokens(layout.document.text, list(zip(layout.starts, layout.ends, strict=True))),
            "spans": list(map(_span, mentions)),
            "relations": [
                {
                    "head": mentions[head].tokens[1] - 1,
                    "child": mentions[child].tokens[1] - 1,
                    "head_span": _span(mentions[head]),
                    "child_span": _span(mentions[child]),
                    "label": label,
                }
                for head, child, label in relations
            ],
            "answer": "accept",
            "id": layout.document.id,
        }


def _token_spans(task: _Task) -> list[Span]:
    done = 0
    for number, token in enumerate(task.tokens):
        if not done <= token.start <= token.end <= len(task.text):
            raise ExampleError(f"token {number} overlaps the one before it, or is out of range")
        done = token.end
    return [(token.start, token.end) for token in task.tokens]


def _span_at(task: _Task, index: int | None, ends: dict[int, _Span]) -> _Span:
    """A relation without spans names the last token of each."""
    if index is None or not 0 <= index < len(task.tokens):
        raise ExampleError(f"a relation names the token {index}, which is missing")
    return ends.get(task.tokens[index].end, task.tokens[index])


def _tokens(text: str, offsets: list[Span]) -> list[Record]:
    following = [start for start, _ in offsets[1:]] + [len(text)]
    return [
        {"text": text[start:end], "start": start, "end": end, "id": number, "ws": following[number] > end}
        for number, (start, end) in enumerate(offsets)
    ]


def _span(mention: Mention) -> Record:
    (first, end), characters = mention.tokens, mention.characters
    return {
        "start": characters[0],
        "end": characters[1],
        "token_start": first,
        "token_end": end - 1,
        "label": mention.type,
    }
