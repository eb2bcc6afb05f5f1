import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.toys import sentence, write_lines
from textattack_re import Dataset, InputError
from textattack_re.core.example import Edit
from textattack_re.formats.dataset import census
from textattack_re.formats.markers import mark

TOKENS = ["The", "café", "Acme", "bought", "Bolt"]
MARKED = "The café <e1>Acme</e1> bought <e2>Bolt</e2>"
OPENNRE = {"token": TOKENS, "h": {"name": "acme", "id": "Q1", "pos": [2, 3]}, "t": {"pos": [4, 5]}, "relation": "r"}
TACRED = {"id": "x", "token": TOKENS, "subj_start": 2, "subj_end": 2, "obj_start": 4, "obj_end": 4, "relation": "r"}
TACRED |= {"subj_type": "ORG", "stanford_pos": ["DT", "NN", "NNP", "VBD", "NNP"], "stanford_head": [3, 3, 4, 0, 4]}
FILES = {
    "opennre": json.dumps(OPENNRE | {"note": [1]}, ensure_ascii=False) + "\n",
    "opennre-text": json.dumps(
        {"text": " ".join(TOKENS), "h": {"pos": [9, 13]}, "t": {"pos": [21, 25]}, "relation": "r"}
    )
    + "\n",
    "tacred": json.dumps([TACRED]),
    "tacred-lines": json.dumps(TACRED) + "\n",
    "fewrel": json.dumps({"r": [{"tokens": TOKENS, "h": ["acme", "Q1", [[2]]], "t": ["bolt", "Q2", [[4]]]}]}),
    "semeval": f'7\t"{MARKED}"\nr\nComment: fine\n\n',
    "marked-lines": json.dumps({"text": "The café << Acme >> bought [[ Bolt ]]", "label": "r"}) + "\n",
    "marked-csv": f"id,sentence,relation\n1,{MARKED},r\n",
    "marked-tsv": "text\tlabel\nThe café [E1] Acme [/E1] bought [E2] Bolt [/E2]\tr\n",
}
SAVED = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
}


def read(tmp_path, content, **options):
    (path := tmp_path / "data").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Dataset(path, **options)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_every_format_is_read_however_it_was_saved(tmp_path, name, saved):
    data = read(tmp_path, SAVED[saved](FILES[name]))
    assert data.format == name.split("-")[0]
    assert [(mark(example), example.label) for example in data] == [("The café ⟦Acme⟧ bought ⟪Bolt⟫", "r")]


@pytest.mark.parametrize("name", FILES)
def test_every_format_is_written_back_unchanged_and_after_edits(tmp_path, name):
    data = read(tmp_path, FILES[name])
    data.write(tmp_path / "same", data)
    assert (tmp_path / "same").read_text() == FILES[name]
    data.write(tmp_path / "edited.gz", [e.apply([Edit(1, 2, ("firm",)), Edit(2, 3, ("Big", "Co"))]) for e in data])
    assert [mark(example) for example in Dataset(tmp_path / "edited.gz")] == ["The firm ⟦Big Co⟧ bought ⟪Bolt⟫"]


def test_tacreds_parallel_lists_follow_an_entity_swap(tmp_path):
    data = read(tmp_path, FILES["tacred"])
    data.write(tmp_path / "out", [example.apply([Edit(2, 3, ("Big", "Co"))]) for example in data])
    (row,) = json.loads((tmp_path / "out").read_text())
    assert row["stanford_pos"] == ["DT", "NN", "NNP", "NNP", "VBD", "NNP"]
    assert row["stanford_head"] == [4, 4, 5, 5, 0, 5]


def test_a_spreadsheet_with_a_title_semicolons_and_other_case(tmp_path):
    (example,) = read(tmp_path, f"My data;\n;\n Sentence ;RELATION\n{MARKED};r \n;\n")
    assert (example.surface(example.head), example.label) == ("Acme", "r")


def test_quotes_and_slashes_survive_in_csv(tmp_path):
    row = ['the "big" <e1>dam</e1>, 5 m/s from <e2>Ely</e2>', "/place/near"]
    data = read(tmp_path, 'text,label\n"the ""big"" <e1>dam</e1>, 5 m/s from <e2>Ely</e2>",/place/near\n')
    data.write(tmp_path / "out.csv", data)
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1] == row


def test_tsv_quotes_are_text_in_glue_and_quoting_from_a_spreadsheet(tmp_path):
    glue = read(tmp_path, 'Quality\t#1 String\t#2 String\n1\t"Yes," he said.\t"No.\n0\ta\t"b"\n')
    assert [example.texts for example in glue] == [('"Yes," he said.', '"No.'), ("a", '"b"')]
    assert len(list(read(tmp_path, 'label\ttext\n1\t"Opens\n0\tand closes"\n'))) == 2
    assert [example.text for example in read(tmp_path, 'text\tlabel\n  \n"a ""b"" c"\t1\n')] == ['a "b" c']


def test_awkward_tokens_and_given_offsets_are_kept(tmp_path):
    tokens = ["St.", "Ives", "is", "n't", "in", "New York", "\n "]
    (example,) = Dataset([{"token": tokens, "h": {"pos": [0, 2]}, "t": {"pos": [5, 6]}}])
    assert list(example.tokens) == tokens
    (example,) = Dataset([{"text": "York Road runs to York", "h": {"pos": [5, 9]}, "t": {"pos": [18, 22]}}])
    assert mark(example) == "York ⟦Road⟧ runs to ⟪York⟫"


def test_pos_counts_characters_beside_text_and_tokens_beside_token():
    spans = {"h": {"pos": [0, 3]}, "t": {"pos": [4, 5]}}
    by_text, by_token = Dataset([{"text": "Ann B c d e", **spans}, {"token": list("abcde"), **spans}])
    assert (by_text.surface(by_text.head), by_token.surface(by_token.head)) == ("Ann", "a b c")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps(OPENNRE | {"t": {"pos": [4, 9]}}), "out of range"),
        (json.dumps(OPENNRE | {"t": {"pos": [4, 5], "name": "Zed"}}), "contradicts its span"),
        (json.dumps(OPENNRE | {"t": {"pos": [4, "x"]}}), "whole number"),
        (json.dumps(OPENNRE | {"relation": "q"}), "no label 'q'"),
        (json.dumps(OPENNRE | {"token": ["a"] * 10_001}), "more than 10,000 tokens"),
        ('{"token": ', "not valid JSON"),
        ('{"a": ' + "[" * 200 + "]" * 200 + "}", "nested deeper"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(8),
)
def test_a_bad_row_names_file_line_and_cause_or_is_skipped(tmp_path, line, cause):
    content = f"{FILES['opennre']}\n{line}\n{FILES['opennre']}"
    with pytest.raises(InputError, match=f"data, line 3: .*{cause}"):
        census(read(tmp_path, content), ["r", "s"])
    found = census(read(tmp_path, content, skip_invalid=True), ["r", "s"])
    assert (found.entries, len(found.invalid)) == (3, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"text,label\n" + b"x" * 1_000_001, "line 2: longer than"),
        (b"a,b\n1,2\n", "text_column"),
        (b"text,head,label\nA b C,A,r\n", "would not be protected"),
        (b'[\n{"text": "a"},\n{"text": oops}]', "line 3: not valid JSON"),
        (gzip.compress(b"text,label\na,b\n" * 50)[:-12], "damaged"),
        ("text,label\nééé,a\n".encode() + b"\xff,b\n", "line 3: a byte is not valid"),
    ],
    ids=range(7),
)
def test_unreadable_files_are_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read(tmp_path, content))


def test_a_label_mismatch_lists_both_sides(tmp_path):
    with pytest.raises(InputError, match=r"Only in the data: r\. Only in the model: a, b"):
        census(Dataset(write_lines(tmp_path / "data", [OPENNRE])), ["a", "b"])


_JSON = st.recursive(
    st.none() | st.integers(-1, 6) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("pos"), inner),
)


@given(st.sampled_from([OPENNRE, TACRED, {"tokens": TOKENS, "h": ["", "", [[2]]], "t": ["", "", [[4]]]}]), st.data())
def test_any_damaged_field_gives_an_example_or_a_message(row, data):
    damaged = row | {data.draw(st.sampled_from([*row, "gaps", "mention_spans", "pair_start"])): data.draw(_JSON)}
    try:
        assert len(list(Dataset([row, row, damaged]))) == 3
    except InputError as error:
        assert "row 3" in str(error)


def test_lists_frames_and_hugging_face_data(tmp_path):
    import datasets
    import pandas

    table = datasets.Dataset.from_dict({"sentence": [MARKED], "relation": [1]})
    table = table.cast_column("relation", datasets.ClassLabel(names=["q", "r"]))
    datasets.DatasetDict(train=table, test=table).save_to_disk(tmp_path / "saved")
    sources = [[(MARKED, "r")], [sentence(MARKED, "r")], pandas.DataFrame({"Text": [MARKED], "Label": ["r"]}), table]
    for data in (*map(Dataset, sources), Dataset(tmp_path / "saved", split="test")):
        assert list(data) == [sentence(MARKED, "r")]
    with pytest.raises(InputError, match="`split`: train, test"):
        Dataset(tmp_path / "saved")


def test_a_hub_name_goes_to_load_dataset(monkeypatch):
    import datasets

    asked = []
    monkeypatch.setattr(datasets, "load_dataset", lambda *name: asked.append(name) or {"test": [(MARKED, "r")]})
    assert len(list(Dataset("owner/name:part"))) == 1
    assert asked == [("owner/name", "part")]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        *(("wiki80/train.jsonl", 3920), ("wiki80/dev.jsonl", 4000), ("semeval/TRAIN_FILE.TXT", 8000)),
        *(("chemprot/train.jsonl", 4169), ("chemprot/dev.jsonl", 2427), ("fewrel/val_pubmed.json", 1000)),
        *(("tacred-format/semeval_sample.jsonl", 200), ("mrpc/train.tsv", 3668), ("mrpc/dev.tsv", 408)),
    ],
)
def test_public_samples_are_read_whole_and_written_back_equal(shared, tmp_path, name, count):
    data = Dataset(shared / name)
    examples = list(data)
    data.write(tmp_path / "out", examples)
    assert len(examples) == count
    if name.startswith("chemprot"):  # it spells some letters as escapes and some not
        assert [json.loads(x) for x in (tmp_path / "out").open()] == [json.loads(x) for x in (shared / name).open()]
    else:
        assert (tmp_path / "out").read_bytes() == (shared / name).read_bytes()
