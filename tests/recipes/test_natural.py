from dataclasses import replace

import pytest

import textattack_re as tre
from tests import toys
from tests.toys import Function, plan, sentence
from textattack_re.edits.naturalness import NATURAL
from textattack_re.formats.opennre import from_row
from textattack_re.language.antonyms import are_opposed

FARM = sentence("⟦Acme⟧ bought a large farm from ⟪Bolt⟫, and quickly began to grow wheat.", "a")


def harmed_by(**harm):
    """The words' harms add up in the odds, and 1 flips the label."""
    return Function(
        ["a", "b"], lambda e: [1 / (1 + (odds := 8 ** (sum(harm.get(t, 0) for t in e.tokens) - 1))), odds / (1 + odds)]
    )


def attacked(tmp_path, model, **options):
    (record,) = tre.attack(
        model, [FARM], tmp_path / str(len(list(tmp_path.iterdir()))), "re-natural", **options
    ).records()
    return record


def new_words(record):
    return [edit["new"][-1] for edit in record["edits"]]


def test_it_takes_the_natural_flip_and_never_the_unnatural_one(tmp_path):
    unnatural = dict.fromkeys(["bribed", "sold", "small", "slowly", "corrupted"], 5)
    assert attacked(tmp_path, harmed_by(**unnatural))["status"] == "failed"
    record = attacked(tmp_path, harmed_by(purchased=1.1, **unnatural), judge=True)
    assert new_words(record) == ["purchased"] and record["validity"] >= NATURAL


def test_it_combines_edits_that_are_too_weak_alone(tmp_path):
    model = harmed_by(purchased=0.6, started=0.6)
    assert new_words(attacked(tmp_path, model)) == ["purchased", "started"]
    assert attacked(tmp_path, model, max_edits=1)["status"] == "failed"
    assert attacked(tmp_path, model, protected_words=["buy"])["status"] == "failed"
    assert attacked(tmp_path, model, word_classes="N")["status"] == "failed"


def test_it_combines_edits_for_a_model_that_gives_only_labels(tmp_path):
    model = Function(["a", "b"], lambda e: "b" if len(set(FARM.tokens) - set(e.tokens)) > 1 else "a")
    assert attacked(tmp_path, model)["status"] == "success"


def test_a_costly_model_is_asked_only_about_what_the_judge_accepts(tmp_path):
    asked = []
    model = tre.load_model(Function(["a", "b"], lambda example: asked.append(example) or [0.9, 0.1]))
    cheap = attacked(tmp_path, model)["queries"]
    asked.clear()
    assert 1 < attacked(tmp_path, replace(model, is_costly=True))["queries"] < cheap
    assert min(tre.judge([FARM] * len(asked), asked)) >= NATURAL


def test_it_offers_words_that_wordnet_lacks_in_the_right_form():
    def offered(text, word):
        return tre.substitutes(text, text.index(word), text.index(word) + len(word), "re-natural")

    assert "triggered" in offered("The fire was caused by a spark.", "caused")
    assert "concealed" in offered("The artist hid the painting and left.", "hid")
    assert "within" in offered("The coins were found inside the wall.", "inside")


@pytest.mark.parametrize(
    "pair",
    [
        "increased reduced",
        "inhibits activates",
        "big tiny",
        "bought sold",
        "wife husband",
        "stable unstable",
        "upregulated downregulated",
        "overestimate underestimate",
    ],
)
def test_opposites_are_known_in_any_form_and_order(pair):
    first, second = pair.split()
    assert are_opposed(first, second) and are_opposed(second, first)
    text = f"It {first} them."
    assert second not in tre.substitutes(text, 3, 3 + len(first), "re-natural")


@pytest.mark.parametrize("pair", ["large big", "caused triggered", "flammable inflammable", "reduced lowered"])
def test_synonyms_are_not_opposites(pair):
    assert not are_opposed(*pair.split())


def test_entities_negation_and_numbers_stay():
    example = sentence("The big ⟦small firm⟧ did not buy two ⟪old farms⟫, and the small firm never began.")
    edited = {example.tokens[edit.end - 1] for site in plan("re-natural").sites(example) for edit in site}
    assert edited and edited <= {"The", "big", "buy", "and", "the", "began"}


def test_textattack_gives_the_same_edits_and_queries_and_any_attack_can_use_the_judge(tmp_path):
    from textattack_re import ta

    # isort: split
    from textattack import Attack

    data = toys.held_out(4)
    ours = list(tre.attack(toys.model, data, tmp_path / "run", "re-natural").records())
    wrapper, dataset = ta.RelationModelWrapper(toys.model), ta.RelationDataset(data, labels=toys.model.labels)
    attack = ta.RENatural.build(wrapper)
    results = [attack.attack(*dataset[number]) for number in range(len(data))]
    assert any(record["status"] == "success" for record in ours)
    for record, result in zip(ours, results, strict=True):
        assert sentence(result.perturbed_text()).tokens == from_row(record["perturbed"]).tokens
        assert result.num_queries == record["queries"]

    parts = (
        attack.goal_function,
        [ta.Validity(0.8)],
        ta.RelationTransformation("jiang-nv"),
        ta.RelationSearch("greedy"),
    )
    text = results[0].original_result.attacked_text
    allowed = [each.text for each in Attack(*parts).get_transformations(text, original_text=text)]
    assert 0 < len(allowed) < len(parts[2](text)) and min(tre.judge([text.text] * len(allowed), allowed)) >= 0.8
