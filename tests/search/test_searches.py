import zlib
from itertools import product

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from tests.toys import RELEASED, Function, plan, sentence
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import from_row

SHORT = sentence("⟦Ann⟧ bought the pump from ⟪Bo⟫", "a")
STUBBORN = Function(["a", "b"], lambda example: [0.9, 0.1])


def records(tmp_path, model, data, recipe, **options):
    return list(tre.attack(model, data, tmp_path / str(len(list(tmp_path.iterdir()))), recipe, **options).records())


@pytest.mark.parametrize("recipe", RELEASED)
def test_every_recipe_keeps_the_contract(tmp_path, clusters, recipe):
    model = tre.load_model(toys.model, clusters=clusters if recipe == "re-cluster-aware" else None)
    data = toys.agreeing(toys.held_out(8), model)
    found = records(tmp_path, model, data, recipe, query_budget=40, max_edits=2)
    assert [record["index"] for record in found] == list(range(8))
    assert any(record["status"] == "success" for record in found)
    for record in found:
        original, perturbed = from_row(record["original"]), from_row(record["perturbed"])
        assert record["queries"] <= 40 and len(record["edits"]) <= 2
        assert record["prediction_after"] == model.labels[model([perturbed]).argmax()]
        assert (record["status"] == "success") == (record["prediction_after"] != original.label)
        if recipe != "re-entity-swap":
            assert list(map(perturbed.surface, perturbed.entities)) == list(map(original.surface, original.entities))
    backwards = records(tmp_path, model, data[::-1], recipe, query_budget=40, max_edits=2)[::-1]
    assert [(r["edits"], r["queries"]) for r in backwards] == [(r["edits"], r["queries"]) for r in found]


def test_the_papers_search_keeps_the_most_harmful_and_stops_at_the_first_flip(tmp_path):
    harm = {"purchased": 0.1, "took": 0.2, "heart": -0.05, "ticker": 0.3, "aspirator": 0.35}
    model = Function(["a", "b"], lambda e: [0.9 - (lost := sum(harm.get(token, 0) for token in e.tokens)), 0.1 + lost])
    (record,) = records(tmp_path, model, [SHORT], "jiang-nv")
    assert mark(from_row(record["perturbed"])) == "⟦Ann⟧ took the ticker from ⟪Bo⟫"
    assert record["queries"] == 1 + sum(map(len, plan("jiang-nv").sites(SHORT)))


def test_a_failure_says_why(tmp_path):
    def reason(example, recipe, **options):
        (record,) = records(tmp_path, STUBBORN, [example], recipe, **options)
        assert record["status"] == "failed" and record["edits"] == []
        return record["reason"], record["proof"]

    assert reason(SHORT, "jiang-nv", query_budget=5000) == ("no candidates left", False)
    assert reason(SHORT, "jiang-nv", query_budget=5) == ("query budget spent", False)
    assert reason(sentence("⟦A⟧ of ⟪B⟫", "a"), "re-fast") == ("nothing to change", True)
    assert reason(SHORT, "re-worst-case") == ("no combination of edits succeeds", True)
    assert reason(SHORT, "re-worst-case", max_combinations=10) == ("too many combinations to try", False)


def test_worst_case_finds_the_one_combination_that_works(tmp_path):
    needle = {edit.new[-1] for edit in list(product(*plan("re-worst-case").sites(SHORT)))[-7]}
    model = Function(["a", "b"], lambda e: [0.1, 0.9] if needle <= set(e.tokens) else [0.9, 0.1])
    assert records(tmp_path, model, [SHORT], "jiang-nvjr")[0]["status"] == "failed"
    assert records(tmp_path, model, [SHORT], "re-worst-case")[0]["status"] == "success"


@pytest.mark.parametrize("recipe", ["re-fast", "re-hard-label"])
def test_edits_that_a_success_does_not_need_are_undone(tmp_path, recipe):
    model = Function(["a", "b"], lambda e: [0.9, 0.1] if "pump" in e.tokens else [0.1, 0.9])
    (record,) = records(tmp_path, model, [sentence("The old farmer ⟦Ann⟧ bought the pump from ⟪Bo⟫", "a")], recipe)
    assert [edit["old"] for edit in record["edits"]] == [["pump"]]


def test_hard_label_gives_the_same_result_with_and_without_scores(tmp_path):
    labels_only = Function(toys.model.labels, lambda e: toys.model.labels[int(np.argmax(toys.model([e])[0]))])
    blind, sighted = (records(tmp_path, model, toys.held_out(), "re-hard-label") for model in (labels_only, toys.model))
    assert [(r["status"], r["queries"]) for r in blind] == [(r["status"], r["queries"]) for r in sighted]
    assert "re-hard-label" in tre.attack(labels_only, toys.held_out(), tmp_path / "blind").summary["warnings"][0]


def test_a_success_that_does_not_hold_is_not_claimed(tmp_path):
    seen = set()

    def fickle(example):
        is_new = example.tokens not in seen and example.tokens != SHORT.tokens
        seen.add(example.tokens)
        return [0.1, 0.9] if is_new else [0.9, 0.1]

    (record,) = records(tmp_path, Function(["a", "b"], fickle), [SHORT], "jiang-nv")
    assert (record["status"], record["reason"]) == ("failed", "the success did not hold when checked again")


@pytest.mark.parametrize(
    ("options", "label", "expected"),
    [
        ({"goal": "reverse"}, "C(e1,e2)", "C(e2,e1)"),
        ({"goal": "to-no-relation"}, "C(e1,e2)", "Other"),
        ({"target_label": "D"}, "C(e1,e2)", "D"),
        ({"goal": "from-no-relation"}, "Other", "C(e2,e1)"),
        ({"goal": "from-no-relation"}, "C(e1,e2)", None),
        ({"goal": "reverse"}, "D", None),
    ],
)
def test_goals(tmp_path, options, label, expected):
    triggers = {"purchased": "C(e2,e1)", "heart": "Other", "ticker": "D"}
    model = Function(
        ["C(e1,e2)", "C(e2,e1)", "D", "Other"], lambda e: next((triggers[t] for t in e.tokens if t in triggers), label)
    )
    (record,) = records(tmp_path, model, [sentence(mark(SHORT), label)], "jiang-nv", **options)
    assert (record["status"], record["prediction_after"]) == (("success", expected) if expected else ("skipped", label))


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [
        ("re-fsat", {}, "choose from: .*re-fast"),
        ("re-gradient", {}, "needs gradients"),
        ("re-cluster-aware", {}, "`clusters`"),
        ("re-typo", {"word_classes": "N"}, "`word_classes` cannot be used"),
        ("re-fast", {"max_combinations": 5}, "`max_combinations` cannot be used"),
        ("re-fast", {"query_budget": 0}, "at least 1"),
        ("re-fast", {"goal": "reverse"}, "labels with a direction"),
        ("re-fast", {"budget": 5}, "unknown setting"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_anything_is_written(tmp_path, recipe, options, message):
    with pytest.raises(tre.InputError, match=message):
        tre.attack(STUBBORN, [SHORT], tmp_path / "run", recipe, **options)
    assert not (tmp_path / "run").exists()


class Sparse:
    """Like naive Bayes, it adds up the words that it knows, and knows few."""

    labels = ("a", "b", "c")

    def __init__(self, weights):
        self.weights = weights

    def __call__(self, examples):
        return [sum((self.weights.get(t, 0) for t in e.tokens), np.array([6.0, 0.0, -1.0])) for e in examples]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("options", [{}, {"target_label": "c"}, {"max_edits": 2}])
def test_fast_finds_the_two_rare_words_that_fool_an_additive_model(tmp_path, seed, options):
    rng, example = np.random.default_rng(seed), sentence("The old farmer ⟦Ann⟧ bought the house from ⟪Bo⟫", "a")
    sites = sorted(plan("re-fast").sites(example), key=len)[-2:]
    needed = {site[rng.integers(len(site))].new[-1]: np.array([0, 0, 4.0]) for site in sites}
    known = {"old": np.array([0.1, 0, 0]), "house": np.array([0.2, 0, 0])}
    (record,) = records(tmp_path, Sparse(known | needed), [example], "re-fast", **options)
    assert record["status"] == "success" and {edit["new"][-1] for edit in record["edits"]} == set(needed)


def test_fast_does_not_try_every_edit_on_a_model_that_is_not_additive(tmp_path):
    model = Function(["a", "b"], lambda e: [9.0 + (zlib.crc32(e.text.encode()) % 100) / 500, -1.0])
    example = sentence("The old farmer ⟦Ann⟧ bought the house from ⟪Bo⟫", "a")
    (record,) = records(tmp_path, model, [example], "re-fast")
    assert record["queries"] < 25 < sum(map(len, plan("re-fast").sites(example)))
