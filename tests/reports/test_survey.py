import json

import pytest

from tests.reports.helpers import fits_the_window


@pytest.fixture
def key(cli, study, tmp_path):
    cli("survey", "make", study / "weak", "--out", tmp_path, "--num-examples", 6)
    return json.loads((tmp_path / "key.json").read_text())


def answers(folder, key, rater, given):
    content = {"format_version": 1, "survey": key["survey"], "rater": rater, "answers": given}
    (path := folder / f"{rater}.json").write_text(json.dumps(content))
    return path


def test_a_survey_is_blind_keeps_its_answers_and_says_how_many_are_missing(cli, key, page, tmp_path):
    assert not any(word in (tmp_path / "survey.html").read_text() for word in ("weak", "validity", 'attack"'))
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    page.set_viewport_size({"width": 400, "height": 700})
    page.goto((tmp_path / "survey.html").as_uri())
    page.fill("#rater", "script")
    page.click("#save")
    assert "all 18 answers are missing" in page.inner_text("#status") and fits_the_window(page)
    page.check("input[name=r1][value='0']")
    page.check(f"input[name=c1][value='{key['relations']['c1']['label']}']")
    page.press("#rater", "Enter")
    page.reload()
    assert (page.input_value("#rater"), page.locator(":checked").count(), downloads) == ("script", 2, [])
    with page.expect_download() as download:
        page.click("#save")
    assert "16 of 18 answers missing" in page.inner_text("#status")
    result = json.loads(cli("survey", "score", "--key", tmp_path / "key.json", download.value.path(), "--json"))
    assert [row["mean"] for row in result["ratings"].values()] == [0] and result["missing_answers"] == 16
    assert [row["correct"] for row in result["relations"].values()] == [1]


@pytest.mark.parametrize(("if_valid", "otherwise", "expected"), [(5, 1, (1, 1, 1)), (2, 3, (0, 0, -1))])
def test_raters_are_compared_with_each_other_and_with_the_judge(cli, key, tmp_path, if_valid, otherwise, expected):
    given = {item: otherwise if facts["index"] % 2 else if_valid for item, facts in key["ratings"].items()}
    files = [answers(tmp_path, key, "a", given), answers(tmp_path, key, "b", given), answers(tmp_path, key, "c", {})]
    result = json.loads(cli("survey", "score", "--key", tmp_path / "key.json", *files, "--json"))
    assert (result["raters"], result["agreement"]["ratings"], result["judge"]["texts"]) == (2, 1, 12)
    same, kappa, auc, spearman = (result["judge"][name] for name in ("same_verdict", "kappa", "auc", "spearman"))
    assert (same, auc, spearman) == pytest.approx(expected)
    assert kappa * spearman > 0
    assert "Cohen's kappa" in cli("survey", "score", "--key", tmp_path / "key.json", *files)


def test_bad_answers_are_refused(cli, key, tmp_path):
    def refusal(*files):
        return cli("survey", "score", "--key", tmp_path / "key.json", *files, expect=2)

    assert "another file too" in refusal(*[answers(tmp_path, key, "a", {"r1": 1})] * 2)
    assert "not a possible answer" in refusal(answers(tmp_path, key, "a", {"r1": True}))
    assert "none of the files" in refusal(answers(tmp_path, key, "a", {}))


def test_only_the_same_survey_is_written_again(cli, key, study, tmp_path):
    command = ("survey", "make", study / "weak", "--out", tmp_path, "--num-examples", 6)
    cli(*command)
    assert "answers may depend on it" in cli(*command, "--random-seed", 1, expect=2)
    assert json.loads((tmp_path / "key.json").read_text()) == key
    (tmp_path / "survey.html").write_text("my work")
    assert "did not write it" in cli(*command, expect=2)
