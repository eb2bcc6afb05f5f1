"""Loaders, what a model says about itself, the quick check, and abstentions."""

import itertools
import pickle
from dataclasses import replace

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from tests.toys import Function, sentence
from textattack_re.core.errors import Outage
from textattack_re.victims.loader import LOADERS

EXAMPLES = toys.held_out()


@pytest.fixture
def registry(monkeypatch):
    LOADERS.all()
    monkeypatch.setattr(LOADERS, "_parts", dict(LOADERS._parts))


def test_a_loader_is_chosen_by_its_prefix_and_gets_the_options_that_it_names(registry):
    @tre.register_loader("always")
    def load(label, labels=("a", "b")):
        return Function(labels, lambda example: label)

    assert tre.load_model("always:c", labels=["b", "c"])(EXAMPLES[:1]).tolist() == [[0, 1]]
    with pytest.raises(tre.InputError, match="`max_length` cannot be used with the model always:a"):
        tre.load_model("always:a", max_length=5)
    with pytest.raises(tre.InputError, match=r"the prefixes are always:, .*openai:"):
        tre.load_model("never:a")


def test_another_packages_loader_is_found_by_its_entry_point_and_asked_before_our_last_resorts(
    registry, tmp_path, monkeypatch
):
    (tmp_path / "their_loader.py").write_text(
        "import textattack_re as tre\nfrom tests import toys\n"
        "tre.register_loader('toy', matches=lambda spec: str(spec).endswith('.toy'))(lambda path: toys.model)"
    )
    (info := tmp_path / "theirs-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[textattack_re.loaders]\ntoy = their_loader\n")
    (tmp_path / "weights.toy").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(LOADERS, "_has_plug_ins", False)
    assert tre.evaluate(tmp_path / "weights.toy", EXAMPLES)["accuracy"] == 1


@pytest.mark.parametrize(
    ("spec", "advice"),
    [("http://localhost:8080/v1", "openai:NAME"), ("nli:", "needs a name"), (3, "is not a model"), ((1, 2), "a pair")],
)
def test_what_is_no_model_gets_advice(spec, advice):
    with pytest.raises(tre.InputError, match=advice):
        tre.load_model(spec)


def test_only_a_model_whose_weights_were_hashed_is_identified(pcnn, tiny_bert, tmp_path):
    (tmp_path / "model.py").write_text(f"model = {str(tiny_bert)!r}")
    assert pcnn.identified and tre.load_model(tiny_bert).identified
    for unknown in (toys.model, toys.ROOT / "tests/toys.py:model", tmp_path / "model.py"):
        assert not tre.load_model(unknown).identified


def test_a_device_that_was_asked_for_reaches_workers(pcnn):
    on_cpu = pickle.loads(pickle.dumps(tre.load_model(pcnn.name, device="cpu")))
    assert (on_cpu.device, on_cpu.uses_gpu) == ("cpu", False) and tre.load_model(pcnn.name).uses_gpu


class Noisy(toys.Hashed):
    """So sure of itself that the noise never shows in the top score."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def __call__(self, examples):
        return self.rng.normal([30, 0, 0, 0, 0, 0], size=(len(examples), 6))


class Unmasked(toys.Hashed):
    def __call__(self, examples):
        width = max(len(example.tokens) for example in examples)
        return super().__call__([replace(e, tokens=e.tokens + ("pad",) * (width - len(e.tokens))) for e in examples])


@pytest.mark.parametrize(("kind", "fault"), [(Noisy, "vary between calls"), (Unmasked, "depend on the batch")])
def test_unsteady_answers_are_reported_at_once_and_only_once(kind, fault, caplog):
    model = tre.load_model(kind())
    model(EXAMPLES)
    assert fault in caplog.text and model.varies
    assert fault in tre.evaluate(model, EXAMPLES)["warnings"][0] and caplog.text.count(fault) == 1
    assert fault in tre.evaluate(kind(), EXAMPLES)["warnings"][0]


def test_the_check_looks_past_the_pairs_of_the_first_sentence():
    assert "depend on the batch" in tre.evaluate(Unmasked(), [EXAMPLES[0]] * 10 + EXAMPLES)["warnings"][0]


def test_the_check_passes_a_steady_model_and_survives_an_example_that_it_cannot_take():
    def picky(example):
        assert example != EXAMPLES[0]
        return toys.model([example])[0]

    result = tre.evaluate(model := tre.load_model(Function(toys.model.labels, picky)), EXAMPLES)
    assert (result["errors"], model.varies, model.needs_check) == (1, False, False)


@pytest.mark.parametrize(
    "answer", [lambda each: f"It is **{each.label.upper()}**.", lambda each: toys.model([each])[0]]
)
def test_ones_own_model_can_abstain(answer):
    evasions = dict(
        zip(EXAMPLES, itertools.islice(itertools.cycle([None, "I cannot tell.", "unknown"]), 3), strict=False)
    )
    model = Function(toys.model.labels, lambda each: evasions[each] if each in evasions else answer(each))
    result = tre.evaluate(model, EXAMPLES)
    assert (result["abstentions"], result["accuracy"], result["errors"]) == (3, 0.75, 0)


def test_max_calls_holds_for_ones_own_model_and_includes_the_quick_check():
    asked = []
    model = Function(toys.model.labels, lambda example: asked.append(example) or example.label)
    assert tre.evaluate(tre.load_model(model, max_calls=16), EXAMPLES)["accuracy"] == 1 and len(asked) == 12 + 4
    asked.clear()
    with pytest.raises(Outage, match=r"stopped at `max_calls` 13.*a higher limit"):
        tre.evaluate(tre.load_model(model, max_calls=13), EXAMPLES)
    assert len(asked) <= 13


def test_each_resume_gets_further_though_no_reply_is_stored(tmp_path):
    asked, done = [], [0]
    model = Function(toys.model.labels, lambda example: asked.append(example) or toys.model([example])[0])

    def attack(folder, **limit):
        asked.clear()
        return list(tre.attack(tre.load_model(model, **limit), EXAMPLES, tmp_path / folder, query_budget=6).records())

    with pytest.raises(Outage, match="a higher limit"):
        attack("none", max_calls=4)
    while True:
        try:
            records = attack("parts", max_calls=13)
            break
        except Outage as stop:
            done.append(len((tmp_path / "parts/results.jsonl").read_text().splitlines()))
            assert done[-1] > done[-2] and len(asked) <= 13 and "the same command resumes" in str(stop)
    assert len(done) > 3 and records == attack("whole")


@pytest.mark.parametrize("workflow", ["evaluate", "attack", "audit", "certify", "compare"])
def test_every_workflow_tells_a_model_the_same(workflow, tmp_path):
    class Told(Function):
        def labels_for(self, data, no_relation):
            told.add(no_relation)
            return self.labels

    told, asked = set(), []
    model = Told(toys.model.labels, lambda example: asked.append(example) or example.label)
    arguments = {
        "evaluate": {},
        "attack": {"out": tmp_path, "query_budget": 2},
        "audit": {"out": tmp_path, "checks": "typos"},
        "certify": {"recipes": "re-typo", "max_combinations": 2},
        "compare": {"out": tmp_path, "recipes": "re-typo", "query_budget": 2, "text_metrics": False, "judge": False},
    }
    getattr(tre, workflow)(model, EXAMPLES, no_relation_label="bought", num_examples=1, **arguments[workflow])
    assert told == {"bought"} and not {each.text for each in asked} & {each.text for each in EXAMPLES[1:]}


@pytest.mark.parametrize(
    ("triples", "label"),
    [
        ([("Ann", "Works_For", "acme corp .")], "works for"),
        ([((0, 11), "works for", (19, 23))], "works for"),
        ([("Acme", "works for", "Ann Lee")], "no_relation"),
        ([("Ann Lee", "works for", "Oslo"), ("Ann Lee", "likes", "Acme")], "no_relation"),
        ([("An", "works for", "Acme")], "no_relation"),
        ([("Ann Lee", "works for", "Acme", 0.2), ("Ann Lee", "founded", "Acme", 0.7)], "founded"),
        ([("Acme", "Owner", "Lee")], "Owner(e2,e1)"),
        (None, "no_relation"),
    ],
)
def test_triples_are_matched_to_the_pair_that_is_asked_about(triples, label):
    extractor = tre.TripleExtractor(lambda text: triples, ["works for", "founded", "Owner(e1,e2)", "Owner(e2,e1)"])
    assert extractor([sentence("Dr. ⟦Ann Lee⟧ joined ⟪Acme Corp.⟫ in Oslo")]) == [label]


def test_an_extractor_is_attacked_and_its_labels_can_come_from_the_data(tmp_path):
    summary = tre.attack(toys.ROOT / "examples/triple_extractor.py", toys.TEST, tmp_path, "re-hard-label").summary
    assert summary["successes"] and not summary["errors"]
    data = [sentence("⟦Ann⟧ left ⟪Rome⟫", "left"), sentence("⟪Ann⟫ left ⟦Rome⟧", "NA")]
    assert tre.evaluate(tre.TripleExtractor(lambda text: [("Ann", "left", "Rome")]), data)["accuracy"] == 1
    with pytest.raises(tre.InputError, match=r"expected \(head, relation, tail\)"):
        tre.evaluate(tre.TripleExtractor(lambda text: [{"head": "Ann"}]), data)
