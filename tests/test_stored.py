"""What a release wrote must open in every later one. Never regenerate these samples; add a folder for a new version."""

import json
import shutil

import pytest

import textattack_re as tre
from tests.reports.helpers import table
from tests.toys import ROOT, sentence
from textattack_re.reports import survey_scores

STORED = ROOT / "tests/stored/1"


@pytest.mark.parametrize("name", ["pcnn", "bert-entity"])
def test_a_model_predicts_what_its_run_recorded(name):
    model, records = tre.load_model(STORED / name), list(tre.Run(STORED / "runs" / name / "jiang-nv").records())
    scores = model(list(tre.Dataset([record["perturbed"] for record in records])))
    assert [model.labels[i] for i in scores.argmax(axis=1)] == [record["prediction_after"] for record in records]
    assert scores.max(axis=1) == pytest.approx([record["confidence_after"] for record in records], abs=1e-3)


def test_clusters():
    encoded = tre.Clusters.load(STORED / "pcnn/clusters.json.gz").encode(sentence("⟦Ann⟧ fuonded xqzv ⟪Zed⟫"))
    assert encoded.text == "Ann founded [MASK] Zed"


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    """The report on the stored runs, written over the files that their release wrote for them."""
    folder = shutil.copytree(STORED / "tables", tmp_path_factory.mktemp("stored") / "tables")
    tre.report(shutil.copytree(STORED / "runs", folder / "runs"), folder / "report.html", text_metrics=False)
    return folder


@pytest.mark.parametrize("key", ["comparison", "quality", "worst-case", "transfer", "parts-of-speech"])
def test_runs_give_the_same_tables(rebuilt, key):
    then, now = table(STORED / "tables", key), table(rebuilt, key)
    assert then and [{name: row[name] for name in then[0]} for row in now] == then


def test_runs_give_the_same_weakest_relations(rebuilt):
    """With one attack, an attempt is a sentence. Only the order has changed."""

    def figures(folder, count):
        return sorted(
            (row["model"], row["relation"], row[count], row["success"], sorted(row["turns into"].split(", ")))
            for row in table(folder, "weakest")
        )

    assert figures(rebuilt, "sentences") == figures(STORED / "tables", "attempts")


def test_a_stored_macro_f1_that_is_now_counted_otherwise_is_pointed_out(rebuilt):
    assert "without them it is 97.1%" in (rebuilt / "report.md").read_text()


def test_a_survey_key_and_scripted_answers_give_the_same_scores():
    then, now = (
        json.loads((STORED / "score.json").read_text()),
        survey_scores.score(STORED / "key.json", [STORED / "answers.json"]),
    )
    assert {key: now[key] for key in then} == then and now["judge"] is None
