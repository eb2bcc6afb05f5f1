import random
import re
import runpy
from dataclasses import replace

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from tests.toys import sentence
from textattack_re.edits.counterfactuals import asides, co_occurrence, negation
from textattack_re.edits.counterfactuals.mixture import Mixture
from textattack_re.formats.markers import mark
from textattack_re.language.words import NEGATIONS, STOP_WORDS
from textattack_re.measures.wordings import all_wordings
from textattack_re.training.counterfactual import Counterfactual
from textattack_re.training.loop import Trainer

CAUSE, EFFECT = "Cause-Effect(e1,e2)", "Cause-Effect(e2,e1)"
DIRECTED = [
    sentence("The ⟦storm⟧ caused the ⟪flood⟫.", CAUSE),
    sentence("The ⟦smoke⟧ was caused by the ⟪fire⟫.", EFFECT),
    sentence("The ⟦cat⟧ slept near the ⟪door⟫.", "Other"),
]


def cases(kind, examples, count=30, **options):
    options = {"no_relation": None, "symmetric": (), "seed": 0} | options
    return Mixture([kind], examples, **options).cases(examples[0], count)


def names(example):
    return [example.surface(entity) for entity in example.entities]


def words(text):
    return tuple(re.findall(r"[\w']+|@", re.sub(r"\d+", "0", re.sub(r"\{\d}", "@", text)).lower()))


def runs(texts):
    """Three words in a row, unless all are words such as "it is a"."""
    found = {text[start : start + 3] for text in texts for start in range(len(text) - 2)}
    return {run for run in found if set(run) - STOP_WORDS - {"@", "another"}}


def test_training_and_the_audit_share_no_wording():
    rng, drawn = random.Random(0), set()
    for grammar, rules, count in (
        (negation.WORDINGS, [rule for rule in negation.WORDINGS.rules if rule.startswith(("deny", "affirm"))], 2000),
        (co_occurrence.WORDINGS, ["frame"], 20000),
        (asides.WORDINGS, ["remark", "closing", "gloss", "sentence", "age"], 3000),
    ):
        drawn |= {words(grammar.draw(rule, rng)) for rule in rules for _ in range(count)}
    audited = set(map(words, all_wordings()))
    assert len(drawn) > 10_000 and len(audited) > 20
    assert sorted(drawn & audited) == []
    assert sorted(runs(drawn) & runs(audited)) == []


@pytest.mark.parametrize("kind", ["negation", "co-occurrence", "direction", "asides"])
def test_cases_keep_both_entities_whole_in_their_roles(kind):
    examples = [*tre.Dataset(toys.TRAIN), *DIRECTED]
    mixture = Mixture([kind], examples, None, (), 0)
    made = [(example, case) for example in examples[::3] for case in mixture.cases(example, 3)]
    assert len(made) > 60
    for example, case in made:
        assert names(case.validated()) == names(example)[:: -1 if kind == "direction" else 1]


def test_a_denial_drops_the_relation_and_an_affirmation_in_its_place_keeps_it():
    made = cases("negation", DIRECTED, 300)
    for pattern, label in {
        r"did not [a-z]+ly cause|ly did not cause|caused no |(wrongly|falsely) ": "Other",
        r"storm (failed|ceased|refused) to cause the flood": "Other",
        r"storm (certainly|clearly|really|actually|also|often|already) caused": CAUSE,
        r" (true|clear|known|no doubt|confirmed) that": CAUSE,
    }.items():
        assert {case.label for case in made if re.search(pattern, case.text)} == {label}


def test_asides_keep_the_label_even_where_they_deny_something_else():
    made = cases("asides", DIRECTED, 100)
    assert {case.label for case in made} == {CAUSE}
    assert any(NEGATIONS.intersection(case.tokens) for case in made)
    assert any(DIRECTED[2].text in case.text for case in made)


def test_co_occurrence_has_no_relation_and_leaves_unrelated_pairs_alone():
    assert {
        case.labels for case in cases("co-occurrence", [replace(DIRECTED[0], other_labels=(EFFECT,)), *DIRECTED])
    } == {("Other",)}
    assert not cases("co-occurrence", DIRECTED[::-1])


def test_names_come_from_the_same_role_in_either_direction():
    made = {mark(case) for case in cases("names", DIRECTED)}
    assert made == {
        f"The ⟦{a}⟧ caused the ⟪{b}⟫." for a, b in [("fire", "flood"), ("storm", "smoke"), ("fire", "smoke")]
    }


def typed(label, head, tail):
    example = sentence("⟦Ann⟧ and ⟪Bo⟫", label)
    return replace(example, head=example.head._replace(type=head), tail=example.tail._replace(type=tail))


ONE_WAY = sentence("The ⟦tea⟧ went into the ⟪cup⟫.", "Entity-Destination(e1,e2)")
FAMILY = [typed("parent", "P", "P"), typed("child", "P", "P"), typed("works", "P", "O"), typed("none", "P", "O")]


@pytest.mark.parametrize(
    ("examples", "options", "labels"),
    [
        (DIRECTED, {}, [(EFFECT,)]),
        ([*DIRECTED, ONE_WAY], {"use": "rows"}, [(EFFECT,)]),
        ([ONE_WAY, *DIRECTED], {}, []),
        (FAMILY, {}, [("child", "none")]),
        (FAMILY, {"use": "rows"}, []),
        ([FAMILY[2], *FAMILY], {"use": "rows"}, [("none",)]),
        (FAMILY[::-1], {}, []),
        ([typed("spouse", "P", "P"), *FAMILY], {}, [("spouse",)]),
        (FAMILY, {"symmetric": ["parent"]}, [("parent",)]),
    ],
)
def test_exchanged_roles_get_only_labels_that_can_be_right(examples, options, labels):
    assert [case.labels for case in cases("direction", examples, **options)] == labels


@pytest.mark.parametrize(("unrelated", "repeated"), [(1, []), (3, DIRECTED[:2])])
def test_related_pairs_are_shown_again_where_most_are_unrelated(tmp_path, monkeypatch, unrelated, repeated):
    shown, mean_loss = [], Counterfactual.mean_loss
    monkeypatch.setattr(Counterfactual, "mean_loss", lambda self, cases: shown.extend(cases) or mean_loss(self, cases))
    tre.train(DIRECTED[:2] + DIRECTED[2:] * unrelated, tmp_path / "m", "pcnn", counterfactual="negation", num_epochs=1)
    assert shown and [each for each in DIRECTED if each in shown] == repeated


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--counterfactual", "negation"], "--no-relation-label"),
        (["--counterfactual", "typos"], "choose from: asides, co-occurrence"),
        (["--counterfactual", "--symmetric", "wed"], "unknown symmetric label 'wed'"),
        (["--symmetric", "founded"], "without --counterfactual"),
        (["--counterfactual", "names", "--symmetric", "founded"], "without the counterfactual direction"),
    ],
)
@pytest.mark.parametrize("command", [["train", "--arch", "pcnn"], ["augment"]])
def test_a_setting_that_cannot_work_is_refused(cli, tmp_path, command, flags, cause):
    rows = tmp_path / "rows.csv"
    rows.write_text("text,label\n<e1>Ann</e1> founded <e2>Zed</e2>,founded\n<e1>Bo</e1> left <e2>Zed</e2>,left\n")
    assert cause in cli(*command, "--data", rows, "--out", tmp_path / "out", *flags, expect=2)
    assert list(tmp_path.iterdir()) == [rows]


@pytest.mark.parametrize("arch", ["pcnn", "bert", "bert-entity"])
def test_it_combines_with_an_adversary_and_clusters(tiny_bert, clusters, tmp_path, arch):
    options = {"base": None if arch == "pcnn" else tiny_bert, "num_epochs": 2, "clusters": clusters}
    without, with_cases = (
        tre.train(DIRECTED, tmp_path / str(choice), arch, adversarial="jiang-nv", counterfactual=choice, **options)
        for choice in (False, True)
    )
    assert np.isfinite(with_cases(DIRECTED)).all() and not np.allclose(with_cases(DIRECTED), without(DIRECTED))


def test_an_interrupted_training_ends_like_an_unbroken_one(tmp_path, monkeypatch):
    def train(name, counterfactual=True):
        return tre.train(DIRECTED, tmp_path / name, "pcnn", counterfactual=counterfactual, num_epochs=8)(DIRECTED)

    def until_the_seventh(trainer, run_epoch=Trainer.run_epoch):
        return run_epoch(trainer) if trainer.epochs_done < 6 else 1 / 0

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Trainer, "run_epoch", until_the_seventh)
        train("broken")
    with pytest.raises(tre.InputError, match="counterfactual was"):
        train("broken", ["asides"])
    assert np.array_equal(train("broken"), train("unbroken"))


def test_the_example_script_lowers_what_the_audit_finds(tmp_path, monkeypatch, capsys, caplog):
    header, *rows = toys.TRAIN.read_text().splitlines(keepends=True)
    unrelated = "<e1>Ann</e1> waved, and <e2>Bo</e2> left.\tno_relation\n"
    (tmp_path / "train.tsv").write_text("".join([header, *rows[:150], unrelated]))
    (tmp_path / "test.tsv").write_text("".join([header, *rows[-24:]]))
    monkeypatch.setattr("sys.argv", ["", str(tmp_path / "train.tsv"), str(tmp_path / "test.tsv"), str(tmp_path)])
    script = runpy.run_path(str(toys.ROOT / "examples/audit_and_fix.py"))
    for name in ("negation", "co-occurrence", "direction"):
        before, after = (script[when]["checks"][name]["failure_rate"] for when in ("before", "after"))
        assert after < before - 0.2, name
    assert script["after"]["accuracy"] > 0.6 and "negation failures" in capsys.readouterr().out
    assert "can cost much accuracy" in caplog.text
