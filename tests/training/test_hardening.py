import random
from pathlib import Path

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from tests.toys import plan
from tests.training.reshaping import RESHAPING
from textattack_re.engine.variants import random_edits
from textattack_re.training.adversarial import Adversarial
from textattack_re.workflows.attack_runs import attack_job

IDLE = tre.Recipe(lambda example: [])


def variants(model, examples, recipe):
    objective = Adversarial(model.victim, examples, model, attack_job(model, plan(recipe)), 0.1, 0)
    batch = objective.variants(range(len(examples)), random.Random(0))
    return [(example, variant) for example, its_own in zip(examples, batch, strict=True) for variant in its_own]


@pytest.mark.parametrize("recipe", ["jiang-nv", "re-typo", "jiang-nvjr+re-typo"])
def test_variants_keep_the_entities_and_the_label(pcnn, recipe):
    pairs = variants(pcnn, list(tre.Dataset(toys.TEST)), recipe)
    assert len(pairs) > 30
    for example, variant in pairs:
        assert variant.tokens != example.tokens and variant.label == example.label
        assert list(map(variant.surface, variant.entities)) == list(map(example.surface, example.entities))


def test_variants_are_harder_than_random_edits_at_the_same_positions(pcnn):
    examples, chosen = zip(*variants(pcnn, list(tre.Dataset(toys.TRAIN)), "jiang-nv"), strict=True)
    source, rng = plan("jiang-nv"), random.Random(0)
    drawn = [example.apply(random_edits(source.sites(example), 99, rng)) for example in examples]
    own = range(len(examples)), [pcnn.labels.index(example.label) for example in examples]
    assert np.mean(pcnn(chosen)[own] < pcnn(drawn)[own]) > 0.75


def test_a_hardened_model_withstands_the_attack_better_than_one_with_an_idle_adversary(tmp_path, caplog):
    successes = {}
    for name, recipe in (("idle", IDLE), ("hardened", "jiang-nv")):
        model = tre.train(toys.TRAIN, tmp_path / name, "pcnn", adversarial=recipe, num_epochs=8)
        successes[name] = tre.attack(model, toys.TRAIN, tmp_path / f"{name}-run", "jiang-nv").summary["successes"]
    assert successes["hardened"] < successes["idle"] / 4
    assert caplog.text.count("hardens nothing") == 1


@pytest.mark.parametrize(
    ("arch", "recipe"),
    [("pcnn", "re-entity-swap"), ("pcnn", "pwws"), ("bert-entity", "jiang-nv")],
)
def test_any_adversary_teaches_what_an_idle_one_does_not(tiny_bert, tmp_path, arch, recipe):
    options = {"num_epochs": 2, "base": None if arch == "pcnn" else tiny_bert, "adversarial_share": 0.5}
    idle, idle_again, hardened = (
        tre.train(toys.TEST, tmp_path / str(number), arch, adversarial=adversary, **options)(toys.held_out())
        for number, adversary in enumerate([IDLE, IDLE, recipe])
    )
    assert np.array_equal(idle, idle_again)
    assert np.isfinite(hardened).all() and not np.allclose(hardened, idle)


def test_a_users_insertions_deletions_and_longer_edits_are_all_trained_on(pcnn):
    pairs = variants(pcnn, list(tre.Dataset(toys.TEST)), RESHAPING)
    for example, variant in pairs:
        assert list(map(variant.validated().surface, variant.entities)) == list(map(example.surface, example.entities))
    texts = [(example.text, variant.text) for example, variant in pairs]
    assert all(after.startswith("Reportedly, ") for _, after in texts)
    assert any(" in " in before and " somewhere inside " in after for before, after in texts)
    assert any(" the " in before and " the " not in after for before, after in texts)


@pytest.mark.parametrize("arch", ["pcnn", "bert", "bert-entity"])
def test_a_recipe_in_a_file_trains_every_architecture(cli, tiny_bert, tmp_path, arch):
    recipe = f"{Path(__file__).with_name('reshaping.py')}:RESHAPING"
    flags = ["--data", toys.TEST, "--arch", arch, "--epochs", 2, *([] if arch == "pcnn" else ["--base", tiny_bert])]
    cli("train", *flags, "--adversarial", recipe, "--out", tmp_path / "model")
    assert np.isfinite(tre.load_model(tmp_path / "model")(toys.held_out())).all()


def test_an_adversary_that_deletes_every_word_leaves_a_text(tiny_bert, tmp_path):
    deleting = tre.Recipe(lambda example: [tre.Edit(i, i + 1, ()) for i in range(len(example.tokens))])
    rows = [("good", "yes"), ("very bad", "no")]
    model = tre.train(rows, tmp_path / "model", "bert", base=tiny_bert, adversarial=deleting, num_epochs=2)
    assert np.isfinite(model(list(tre.Dataset(rows)))).all()
