"""Files as their tools, scripts and version control really leave them."""

import json

import pytest

import textattack_re as tre
from tests.formats import corpora
from tests.formats.corpora import ANN, RECORDS, SPANS, TEXT
from tests.formats.test_contract import FACTS, facts
from tests.formats.test_corpora import ROW, always, changed, unrelated
from textattack_re import Dataset, InputError
from textattack_re.core.example import Edit
from textattack_re.formats.markers import mark


def without(name, *keys):
    return {key: value for key, value in RECORDS[name].items() if key not in keys}


@pytest.mark.parametrize(("name", "key"), [("docred", "labels"), ("dygie", "relations")])
def test_a_test_file_without_labels_has_no_unrelated_pairs_and_cannot_be_scored(tmp_path, name, key):
    data = Dataset([without(name, key)])
    assert [example.label for example in data] == [None] * 4
    with pytest.raises(InputError, match="document 7: the document has no labels"):
        tre.evaluate(always("bought"), data)
    assert "relations are unknown: 1 of 1" in tre.convert(data, tmp_path / "a", "spert")["lost"][0]
    for target in ("docred", "dygie"):
        tre.convert(data, tmp_path / target, target)
        assert {example.label for example in Dataset(tmp_path / target, negatives="all")} == {None}


def test_docreds_names_may_differ_from_their_tokens_but_not_most_of_them():
    record = changed("docred")
    record["vertexSet"][1][0]["name"] = "Bolt Ltd"
    assert facts(Dataset([record])) == FACTS
    record["sents"] = [["So", *sentence] for sentence in record["sents"]]
    with pytest.raises(
        InputError, match="4 of 4 names contradict their spans, such as 'Acme', whose tokens are 'café'"
    ):
        list(Dataset([record]))


def test_label_studios_predictions_are_counted_and_not_read(caplog):
    task = without("label-studio", "annotations") | {"predictions": RECORDS["label-studio"]["annotations"]}
    assert list(Dataset([task])) == []
    assert "left out 2 (2: in a prediction)" in caplog.text


@pytest.mark.parametrize("span", [[0, 4, "Org"], {"start": 0, "end": 4, "labels": ["Org"]}])
def test_an_export_without_relations_says_which_one_has_them(span):
    with pytest.raises(InputError, match="holds spans, and there are no relations; export from"):
        Dataset([{"text": "Acme bought Bolt", "label": [span]}])


def test_prodigys_relations_need_no_list_of_spans():
    assert facts(Dataset([without("prodigy", "spans", "answer")])) == FACTS


def test_offsets_that_slid_into_words_are_noticed(caplog):
    list(Dataset([RECORDS["doccano"]]))
    assert "inside a word" not in caplog.text
    list(Dataset([changed("doccano", text=f" {TEXT}")]))
    assert "4 of 4 mentions start or end inside a word" in caplog.text


@pytest.mark.parametrize(
    ("saved", "annotated"), [("\ufeff", "\ufeff"), ("\ufeff", ""), ("Hi.\r\n", "Hi.\r\n"), ("Hi.\r\n", "Hi.\n")]
)
def test_brats_offsets_may_count_a_byte_order_mark_or_carriage_returns(tmp_path, saved, annotated):
    shift = len(annotated)
    lines = [f"T{n}\t{kind} {a + shift} {b + shift}\t{TEXT[a:b]}" for n, (a, b, kind) in enumerate(SPANS)]
    folder = corpora.write(tmp_path, "brat", "\r".join([*lines, *ANN.splitlines()[4:]]))
    (folder / "7.txt").write_bytes((saved + TEXT).encode())
    data = Dataset(folder)
    assert facts(data) == FACTS
    data.write(tmp_path / "out", [next(iter(data)).apply([Edit(0, 1, ("A",))])])
    assert (tmp_path / "out/7.txt").read_bytes().decode() == annotated + TEXT.replace("The", "A")
    assert f"Org {7 + shift} {11 + shift}\tAcme" in (tmp_path / "out/7.ann").read_text()


def test_bionlps_files_are_not_read_as_plain_text(tmp_path):
    folder = corpora.write(tmp_path, "brat")
    (folder / "7.ann").rename(folder / "7.a1")
    with pytest.raises(InputError, match=r"\.a1 and \.a2 files must be joined"):
        Dataset(folder)


def test_spellings_of_a_name_are_one_entity():
    triples = [["Alan_Bean", "flew", "Apollo 12"], ["alan bean", "from", "Texas"]]
    data = Dataset([{"text": "Alan Bean of Texas flew Apollo 12", "triple_list": triples}])
    assert mark(next(iter(data))) == "⟦Alan Bean⟧ of Texas flew ⟪Apollo 12⟫"
    assert [pair for pair in unrelated(data) if pair[0] == "Alan Bean"] == []


def test_opennre_lines_that_python_printed(tmp_path):
    rows = [ROW | {"relation": "bought", "note": None}, ROW | {"text": "Acme's  fee Bolt", "relation": "paid"}]
    (tmp_path / "train.txt").write_text("".join(f"{row}\n" for row in rows))
    assert list(Dataset(tmp_path / "train.txt")) == list(Dataset(rows))


def test_an_array_from_a_data_frame_may_hold_nan(tmp_path):
    """The texts grow, so that each token falls on the edge of a piece of the file."""
    rows = [{"text": f'{"a" * length} "NaN\\', "score": float("nan"), "label": "x"} for length in range(4030, 4100)]
    for row in rows:
        (tmp_path / "a.json").write_text(json.dumps([row, row]))
        assert [example.text for example in Dataset(tmp_path / "a.json")] == [row["text"]] * 2


def test_offsets_that_pandas_wrote_as_fractions(tmp_path):
    (tmp_path / "a.csv").write_text(
        "text,e1_start,e1_end,e2_start,e2_end,label\nSo Acme got Bolt,3.0,7.0,12.0,16.0,x\n"
    )
    data = Dataset(tmp_path / "a.csv")
    data.write(tmp_path / "b.csv", [next(iter(data)).apply([Edit(0, 1, ("Then",))])])
    assert mark(next(iter(Dataset(tmp_path / "b.csv")))) == "Then ⟦Acme⟧ got ⟪Bolt⟫"


@pytest.mark.parametrize(
    "text", ["[Acme] got [Bolt]", "[E11] Acme [E12] got [E21] Bolt [E22]", "[H] A [H] got [T] B [T]"]
)
def test_square_brackets_are_a_sign_of_entities(text):
    with pytest.raises(InputError, match="seems to have marked entities"):
        Dataset([(text, "bought")])


@pytest.mark.parametrize(
    "text", ["[CLS] Fine [SEP]", "As in [1] and [2]", "See [this](a) and [that](b)", "[b]A[/b] [i]B[/i]"]
)
def test_other_square_brackets_are_text(text):
    assert Dataset([(text, "good")]).format == "plain"


def test_a_triples_predicate_is_its_label():
    (example,) = Dataset([{"text": "Acme got Bolt", "subject": "Acme", "predicate": "bought", "object": "Bolt"}])
    assert (mark(example), example.label) == ("⟦Acme⟧ got ⟪Bolt⟫", "bought")
