import json
import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textattack_re as tre
from tests import toys
from tests.toys import Function, sentence
from textattack_re.edits.changes import changes
from textattack_re.formats.tokenize import from_text
from textattack_re.language import fluency, masked, networks
from textattack_re.measures.judge import CHANGES_ENTITY, MISSPELLS, VALID, out_of_scope

SOLD = "The ⟦firm⟧ bought a large ⟪farm⟫ in 1990, and its profits increased."
FILLER = "The weather was mild that spring, and nobody expected any trouble. "


@pytest.mark.parametrize(
    ("old", "good", "bad"),
    [
        ("bought", "purchased", "bribed"),  # another sense
        ("bought", "purchased", "purchase"),  # another form
        ("bought", "acquired", "sold"),  # the opposite
        ("increased", "rose", "decreased"),
        ("a large", "a big", "a small"),
        ("bought", "purchased", "never bought"),
        ("in 1990", "in 1990", "in 1991"),
        ("a large", "an enormous", "a a large"),
    ],
)
def test_a_synonym_is_valid_and_a_change_of_sense_form_or_fact_is_not(old, good, bad):
    valid, invalid = tre.judge([SOLD] * 2, [SOLD.replace(old, good), SOLD.replace(old, bad)])
    assert 1 >= valid >= VALID > invalid >= 0


def test_a_verb_must_fit_its_preposition():
    text = "The storm resulted in heavy damage."
    assert tre.judge([text], [text.replace("resulted", "ensued")])[0] < VALID


def test_it_looks_around_the_edit_however_long_the_text():
    text = FILLER * 40 + "The firm bought a large farm. " + FILLER * 5
    words = text.split()
    rewritten = " ".join(words[:250] + ["zebra"] * (len(words) - 250))
    good, bad, gone = tre.judge(
        [text] * 3, [text.replace("bought", "purchased"), text.replace("bought", "bribed"), rewritten]
    )
    assert good >= VALID > bad and gone < 0.05


def test_a_pair_gets_one_number_in_any_company_spacing_or_case():
    plain, others = "The firm bought a large farm.", ["The firm purchased a large farm.", "The firm bought a big farm."]
    together = tre.judge([plain] * 2, others)
    spaced = [tre.Example(from_text(text).tokens) for text in (plain, others[1])]
    assert tre.judge(spaced[:1], spaced[1:]) == pytest.approx(together[1:], abs=2e-4)
    assert tre.judge([plain.upper()], [others[0].upper()])[0] >= VALID
    assert tre.judge([plain, plain], [plain, plain.lower()]) == [1, 1]


@pytest.mark.filterwarnings("error")
def test_odd_text_gets_a_number():
    texts = ["", " ", "…", "東京 は 大きい", "[UNK] <|endoftext|> \ud800 İ", "a " + "x" * 5000, "a \u200b b"]
    found = tre.judge([a for a in texts for _ in texts], texts * len(texts))
    assert all(0 <= number <= 1 for number in found) and tre.judge([], []) == []


@given(*[st.lists(st.sampled_from(["a", "an", "cat", "Cat", "ox", "ran", ","]), min_size=1, max_size=7)] * 2)
def test_the_stretches_of_the_changes_rebuild_the_edited_text(old, new):
    before, after = tre.Example(tuple(old)), tre.Example(tuple(new))
    stretches = list(dict.fromkeys(change.stretch for change in changes(before, after)))
    assert before.apply(stretches).text.lower() == after.text.lower()


def test_it_says_where_it_does_not_apply(caplog):
    def reason(old, new):
        return out_of_scope(sentence(SOLD), sentence(SOLD.replace(old, new)))

    assert [reason("bought", typo) for typo in ("buoght", "bou ght", "bοught")] == [MISSPELLS] * 3
    assert out_of_scope(sentence("⟦Ann⟧, Corvane's ⟪aunt⟫"), sentence("⟦Ann⟧ Corvane's ⟪aunt⟫")) is None
    assert reason("firm", "company") == CHANGES_ENTITY
    assert reason("bought", "brought") is None and reason("a large", "an ample") is None
    with caplog.at_level(logging.WARNING):
        tre.judge([SOLD], [SOLD.replace("bought", "buoght")])
    assert "does not apply to 1 of 1 pairs" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((["a"], []), {}, "as many edited texts"),
        (("a", "b"), {}, "`originals` must be a list"),
        (([1], ["b"]), {}, "a string or an Example"),
        ((["a"], ["b"]), {"judge": "strict"}, "takes file.py:name"),
        ((["a"], ["b"]), {"judge": lambda a, b: [7]}, "a number from 0 to 1"),
        ((["a"], ["b"]), {"judge": lambda a, b: [np.nan]}, "a number from 0 to 1"),
        ((["a"], ["b"]), {"judge": lambda a, b: 1 / 0}, "failed: ZeroDivisionError"),
        ((["a cat"], ["a dog"]), {"device": "abacus"}, "`device` abacus cannot be used"),
    ],
)
def test_bad_arguments_get_one_message(arguments, options, message):
    with pytest.raises(tre.InputError, match=message):
        tre.judge(*arguments, **options)


def test_sharing_the_prefix_gives_the_language_models_own_probabilities():
    import torch

    model, tokenizer = networks.load("AutoModelForCausalLM", fluency.LANGUAGE_MODEL, "cpu")
    words = ("The", "fire", "was", "caused", "by", "fuel", ".")
    branches = [
        fluency.Branch(3, words[3:]),
        fluency.Branch(3, ("precipitated", "by")),
        fluency.Branch(0, ("A", "fire")),
    ]
    for (start, new), found in zip(branches, fluency.Passage(words, "cpu").log_probabilities(branches), strict=True):
        ids = torch.tensor(
            [tokenizer.bos_token_id, *tokenizer.encode(" ".join(words[:start] + new).replace(" .", "."))]
        )
        own = model(ids[None]).logits[0, :-1].log_softmax(1).gather(1, ids[1:, None])
        assert found.sum() == pytest.approx(float(own[start:].sum()), abs=1e-3)


def test_the_masked_models_logits_are_its_own():
    model, tokenizer = networks.load("AutoModelForMaskedLM", masked.MASKED_MODEL, "cpu")
    own = model(**tokenizer("the fire was caused by fuel", return_tensors="pt")).logits[0, 4]
    reading = masked.Reading(("the", "fire", "was", "caused", "by", "fuel"), None, "cpu")
    assert reading.fit(3, ["triggered"])[0] == pytest.approx(float(own[tokenizer.vocab["triggered"]]), abs=1e-3)
    assert reading.try_out([(3, 4, "caused")])[0].likeness == pytest.approx(1, abs=1e-4)


def test_attack_says_that_successes_are_unjudged_and_judges_them_later_without_attacking_again(
    cli, pcnn, toy_data, tmp_path
):
    command = ["attack", "--model", pcnn.name, "--data", toy_data, "--out", tmp_path / "run"]
    assert "unjudged" in cli(*command)
    before = list(tre.Run(tmp_path / "run").records())
    output = cli(*command, "--judge")
    assert "unjudged" not in output and "valid success rate" in output
    run = tre.Run(tmp_path / "run")
    successes = [record for record in run.records() if record["status"] == "success"]
    assert successes and all(record["valid"] == (record["validity"] >= VALID) for record in successes)
    attacked = len(successes) + run.summary["failures"]
    assert run.summary["valid_success_rate"] == sum(record["valid"] for record in successes) / attacked
    assert [record["edits"] for record in run.records()] == [record["edits"] for record in before]
    assert "valid success rate" in cli(*command)


def test_a_users_judge_decides_what_is_valid(cli, toy_data, tmp_path):
    (tmp_path / "mine.py").write_text("def short(originals, edited):\n    return [len(e.text) % 2 for e in edited]\n")
    flags = ["--model", toys.__file__, "--data", toy_data, "--out", tmp_path / "run"]
    cli("attack", *flags, "--judge", f"{tmp_path / 'mine.py'}:short")
    run = tre.Run(tmp_path / "run")
    assert {record["valid"] for record in run.records() if record["status"] == "success"} == {True, False}
    assert json.loads((tmp_path / "run" / "summary.json").read_text())["judge"] == "mine.py:short"
    assert "no such file" in cli("attack", *flags, "--judge", "missing.py:short", expect=2)


@pytest.mark.parametrize("recipe", ["re-typo", "re-entity-swap"])
def test_typos_and_entity_swaps_get_no_valid_rate(cli, toy_data, tmp_path, recipe):
    output = cli(
        "attack", "--model", toys.__file__, "--data", toy_data, "--out", tmp_path / "r", "--recipe", recipe, "--judge"
    )
    summary = tre.Run(tmp_path / "r").summary
    assert summary["successes"] == summary["unjudged_successes"] > 0 and summary["valid_success_rate"] is None
    assert "the judge does not apply" in output


def test_errors_give_bounds_and_other_wrong_labels_are_shown(capsys, tmp_path):
    from textattack_re.cli.show_run import show_run

    def answer(example):
        if "Cy" in example.tokens:
            raise ValueError("too odd")
        return [0.8, 0.1, 0.1] if "bought" in example.tokens else [0.1, 0.3, 0.6]

    data = [sentence(f"⟦{name}⟧ bought ⟪Bolt⟫", "a") for name in ("Ann", "Cy", "Bo")]
    show_run(tre.attack(Function(["a", "b", "c"], answer), data, tmp_path / "run", target_label="b"))
    output = " ".join(capsys.readouterr().out.split())
    assert "attack success rate between 0.0% and 33.3% (not final)" in output
    assert "failures that end on another wrong label 2" in output
