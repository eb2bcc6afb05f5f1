"""Rows of running text whose two entities stand in columns of their own: as names, as offsets, or as both."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Example
from textattack_re.formats.columns import Columns, find
from textattack_re.formats.container import Fields
from textattack_re.formats.documents.document import Concept, Document
from textattack_re.formats.documents.examples import within
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.format import register_format
from textattack_re.formats.names import Span, find_names, is_whole_words, same_name
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema, attach, label_change, read_label, read_offset, required, type_columns
from textattack_re.formats.source import Source
from textattack_re.formats.stored import entity_fields, other_fields

_USUAL = (
    *(("head", "tail"), ("head_entity", "tail_entity"), ("h", "t")),
    *(("subject", "object"), ("subject_entity", "object_entity"), ("subj", "obj")),
    *((f"{stem}1", f"{stem}2") for stem in ("e", "ent", "entity", "arg", "mention")),
)
_PARTS = {
    "name": ("", "text", "name", "word", "mention"),
    "start": ("start", "begin", "start_idx", "start_char", "char_start", "start_offset"),
    "end": ("end", "end_idx", "end_char", "char_end", "end_offset"),
    "type": ("type",),
    "id": ("id",),
}


class _Role(NamedTuple):
    """Where a row has the parts of one entity: in columns such as head_start, or in an object such as head."""

    stem: str

    def holder(self, fields: Fields) -> tuple[str | None, Fields]:
        key = find(fields, self.stem)
        return (key, fields[key]) if key and isinstance(fields[key], dict) else (None, fields)

    def keys(self, fields: Fields) -> dict[str, str]:
        inside, holder = self.holder(fields)
        stem = "" if inside else self.stem
        found = {part: find(holder, *(stem + ending for ending in endings)) for part, endings in _PARTS.items()}
        return {part: key for part, key in found.items() if key}

    def parts(self, fields: Fields) -> dict[str, Any]:
        holder = self.holder(fields)[1]
        return {part: holder[key] for part, key in self.keys(fields).items() if holder[key] not in (None, "")}

    def is_among(self, names: Iterable[str]) -> bool:
        return not {"name", "start"}.isdisjoint(self.keys(dict.fromkeys(names)))


def usual_pair(names: list[str]) -> tuple[str, str] | None:
    return next((pair for pair in _USUAL if all(_Role(stem).is_among(names) for stem in pair)), None)


@register_format("columns")
class EntityColumns(RowFormat):
    """text with its entities in columns, such as subject and object or e1_start, in JSON Lines or a table"""

    rank = 41
    options = (*RowFormat.options, "text_column", "label_column", "head_column", "tail_column")
    is_flat = True

    def detect(self, source: Source) -> bool:
        if source.options.head_column or source.options.tail_column:
            return True
        return bool(usual_pair(source.column_names)) and not source.options.columns.among(source.column_names).pair

    def schema(self, source: Source) -> Schema:
        names, options = source.column_names, source.options
        found = options.columns.require(names, source.name)
        stems = (options.head_column, options.tail_column)
        if not any(stems):
            stems = usual_pair(names) or stems
        for role, stem in zip(("head", "tail"), stems, strict=True):
            if not stem or not _Role(stem).is_among(names):
                listed = ", ".join(names)[:300]
                raise InputError(f"{source.name}: no {role} column among: {listed}; name it with --{role}-column")
        if find([str(stems[0])], str(stems[1])):
            raise InputError("--head-column and --tail-column must differ")
        return _Rows(found, (_Role(str(stems[0])), _Role(str(stems[1]))))

    def row(self, example: Example) -> dict[str, Any]:
        row: dict[str, Any] = {"text": example.text, "label": example.label}
        for role, (start, end), known in zip(
            ("head", "tail"), example.character_spans(), entity_fields(example), strict=True
        ):
            row |= {role: example.text[start:end], f"{role}_start": start, f"{role}_end": end}
            row |= {f"{role}_id": known["id"]} if "id" in known else {}
        return other_fields(example, row | type_columns(example))


@dataclass
class _Rows(Schema):
    columns: Columns
    roles: tuple[_Role, _Role]

    def read(self, fields: Fields) -> Example:
        text = required(fields, str(self.columns.text), str, "a string")
        parts = [role.parts(fields) for role in self.roles]
        named = find_names(text, [str(each["name"]) for each in parts if "name" in each and "start" not in each])
        document = Document(text, sentence_starts=[0])
        for role, each in zip(self.roles, parts, strict=True):
            spans = [_given_span(text, role.stem, each)] if "start" in each else named.get(str(each.get("name")))
            if not spans:
                raise ExampleError(f"the text does not hold the entity {each.get('name', '')!r:.60} ({role.stem})")
            document.entities[role.stem] = Concept(None, spans)
        layout = Layout(document)
        pair = layout.closest(*document.entities)
        if pair[0] == pair[1] and named:
            raise ExampleError("head and tail have the same name, which the text holds once")
        whole = (0, len(layout.tokens))
        head, tail = (
            e._replace(type=read_label(p.get("type"))) for e, p in zip(within(pair, whole), parts, strict=True)
        )
        others = within(sorted({span for spans in layout.mentions.values() for span in spans} - {*pair}), whole)
        label = read_label(fields.get(self.columns.label or ""))
        example = replace(Example(layout.tokens, head, tail, label, layout.gaps), mentions=others)
        used = [key for role in self.roles for key in (role.holder(fields)[0], *role.keys(fields).values())]
        ids = [
            {"id": p["id"], "name": example.surface(e)} if "id" in p else {}
            for p, e in zip(parts, (head, tail), strict=True)
        ]
        return attach(example, fields, (self.columns.text, self.columns.label, *used), *ids)

    def changes(self, fields: Fields, before: Example, after: Example) -> Fields:
        changed: dict[str, Any] = {str(self.columns.text): after.text}
        spans = zip(before.character_spans(), after.character_spans(), strict=True)
        for role, (old, new), entity, known in zip(
            self.roles, spans, after.entities, entity_fields(after), strict=True
        ):
            given, values = role.parts(fields), dict[str, Any](type=entity.type, id=known.get("id", ""))
            if before.text[slice(*old)] != after.surface(entity):
                values["name"] = after.surface(entity)
            for part, shift in (("start", new[0] - old[0]), ("end", new[1] - old[1])):
                if part in given:
                    values[part] = type(given[part])(read_offset(given[part]) + shift)
            inside, holder = role.holder(fields)
            update = {key: values[part] for part, key in role.keys(fields).items() if part in values and part in given}
            changed |= {inside: {**holder, **update}} if inside else update
        return changed | label_change(fields, self.columns.label, before, after)


def _given_span(text: str, stem: str, parts: Fields) -> Span:
    """A name settles whether the end is included. Without one, offsets that count tokens show by cutting words."""
    start, name = read_offset(parts["start"]), str(parts.get("name", ""))
    end = read_offset(parts["end"]) if "end" in parts else start + len(name)
    if name and start >= 0:
        for span in ((start, end), (start, end + 1)):
            if span[1] <= len(text) and text[slice(*span)] == name:
                return span
    words = text[start:end]
    if start >= 0 and (same_name(name, words) and words.strip() if name else is_whole_words(text, (start, end))):
        return start, min(end, len(text))
    cause = f"and not {name!r:.60}" if name else "which is not whole words"
    raise ExampleError(
        f"{stem} at [{start}, {end}) is {words!r:.60}, {cause}; offsets must count characters, end excluded"
    )
