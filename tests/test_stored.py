"""What a release wrote must open in every later one. Never regenerate these samples; add a folder for a new version."""

import shutil

import pytest

import textattack_re as tre
from tests.toys import ROOT, sentence
from textattack_re.reports import survey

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


def test_runs_give_the_same_tables(tmp_path):
    runs = shutil.copytree(STORED / "runs", tmp_path / "runs")
    page = tre.report(runs, tmp_path / "report.html", text_metrics=False).read_text()
    assert "Transfer between models" in page
    assert f"{tre.Run(runs / 'pcnn/jiang-nv').summary['attack_success_rate']:.1%}" in page


def test_a_survey_key_and_scripted_answers():
    assert survey.score(STORED / "key.json", [STORED / "answers.json"])["raters"] == 1
