"""Tables and rows as people have them: entities in columns, other markers, workbooks, Parquet and wrapped JSON."""

import datetime
import inspect
import json

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from tests.formats.test_formats import MARKED, OPENNRE, TOKENS, read
from textattack_re import Dataset, InputError
from textattack_re.core.example import Edit
from textattack_re.formats.dataset import DataOptions
from textattack_re.formats.markers import mark
from textattack_re.victims.marking import MARKINGS, render

TEXT, RIGHT = "The café Acme bought Bolt", "The café ⟦Acme⟧ bought ⟪Bolt⟫"
HUB_TACRED = {"id": "x", "docid": "d", "token": TOKENS, "relation": "r", "stanford_head": [2, 2, 3, -1, 3]}
HUB_TACRED |= {"subj_start": 2, "subj_end": 3, "subj_type": "ORG", "obj_start": 4, "obj_end": 5, "obj_type": "ORG"}
HUB_FEWREL = {"relation": "r", "tokens": TOKENS, "names": ["buys"]}
HUB_FEWREL |= {
    "head": {"text": "acme", "type": "Q1", "indices": [[2]]},
    "tail": {"text": "bolt", "type": "Q2", "indices": [[4]]},
}
NESTED = {
    "subject_entity": {"word": "Acme", "start_idx": 9, "end_idx": 12},
    "object_entity": {"word": "Bolt", "start_idx": 21, "end_idx": 24},
}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (f"sentence,subject,object,relation\n{TEXT},Acme,Bolt,r\n", {}),
        (f"text;Arg1;Arg2;label\n{TEXT};acme;bolt;r\n", {}),
        (f"text,head_entity,tail_entity,label\n{TEXT},Acme,Bolt,r\n", {}),
        (f"text,e1_start,e1_end,e2_start,e2_end,label\n{TEXT},9,13,21,25,r\n", {}),
        (f"text,buyer,bought,label\n{TEXT},Acme,Bolt,r\n", {"head_column": "buyer", "tail_column": "bought"}),
        (json.dumps({"sentence": TEXT, "label": "r", **NESTED}), {}),
        ("text,label\nThe café <head>Acme</head> bought <tail>Bolt</tail>,r\n", {}),
        ("text,label\nThe café <subj> Acme </subj> bought <obj> Bolt </obj>,r\n", {}),
        ("text,label\nThe café <h>Acme</h> bought <t>Bolt</t>,r\n", {}),
        ("text,label\nThe café @ * org * Acme @ bought # ^ org ^ Bolt #,r\n", {}),
        ("text,label\nThe café $ Acme $ bought # Bolt #,r\n", {"markers": ["$", "$", "#", "#"]}),
        (json.dumps(HUB_TACRED), {}),
        (json.dumps(HUB_FEWREL), {}),
        (json.dumps({"version": 1.5, "data": [OPENNRE], "labels": ["r"]}, indent=2), {}),
        (json.dumps({"data": [OPENNRE]}), {}),
        (json.dumps({"train": [{"text": "other"}], "test": [OPENNRE]}), {"split": "test"}),
        (json.dumps(OPENNRE, indent=2), {}),
        (f"text,label\n{MARKED},r\n".encode("mac-roman"), {"encoding": "mac-roman"}),
        (f"text,label\n{MARKED},r\n".encode("utf-8-sig"), {"encoding": "utf8"}),
        (f"text;label;notes, if any\n{MARKED};r;\n", {}),
        (f"text,label,notes; if any\n{MARKED},r,\n", {}),
    ],
    ids=range(21),
)
def test_entities_are_read_and_follow_edits(tmp_path, content, options):
    data = read(tmp_path, content, **options)
    assert [(mark(example), example.label) for example in data] == [(RIGHT, "r")]
    data.write(tmp_path / "out", [each.apply([Edit(0, 2, ("So",)), Edit(4, 5, ("Big", "Co"))]) for each in data])
    assert list(map(mark, Dataset(tmp_path / "out", **options))) == ["So ⟦Acme⟧ bought ⟪Big Co⟫"]


@pytest.mark.parametrize("marking", [name for name in MARKINGS if name != "none"])
def test_each_of_our_own_markings_is_read(marking):
    (example,) = Dataset([HUB_TACRED])
    (again,) = Dataset([(render(example, marking), "r")])
    assert mark(again) == ("The café ⟦SUBJ-ORG⟧ bought ⟪OBJ-ORG⟫" if marking == "masks" else RIGHT)


@pytest.mark.parametrize(
    "content",
    [
        f"text,buyer,bought,label\n{TEXT},Acme,Bolt,r\n",
        f"text,entities,label\n{TEXT},x,r\n",
        f"text,e1_span,e2_span,label\n{TEXT},9-13,21-25,r\n",
        f"text,relation\n{TEXT},r\n",
        f"premise,hypothesis,label\n{MARKED},Acme buys,r\n",
        "text,label\nThe <firm>Acme</firm> bought <target>Bolt</target>,r\n",
        "text,label\nThe @CHEMICAL$ blocks @GENE$,r\n",
        "text,label\nThe $ Acme $ bought # Bolt #,r\n",
        "text,label\nThe {Acme} bought {Bolt},r\n",
        "text,label\n" + "plain,r\n" * 100 + f"{MARKED},r\n",
    ],
    ids=range(10),
)
def test_signs_of_entities_are_refused_unless_plain_is_meant(tmp_path, content):
    with pytest.raises(InputError, match="`format` plain"):
        list(read(tmp_path, content))
    assert not any(example.entities for example in list(read(tmp_path, content, format="plain")))


@pytest.mark.parametrize(
    "content",
    [
        "text,label\nA <b>fine</b> film<br/> with <i>some</i> wit,1\n",
        "subject,text,label\nLunch,Lunch costs $5 or $6,ham\n",
        "text,user,label\n@ann @bo #fun #sun at last,cy,1\n",
    ],
)
def test_ordinary_text_is_plain(tmp_path, content):
    assert read(tmp_path, content).format == "plain"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (f"text,e1_start,e1_end,e2_start,e2_end\n{TEXT},2,3,4,5\n", {}, "line 2: .* offsets must count characters"),
        (f"text,head,tail\n{TEXT},Acme,Zed\n", {}, "line 2: the text does not hold the entity 'Zed'"),
        (f"text,a,b\n{TEXT},Acme,Bolt\n", {"head_column": "a"}, "no tail column among: text, a, b"),
        (f"{MARKED}\tr\n{MARKED}\tr\n", {}, "line 1: the table has no header"),
        ("text,label\n" + "x " * 70_000 + ",r\n", {}, "line 2: a cell is longer than 131,072 characters$"),
        (json.dumps({"train": [OPENNRE], "test": [OPENNRE]}), {}, "`split`: train, test"),
        (json.dumps([{k: v for k, v in HUB_TACRED.items() if k != "stanford_head"}]), {}, "`format` tacred-hub"),
        ("text\nA\n", {"encoding": "zip"}, "must name a text encoding"),
        ("text\nA\n", {"markers": ["<", ">"]}, "must be four"),
        (json.dumps([{"text": "a " * 600_000}]), {}, "line 1: a record over 1,000,000 characters"),
        ("[" * 100_000 + "]" * 100_000, {}, "nested deeper"),
        (b"PK\x03\x04 and no more", {}, "not a workbook"),
        (b"PAR1 and no more", {}, "not a Parquet file"),
    ],
    ids=range(13),
)
def test_the_true_cause_is_named(tmp_path, content, options, cause):
    with pytest.raises(InputError, match=cause):
        list(read(tmp_path, content, **options))


def test_joined_files_with_their_byte_order_marks(tmp_path):
    for content in (f'"text","label"\r\n{MARKED},r\r\n', json.dumps(OPENNRE) + "\n"):
        assert list(map(mark, read(tmp_path, content.encode("utf-8-sig") * 2))) == [RIGHT] * 2


def test_the_hubs_heads_still_count_from_zero_after_an_edit(tmp_path):
    data = Dataset([HUB_TACRED])
    data.write(tmp_path / "out", [each.apply([Edit(0, 1, ())]) for each in data])
    assert json.loads((tmp_path / "out").read_text())["stanford_head"] == [1, 2, -1, 2]


def test_a_workbook_keeps_its_title_and_its_text_stays_text(tmp_path):
    book, day = openpyxl.Workbook(), datetime.datetime(2020, 1, 2, 3, 4)
    book.active.append(["Read me first"])
    sheet = book.create_sheet("rows")
    for cells in (["My data"], [], ["id", "Sentence", "label", "seen"], [1, MARKED, 2, day], []):
        sheet.append(cells)
    book.save(tmp_path / "in.xlsx")
    data = Dataset(tmp_path / "in.xlsx")
    assert [(mark(example), example.label) for example in data] == [(RIGHT, "2")]
    data.write(tmp_path / "out.xlsx", [each.apply([Edit(0, 1, ("=1+1",))]) for each in data])
    written = openpyxl.load_workbook(tmp_path / "out.xlsx")["rows"]
    assert (written["A1"].value, written["B4"].data_type) == ("My data", "s")
    assert [cell.value for cell in written[4]] == [1, MARKED.replace("The", "=1+1"), 2, day]


def test_parquet_keeps_its_schema_and_hugging_faces_class_names(tmp_path):
    features = {"info": {"features": {"label": {"names": ["q", "r"], "_type": "ClassLabel"}}}}
    columns = {"text": [MARKED], "label": [1], "seen": [datetime.date(2020, 1, 2)], "raw": [b"\xff"]}
    table = pyarrow.table(columns, metadata={"huggingface": json.dumps(features)})
    parquet.write_table(table, tmp_path / "in")
    data = Dataset(tmp_path / "in")
    assert [(mark(example), example.label) for example in data] == [(RIGHT, "r")]
    data.write(tmp_path / "out", data)
    assert parquet.read_table(tmp_path / "out").equals(table)
    assert list(Dataset(list(data))) == list(data)


def test_textattacks_data_set_takes_the_same_options():
    from textattack_re.ta import RelationDataset

    assert list(DataOptions.__annotations__) == list(inspect.signature(Dataset).parameters)[1:]
    with pytest.raises(InputError, match="`format` cannot be used with a Dataset"):
        RelationDataset(Dataset([OPENNRE]), ["r"], format="opennre")
