import sys

import pytest

from tests.formats import corpora
from tests.formats.test_contract import FACTS, facts
from tests.formats.test_corpora import SEVERAL
from tests.formats.test_formats import FILES, read
from textattack_re import Dataset, InputError, convert
from textattack_re.formats.format import FORMATS

PIPES = '''
import textattack_re as tre


@tre.register_format("pipes")
class Pipes(tre.Format):
    """one example to a line"""

    def detect(self, source):
        return source.head.startswith("#pipes")

    def read(self, path):
        for line in path.read_text("utf-8").splitlines()[1:]:
            text, head, tail, label = line.split("|")
            yield tre.Example(tuple(text.split()), *(tre.Entity(int(i), int(i) + 1) for i in (head, tail)), label)

    def write(self, path, examples):
        lines = [f"{' '.join(e.tokens)}|{e.head.start}|{e.tail.start}|{e.label}\\n" for e in examples]
        path.write_text("#pipes\\n" + "".join(lines), "utf-8")
'''


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.xlsx", "a.parquet", "a.xml", "a.pubtator"])
def test_an_ending_can_stand_for_the_format(tmp_path, name):
    convert(corpora.write(tmp_path, "docred"), tmp_path / name)
    assert facts(Dataset(tmp_path / name)) == FACTS


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_plain_pairs_lose_nothing(tmp_path, ending):
    rows = [{"premise": '"So," =he\tsaid', "hypothesis": "a\nb", "label": "1", "note": "x"}]
    assert convert(rows, tmp_path / f"a.{ending}", "plain")["lost"] == []
    assert list(Dataset(tmp_path / f"a.{ending}")) == list(Dataset(rows))


@pytest.mark.parametrize(
    ("name", "target", "loss"),
    [
        ("docred", "casrel", "entity types: 4 of 4"),
        ("docred", "spert", "marks that a mention is of the same entity as another: 2 of 2"),
        ("docred", "dygie", "other fields: evidence"),
        ("docred", "pubtator", "whether relations have a direction"),
        ("doccano", "docred", "the spacing of the text"),
        ("brat", "bioc", "other fields: notes"),
        ("spert", "semeval", "entity types"),
    ],
)
def test_it_says_what_is_lost(tmp_path, name, target, loss):
    result = convert(corpora.write(tmp_path, name), tmp_path / "out", target, dry_run=True)
    assert any(line.startswith(loss) for line in result["lost"]), result
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]


def test_further_labels_are_kept_or_reported(tmp_path):
    assert "further labels of a pair: 1 of 1" in convert(SEVERAL["list"], tmp_path / "a", "tacred")["lost"]
    for target in ("opennre", "spert", "brat"):
        convert(SEVERAL["list"], tmp_path / target, target)
        assert next(iter(Dataset(tmp_path / target))).labels == ("bought", "owns")


@pytest.mark.parametrize(
    ("content", "out", "target", "cause"),
    [
        (FILES["semeval"], "out", "plain", "cannot hold entities"),
        ("text,label\nA b,1\n", "out", "brat", "needs entities"),
        (FILES["semeval"], "out.json", None, "does not say which format"),
        (FILES["semeval"], "out.csv", "docred", "cannot be written as .csv"),
        (FILES["opennre"].replace("The", "<e1>"), "out", "semeval", "example 1: the format semeval cannot hold it"),
        (FILES["semeval"], "data", "opennre", "would overwrite an input"),
    ],
    ids=range(6),
)
def test_what_cannot_be_held_is_refused_and_nothing_is_written(tmp_path, content, out, target, cause):
    with pytest.raises(InputError, match=cause):
        convert(read(tmp_path, content), tmp_path / out, target)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_a_brat_folder_is_replaced_only_if_it_is_ours_and_on_request(tmp_path, cli):
    source, out = corpora.write(tmp_path, "spert"), tmp_path / "out"
    command = ["convert", "--data", source, "--to", "brat", "--out"]
    assert "wrote 1 documents" in cli(*command, out)
    (out / ".git").write_text("mine")
    assert "--overwrite" in cli(*command, out, expect=2)
    cli(*command, out, "--overwrite")
    assert (out / ".git").read_text() == "mine"
    (theirs := tmp_path / "theirs").mkdir()
    (theirs / "a.txt").write_text("mine")
    assert "already holds other files" in cli(*command, theirs, "--overwrite", expect=2)
    assert "keeps documents" in cli(*command, out, "--overwrite", "--negatives", "all", expect=2)


def test_another_packages_format_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "pipes_plug_in.py").write_text(PIPES)
    (info := tmp_path / "pipes-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pipes\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[textattack_re.formats]\npipes = pipes_plug_in\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(FORMATS, "_parts", FORMATS.ours())
    monkeypatch.setattr(FORMATS, "_has_plug_ins", False)
    try:
        assert read(tmp_path, "#pipes\nAcme bought Bolt|0|2|bought\n").format == "pipes"
    finally:
        del sys.modules["pipes_plug_in"]
    result = convert(corpora.write(tmp_path, "spert"), tmp_path / "out", "pipes")
    assert facts(Dataset(tmp_path / "out")) == FACTS
    assert any(line.startswith("entity types") for line in result["lost"])
