import json
import shutil

import pytest

import textattack_re as tre
from tests import toys
from tests.reports.helpers import DATA, LABELS, adding, column, even_numbers, fooled, number, table

pytestmark = pytest.mark.usefixtures("without_plots")


def report(folder, **options):
    return tre.report(folder, folder / "report.html", text_metrics=False, **options)


def test_valid_success_stands_beside_success(study):
    rows = [(row["model"], row["attack"], row["success"], row["valid success"]) for row in table(study, "comparison")]
    assert rows == [
        ("weak", "once", "72.7%", "36.4%"),
        ("weak", "then", "100.0%", "50.0%"),
        ("strong", "once", "18.2%", "9.1%"),
        ("strong", "then", "0.0%", "0.0%"),
    ]
    assert column(study, "validity", "valid") == ["8", "11", "2", "0"]


def test_verdicts_come_from_the_run_or_a_named_judge_and_never_for_typos(tmp_path):
    typo = tre.Recipe(lambda example: [tre.Edit(3, 4, ("tdoay",))], name="typo")
    model = fooled(once=11, tdoay=11)
    tre.attack(model, DATA, tmp_path / "a", adding("once"), judge=even_numbers)
    tre.attack(model, DATA, tmp_path / "b", typo)
    report(tmp_path)
    assert column(tmp_path, "comparison", "valid success") == ["27.3%", "not judged"]
    report(tmp_path, judge=lambda originals, edited: [1] * len(edited))
    assert column(tmp_path, "comparison", "valid success") == ["50.0%", "does not apply"]
    assert "a word is misspelt" in column(tmp_path, "validity", "remark")[1]


def test_paired_tests_between_models(study):
    rows = [list(row.values()) for row in table(study, "paired-models")]
    assert rows[0] == ["(no attack)", "weak", "strong", "22", "100.0%", "100.0%", "0", "0", "1", "1"]
    exact = 2 / 2**12
    assert rows[1] == ["once", "weak", "strong", "22", "27.3%", "81.8%", "0", "12", f"{exact:.2g}", f"{2 * exact:.2g}"]


def test_models_are_paired_by_sentence_and_not_by_position(tmp_path):
    tre.compare({"a": fooled(once=4)}, DATA, tmp_path, adding("once"), text_metrics=False)
    tre.compare({"b": fooled(once=4)}, DATA[9::-1], tmp_path, adding("once"), text_metrics=False)
    report(tmp_path)
    row = table(tmp_path, "paired-models")[1]
    assert (row["examples"], row["only A is right"], row["only B is right"]) == ("10", "0", "0")


def test_weakest_relations_count_each_sentence_once(study):
    first, second, *_ = (list(row.values()) for row in table(study, "weakest"))
    assert first[:6] == ["weak", "founded", "20", "100.0%", "83.9% to 100.0%", "no_relation (20)"]
    assert second[:4] == ["weak", "bought", "2", "100.0%"]


def test_runs_are_named_by_what_differs(tmp_path):
    model, once = fooled(once=4), adding("once")
    for folder, options in enumerate([{}, {"goal": "to-no-relation"}, {"target_label": "bought"}]):
        tre.attack(model, DATA, tmp_path / str(folder), once, **options)
    report(tmp_path)
    goals = ["untargeted", "to-no-relation", "to bought"]
    assert column(tmp_path, "comparison", "attack") == [f"once ({goal})" for goal in goals]
    assert column(tmp_path, "worst-case", "model") == [f"Function ({goal})" for goal in goals]


def test_objects_of_one_class_and_recipes_of_one_name_stay_apart(tmp_path):
    recipes = [adding("once", "mine"), adding("then", "mine")]
    tre.compare((fooled(once=11), fooled(then=22)), DATA, tmp_path, [*recipes, recipes[0]], text_metrics=False)
    expected = [
        ("Function", "mine", "50.0%"),
        ("Function", "mine-2", "0.0%"),
        ("Function-2", "mine", "0.0%"),
        ("Function-2", "mine-2", "100.0%"),
    ]
    for _ in range(2):
        assert [(row["model"], row["attack"], row["success"]) for row in table(tmp_path, "comparison")] == expected
        assert column(tmp_path, "worst-case", "worst-case accuracy") == ["50.0%", "0.0%"]
        report(tmp_path)


def test_separate_runs_of_two_live_models_are_told_apart_by_their_answers(tmp_path):
    for name, model in (("a", fooled()), ("b", toys.Function(LABELS, lambda example: "founded"))):
        tre.attack(model, DATA, tmp_path / name, adding("once"))
    report(tmp_path)
    assert column(tmp_path, "comparison", "model") == ["Function", "Function-2"]


def test_transfer_stays_with_its_model_when_two_studies_use_one_name(tmp_path):
    other = toys.Function(LABELS, lambda example: "founded")
    tre.compare({"a": fooled(once=4), "b": other}, DATA, tmp_path / "1", adding("once"), text_metrics=False)
    tre.compare({"c": fooled(once=4), "b": fooled(once=2)}, DATA, tmp_path / "2", adding("once"), text_metrics=False)
    report(tmp_path)
    (row,) = (row for row in table(tmp_path, "transfer") if row["made against"] == "c")
    assert (row["b"], row["b-2"]) == ("–", "50.0% (50.0%)")


def test_a_rate_that_is_not_final_says_so_and_enters_no_test(cli, tmp_path):
    def answer(example):
        if "then" in example.tokens and number(example) % 4 == 0:
            raise ConnectionError("503")
        return fooled(once=11, then=11).function(example)

    tre.compare(toys.Function(LABELS, answer), DATA, tmp_path, [adding("once"), adding("then")], text_metrics=False)
    assert column(tmp_path, "comparison", "success") == ["50.0%", "50.0% (not final)"]
    assert column(tmp_path, "worst-case", "attacks") == ["once"]
    assert not (tmp_path / "report-paired-tests.csv").exists()
    assert "(not final)" in cli("report", tmp_path, "--out", tmp_path / "report.html", "--no-text-metrics")


def test_an_audit_is_not_taken_for_a_run(study, tmp_path):
    tre.audit(fooled(), DATA, tmp_path / "audit", checks="formatting")
    with pytest.raises(tre.InputError, match="holds an audit and no attack"):
        report(tmp_path)
    shutil.copytree(study / "weak", tmp_path / "weak")
    report(tmp_path)
    assert column(tmp_path, "comparison", "attack") == ["once", "then"]
    with pytest.raises(tre.InputError, match="did not write it"):
        tre.report(tmp_path, tmp_path / "audit/report.html", text_metrics=False)
    assert json.loads((tmp_path / "audit/audit.json").read_text())["accuracy"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"query_budget": "5"}, "`query_budget` must be a whole number"),
        ({"text_metrics": "no"}, "`text_metrics` must be True or False"),
        ({"models": {1: fooled()}}, "`models` must be a string"),
        ({"models": []}, "at least one model"),
        ({"judge": "mine"}, "`judge` takes file.py:name"),
    ],
)
def test_bad_arguments_are_named_before_any_work(tmp_path, arguments, message):
    with pytest.raises(tre.InputError, match=message):
        tre.compare(**{"models": fooled(), "data": DATA, "out": tmp_path, "recipes": adding("once")} | arguments)
    assert not list(tmp_path.iterdir())
