import random

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from tests.toys import plan
from textattack_re.engine.variants import random_edits
from textattack_re.training.adversarial import AdversarialSampler
from textattack_re.workflows.attack_runs import attack_job


def variants(model, examples, recipe):
    lessons = AdversarialSampler(examples, model.victim, model, attack_job(model, plan(recipe)), 0.1, 0)
    batch = lessons.batch(range(len(examples)), random.Random(0))
    return [(lesson.example, variant) for lesson in batch for variant in lesson.variants]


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


def test_a_hardened_model_withstands_the_attack_on_its_training_data(pcnn, tmp_path):
    hardened = tre.train(toys.TRAIN, tmp_path / "model", "pcnn", adversarial="jiang-nv", num_epochs=8)
    before, after = (
        tre.attack(model, toys.TRAIN, tmp_path / name, "jiang-nv").summary["successes"]
        for name, model in (("plain", pcnn), ("hardened", hardened))
    )
    assert after < before / 4


@pytest.mark.parametrize(
    ("arch", "recipe", "defended"),
    [("pcnn", "re-entity-swap", False), ("pcnn", "pwws", False), ("bert-entity", "jiang-nv", True)],
)
def test_any_adversary_changes_what_any_model_learns(tiny_bert, clusters, tmp_path, arch, recipe, defended):
    options = {"num_epochs": 2, "base": None if arch == "pcnn" else str(tiny_bert)}
    options["clusters"] = clusters if defended else None
    plain = tre.train(toys.TEST, tmp_path / "plain", arch, **options)
    hardened = tre.train(toys.TEST, tmp_path / "hardened", arch, adversarial=recipe, adversarial_share=0.5, **options)
    scores = hardened(toys.held_out())
    assert np.isfinite(scores).all() and not np.array_equal(scores, plain(toys.held_out()))
