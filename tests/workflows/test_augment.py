import json
import random
from collections import Counter

import pytest

import textattack_re as tre
from tests import toys
from tests.formats.test_formats import FILES
from tests.training.reshaping import RESHAPING
from textattack_re.core.settings import DEFAULT_SEED
from textattack_re.edits.counterfactuals.mixture import Mixture
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import to_row


def names(example):
    return [example.surface(entity) for entity in example.entities]


@pytest.mark.parametrize("name", FILES)
def test_every_format_is_augmented_in_its_own_format(tmp_path, name):
    (tmp_path / "in").write_text(FILES[name])
    counts = tre.augment(tmp_path / "in", tmp_path / "out", "jiang-nv", transformations_per_example=3)
    (original,), made = tre.Dataset(tmp_path / "in"), tre.Dataset(tmp_path / "out")
    assert made.format == name.split("-")[0] and counts["written"] == 3
    assert len({original.tokens, *(example.tokens for example in made)}) == 4
    assert all(names(example) == ["Acme", "Bolt"] and example.label == "r" for example in made)
    assert (tmp_path / "out").read_text().count("augmented_from") in (1, 3)
    if "id" in original.row.fields:
        assert len({example.row.fields["id"] for example in (original, *made)}) == 4


@pytest.mark.parametrize("recipe", ["re-strict", "jiang-nvjr", "re-typo", "re-entity-swap"])
def test_the_output_is_the_same_in_any_row_order(tmp_path, recipe):
    rows, state = (
        [to_row(example) | {"id": i} for i, example in enumerate(list(tre.Dataset(toys.TEST))[:14])],
        random.getstate(),
    )
    for name, order in (("a", rows), ("b", rows[::-1])):
        tre.augment(toys.write_lines(tmp_path / f"{name}.jsonl", order), tmp_path / name, recipe)
    made = sorted((tmp_path / "a").read_text().splitlines())
    assert made and made == sorted((tmp_path / "b").read_text().splitlines())
    assert random.getstate() == state
    for row in map(json.loads, made):
        source = rows[row["augmented_from"]]
        assert row["id"] >= len(rows) and row["relation"] == source["relation"]
        assert ([row[k]["name"] for k in "ht"] == [source[k]["name"] for k in "ht"]) == (recipe != "re-entity-swap")


def test_nothing_to_change_gives_no_copy(cli, tmp_path):
    (tmp_path / "in.csv").write_text("text,label\n<e1>A</e1> of <e2>B</e2>,r\n")
    assert "1 of 1 examples had nothing to change" in cli(
        "augment", "--data", tmp_path / "in.csv", "--out", tmp_path / "out.csv", "--recipe", "jiang-nv"
    )
    assert (tmp_path / "out.csv").read_text() == "text,label,augmented_from\n"


def test_rare_relations_get_more(tmp_path):
    rows = [(f"<e1>A{i}</e1> bought the old <e2>B</e2>", "rare" if i == 0 else "common") for i in range(5)]
    tre.augment(rows, tmp_path / "out", "jiang-nv", transformations_per_example=1, balance=True, include_original=True)
    assert Counter(example.label for example in tre.Dataset(tmp_path / "out")) == {"common": 8, "rare": 5}


def test_no_input_is_overwritten_and_no_half_file_is_left(toy_data, tmp_path, monkeypatch):
    before = toy_data.read_bytes()
    with pytest.raises(tre.InputError, match="overwrite an input"):
        tre.augment(toy_data, toy_data, "jiang-nv", overwrite=True)
    monkeypatch.setattr("textattack_re.workflows.augment.variants", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tre.augment(toy_data, tmp_path / "out", "jiang-nv")
    assert list(tmp_path.iterdir()) == [toy_data] and toy_data.read_bytes() == before


def test_a_users_recipe_inserts_deletes_and_replaces_several_words(tmp_path):
    rows = [("<e1>Ann</e1> met the <e2>the Mayor</e2> in town.", "met")]
    tre.augment(rows, tmp_path / "out", RESHAPING, pct_words_to_swap=1, transformations_per_example=1)
    (made,) = tre.Dataset(tmp_path / "out")
    assert made.text == "Reportedly, Ann met the Mayor somewhere inside town." and names(made) == ["Ann", "the Mayor"]


def test_recombining_keeps_the_linking_words_and_takes_names_from_the_same_role(tmp_path):
    originals = {example.fingerprint: example for example in tre.Dataset(toys.TRAIN)}
    counts = tre.augment(toys.TRAIN, tmp_path / "out.tsv", "re-recombine")
    known = {(e.label, role, name) for e in originals.values() for role, name in enumerate(names(e))}
    made = list(tre.Dataset(tmp_path / "out.tsv"))
    assert counts["written"] == len(made) > 12 * len(originals)
    changes = Counter()
    for example in made:
        source = originals[example.row.fields["augmented_from"]]
        (before, between, after), (old_before, old_between, old_after) = parts(example), parts(source)
        assert example.label == source.label and between == old_between
        assert {(example.label, role, name) for role, name in enumerate(names(example))} <= known
        changes.update(names=names(example) != names(source), before=before != old_before, after=after != old_after)
    assert min(changes.values()) > len(made) / 20


def parts(example):
    first, second = sorted(example.entities)
    return example.tokens[: first.start], example.tokens[first.end : second.start], example.tokens[second.end :]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Nobody says in public that ⟦Ann⟧ founded ⟪Zed⟫.", "Nobody says in public that "),
        ("⟦Ann⟧ and ⟪Zed⟫ were merged in May.", " were merged in May."),
        ("⟦Ann⟧ founded ⟪Zed⟫ when Ann was young.", "Ann founded Zed"),
    ],
)
def test_recombining_leaves_what_may_decide_the_label(tmp_path, text, kept):
    others = [(mark(example), example.label) for example in list(tre.Dataset(toys.TRAIN))[:60]]
    tre.augment([(text, "founded"), *others], tmp_path / "out", "re-recombine", include_original=True)
    made = list(tre.Dataset(tmp_path / "out"))
    its_own = [e for e in made if e.row.fields.get("augmented_from") == made[0].fingerprint]
    assert its_own and all(kept in example.text for example in its_own)


@pytest.mark.parametrize("name", ["in.csv", "in.txt"])
def test_counterfactuals_are_written_with_their_new_labels(cli, tmp_path, name):
    rows = [
        ("The <e1>storm</e1> caused the <e2>flood</e2>.", "Cause-Effect(e1,e2)"),
        ("The <e1>smoke</e1> was caused by the <e2>fire</e2>.", "Cause-Effect(e2,e1)"),
        ("The <e1>cat</e1> slept near the <e2>door</e2>.", "Other"),
    ]
    as_csv = "text,label\n" + "".join(f'{text},"{label}"\n' for text, label in rows)
    as_semeval = "".join(f'{n}\t"{text}"\n{label}\nComment:\n\n' for n, (text, label) in enumerate(rows, 1))
    (tmp_path / name).write_text(as_csv if name == "in.csv" else as_semeval)
    flags = ["--counterfactual", "--transformations-per-example", 20]
    cli("augment", "--data", tmp_path / name, "--out", tmp_path / "out", *flags)
    data = tre.Dataset(tmp_path / name)
    mixture = Mixture([], data, None, (), DEFAULT_SEED)
    trained_on = [(mark(case), case.label) for example in data for case in mixture.cases(example, 20)]
    assert [(mark(case), case.label) for case in tre.Dataset(tmp_path / "out")] == trained_on
    assert ("The ⟪storm⟫ caused the ⟦flood⟧.", "Cause-Effect(e2,e1)") in trained_on


def corpus(path):
    def document(words, *relations):
        entities = [{"type": "Peop", "start": i, "end": i + 1} for i, word in enumerate(words) if word.istitle()]
        relations = [{"type": "Kill", "head": head, "tail": tail} for head, tail in relations]
        return {"tokens": words, "entities": entities, "relations": relations}

    texts = ["Ann shot Bo while the doctor Cy slept .", "Di was stabbed by Ed in the garden ."]
    path.write_text(json.dumps([document(texts[0].split(), (0, 1)), document(texts[1].split(), (1, 0))]))
    return path


@pytest.mark.parametrize(
    "options", [{"recipe": "jiang-nv"}, {"recipe": "re-recombine"}, {"counterfactual": ["asides"]}]
)
def test_a_corpus_is_written_back_and_no_related_pair_becomes_unrelated(tmp_path, options):
    counts = tre.augment(corpus(tmp_path / "in.json"), tmp_path / "out.json", **options)
    made = tre.Dataset(tmp_path / "out.json")
    assert made.format == "spert" and counts["written"]
    for example in made:
        between = " ".join(parts(example)[1])
        is_active = example.head < example.tail
        if "doctor" not in between and ("shot" in between or "stabbed" in between):
            assert (example.label == "Kill") == (is_active == ("shot" in between))
    assert any(example.label == "Kill" for example in made)


def test_a_recipes_flags_are_refused_with_counterfactuals(tmp_path):
    with pytest.raises(tre.InputError, match="`recipe`, `pct_words_to_swap` cannot be used with `counterfactual`"):
        tre.augment(toys.TEST, tmp_path / "out", "jiang-nv", counterfactual=True, pct_words_to_swap=0.2)
