from collections import Counter
from dataclasses import replace

import pytest

import textattack_re as tre
from tests.toys import Function, sentence
from textattack_re.measures.scores import classification_scores

TWO_LABELS = replace(sentence("⟦Ann⟧ bought the ⟪dam⟫", "a"), other_labels=("b",))


def test_a_class_that_is_only_predicted_is_not_in_the_macro_average():
    assert classification_scores(Counter([("A", "A"), ("Other", "B")]), "Other")["macro_f1"] == 1


def test_any_true_label_is_right_and_each_is_a_fact_for_recall():
    scores = tre.evaluate(Function(["a", "b", "c"], lambda _: "b"), [TWO_LABELS])
    assert (scores["accuracy"], scores["micro_f1"]) == (1, pytest.approx(2 / 3))


@pytest.mark.parametrize("recipe", ["jiang-nv", "re-fast", "pwws"])
@pytest.mark.parametrize(("answer", "status"), [("a", "failed"), (None, "failed"), ("c", "success")])
def test_neither_another_true_label_nor_an_abstention_is_a_success(tmp_path, recipe, answer, status):
    model = Function(["a", "b", "c"], lambda example: "b" if "bought" in example.tokens else answer)
    (record,) = tre.attack(model, [TWO_LABELS], tmp_path, recipe).records()
    assert record["status"] == status and record["queries"] > 1


def test_an_abstention_is_wrong_on_clean_text_and_prevents_a_certificate():
    model = Function(["a", "b"], lambda example: "a" if "bought" in example.tokens else None)
    data = [sentence(f"⟦Ann⟧ {verb} ⟪Bo⟫", "a") for verb in ("bought", "sold")]
    scores = tre.evaluate(model, data)
    assert (scores["accuracy"], scores["abstentions"], scores["relations"]["a"]["precision"]) == (0.5, 1, 1)
    assert tre.certify(model, data, "jiang-nv")["certified"] == 0


def test_a_failure_that_ends_on_another_wrong_label_is_shown(tmp_path):
    labels = ["C(e1,e2)", "C(e2,e1)", "D"]
    model = Function(labels, lambda example: [0.8, 0.1, 0.1] if "bought" in example.tokens else [0.1, 0.3, 0.6])
    summary = tre.attack(model, [sentence("⟦Ann⟧ bought ⟪Bo⟫", labels[0])], tmp_path, goal="reverse").summary
    assert [summary[key] for key in ("successes", "accuracy_under_attack", "failures_on_another_wrong_label")] == [
        0,
        0,
        1,
    ]
    assert "another wrong label" in summary["warnings"][0]
