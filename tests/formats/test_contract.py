"""What holds for every registered format."""

import gzip
import itertools
import json
import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats import corpora
from tests.formats.corpora import CORPORA, NAMES, RECORDS
from textattack_re import Dataset, InputError, convert
from textattack_re.core.example import Edit, Example
from textattack_re.formats.dataset import reader_of
from textattack_re.formats.documents.corpus import CorpusFormat
from textattack_re.formats.documents.document import Concept, Document, Relation
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.format import FORMATS, Variant
from textattack_re.formats.markers import mark

WITH_ENTITIES = [name for name, format in FORMATS.ours().items() if format.has_entities]
DOCUMENT_FORMATS = [name for name in WITH_ENTITIES if isinstance(FORMATS.get(name), CorpusFormat)]
ROW_FORMATS = [name for name in WITH_ENTITIES if name not in DOCUMENT_FORMATS]
FACTS = [("Acme", "Ann", "hired"), ("Acme", "Bolt", "bought")]
_NUMBERS = itertools.count()


def facts(data):
    found = ((*map(example.surface, example.entities), label) for example in data for label in example.labels)
    return sorted(fact for fact in found if fact[2] != "no_relation")


def content(path):
    return {file.name: file.read_bytes() for file in path.glob("[!.]*")} if path.is_dir() else path.read_bytes()


def write_variants(data, out, make):
    reader = reader_of(data)
    made = [(example, make(example)) for example in map(reader.guarded, data)]
    return reader.write_augmented(out, pickle.loads(pickle.dumps(made)), include_original=False)


def test_each_format_for_documents_has_a_sample():
    assert {name.split()[0] for name in CORPORA} == set(DOCUMENT_FORMATS)


@pytest.mark.parametrize("name", CORPORA)
def test_a_corpus_is_detected_and_gives_its_pairs(tmp_path, name):
    data = Dataset(corpora.write(tmp_path, name), negatives="none")
    first, second = data
    assert data.format == name.split()[0]
    assert facts(data) == FACTS
    assert "café ⟦Acme⟧ quietly bought ⟪Bolt⟫" in mark(first)
    assert "Later ⟦Acme⟧ hired young ⟪Ann⟫" in mark(second)
    assert ("Bolt" in second.text) == (name in ("spert", "casrel"))  # their record is one sentence
    assert name == "casrel" or (second.head.type, second.tail.type) == ("Org", "Per")


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "crlf", "gzip"])
@pytest.mark.parametrize("name", corpora.FILES)
def test_a_corpus_is_read_however_it_was_saved(tmp_path, name, saved):
    path, text = corpora.write(tmp_path, name), corpora.FILES[name]
    expected = list(Dataset(path))
    ways = {"crlf": text.replace("\n", "\r\n").encode(), "gzip": gzip.compress(text.encode())}
    path.write_bytes(ways.get(saved) or text.encode(saved))
    assert list(Dataset(path)) == expected


@pytest.mark.parametrize("name", CORPORA)
def test_other_readers_find_every_annotation_after_edits(tmp_path, name):
    data = Dataset(corpora.write(tmp_path, name))

    def make(example):
        new = {"quietly": (), "café": ("big", "firm"), "young": ("a", "very", "youthful"), "Later": ("Afterwards",)}
        edits = tuple(Edit(i, i + 1, new[token]) for i, token in enumerate(example.tokens) if token in new)
        return [Variant(example.apply(edits), edits)]

    assert write_variants(data, tmp_path / "out", make) > 0
    assert corpora.annotated_words(name, tmp_path / "out") == [NAMES]
    first, second = Dataset(tmp_path / "out", negatives="none")
    assert "The big firm ⟦Acme⟧ bought ⟪Bolt⟫" in mark(first)
    assert "Afterwards ⟦Acme⟧ hired a very youthful ⟪Ann⟫" in mark(second)


@pytest.mark.parametrize("name", CORPORA)
def test_an_edit_of_an_annotation_is_refused_and_nothing_is_written(tmp_path, name):
    data = Dataset(corpora.write(tmp_path, name), context="document")
    example = next(iter(data))
    with pytest.raises(InputError, match="would change an annotated entity"):
        data.write(tmp_path / "out", [example.apply([Edit(11, 12, ("Bo",))])])
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]


@pytest.mark.parametrize("target", WITH_ENTITIES)
@pytest.mark.parametrize("name", CORPORA)
def test_any_corpus_becomes_any_format(tmp_path, name, target):
    result = convert(corpora.write(tmp_path, name), tmp_path / "out", target)
    assert facts(Dataset(tmp_path / "out", format=target if target == "tacred-hub" else None)) == FACTS
    assert not any(line.startswith("relations") for line in result["lost"])
    if target == name:
        assert result["lost"] == []
    elif target in DOCUMENT_FORMATS and target != "casrel":
        words = corpora.annotated_words("bioc xml" if target == "bioc" else target, tmp_path / "out")
        assert sorted(words[0]) == sorted(NAMES)


@pytest.mark.parametrize("name", WITH_ENTITIES)
def test_a_new_text_is_written_with_its_own_label_and_roles(tmp_path, name):
    convert(corpora.write(tmp_path, "docred"), tmp_path / "in", name)
    data = Dataset(tmp_path / "in", format=name)

    def make(example):
        exchanged = replace(example, head=example.tail, tail=example.head, label="employed_by")
        return [Variant(exchanged.apply([Edit(0, 0, ("Yes", ","))]))] if example.label == "hired" else []

    assert write_variants(data, tmp_path / "out", make) == 1
    (example,) = (each for each in Dataset(tmp_path / "out", format=name) if each.label != "no_relation")
    assert facts([example]) == [("Ann", "Acme", "employed_by")]
    assert example.tokens[0] == "Yes"
    assert (example.head.type, example.tail.type) in (("Per", "Org"), (None, None))


_WORDS = st.sampled_from(["Ann", "Bo", "in", "IL-6", "é", "a<b&c", "😀", "中文", "Ends.", "(", "n't", "|", '"'])
_GAPS = st.sampled_from([" ", " ", " ", " ", "", "  ", "\n", "\r\n", "\n\n", "\t"])


@st.composite
def documents(draw):
    """Entities may nest, overlap, cross sentences, and start or end inside a word."""
    text = "".join(map("".join, draw(st.lists(st.tuples(_GAPS, _WORDS), min_size=4, max_size=14))))
    letters = [i for i, character in enumerate(text) if not character.isspace()]
    starts = draw(st.lists(st.integers(0, len(letters) - 1), min_size=2, max_size=5, unique=True))
    spans = [(letters[i], letters[min(i + draw(st.integers(0, 4)), len(letters) - 1)] + 1) for i in starts]
    document = Document(text, "d", {f"E{n}": Concept("T", [span]) for n, span in enumerate(spans)})
    if len(spans) > 3:
        document.entities["E0"] = Concept("T", sorted([spans[0], *document.entities.pop("E3").mentions]))
    pairs = st.permutations(list(document.entities)).map(lambda keys: Relation(keys[0], keys[1], "r"))
    document.relations = draw(st.lists(pairs, min_size=1, max_size=3, unique=True))
    return document


def _annotations(data):
    return [
        (
            list(map(parsed.layout.document.words, parsed.layout.document.annotated_spans())),
            [r.label for r in parsed.layout.document.relations],
        )
        for _, parsed in reader_of(data).documents()
    ]


def _letters(text):
    return "".join(text.split())


@pytest.mark.parametrize("name", [name for name in DOCUMENT_FORMATS if name != "casrel"])
@settings(max_examples=40)
@given(document=documents(), drawn=st.data())
def test_any_document_survives_writing_with_and_without_edits(tmp_path, name, document, drawn):
    format, path = FORMATS.get(name), tmp_path / str(next(_NUMBERS))
    format.output(path).write(path, [format.record(Layout(document))])
    data = Dataset(path, context=drawn.draw(st.sampled_from(["sentences", "document"])))
    data.write(f"{path}.same", data)
    assert content(path.with_suffix(".same")) == content(path)

    example = reader_of(data).guarded(drawn.draw(st.sampled_from(list(data))))
    origin, edits = example.row.fields["origin"], []
    for position in range(len(example.tokens)):
        new = drawn.draw(st.sampled_from([None, None, (), ("x",), ("longer", ",", "😀")]))
        edit = Edit(position, position + drawn.draw(st.integers(0 if new else 1, 1)), new)
        start = origin.window[0]
        if new is not None and origin.parsed.layout.allows(Edit(edit.start + start, edit.end + start, new)):
            edits.append(edit)
    if edits:
        edited = example.apply(edits)
        reader_of(data).write_augmented(path.with_suffix(".new"), [(example, [Variant(edited, tuple(edits))])], False)
        after = Dataset(path.with_suffix(".new"), context="document", negatives="none")
        assert _annotations(after) == _annotations(data)
        assert _letters(edited.text) in _letters(next(iter(after)).text)


@pytest.mark.parametrize("name", ROW_FORMATS)
@settings(max_examples=15)
@given(document=documents())
def test_any_pair_survives_a_format_of_rows(tmp_path, name, document):
    source, out = tmp_path / "source", tmp_path / str(next(_NUMBERS))
    source.write_text(json.dumps(FORMATS.get("label-studio").record(Layout(document))))
    convert(source, out, name)
    before, after = Dataset(source), Dataset(out, format=name)
    assert sorted((_letters(mark(e)), e.label) for e in after) == sorted((_letters(mark(e)), e.label) for e in before)
    after.write(f"{out}.same", after)
    assert content(out.with_suffix(".same")) == content(out)


def _places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _places(value[key], (*path, key))


@pytest.mark.parametrize("name", [*RECORDS, "bioc"])
@settings(max_examples=80)
@given(drawn=st.data())
def test_any_damaged_field_gives_examples_or_a_message(name, drawn):
    record = RECORDS.get(name) or json.loads(corpora.FILES["bioc json"])["documents"][0]
    damaged = holder = json.loads(json.dumps(record))
    *path, last = drawn.draw(st.sampled_from(list(_places(record))[1:]))
    for key in path:
        holder = holder[key]
    holder[last] = drawn.draw(st.sampled_from([None, -1, 0, 3, 99, 1.5, "", "x", [], [1], [[1]], {}, True]))
    try:
        assert all(isinstance(example, Example) for example in Dataset([record, record, damaged]))
    except InputError as error:
        assert "row 3" in str(error)
