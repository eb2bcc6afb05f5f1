import json
import random
from collections import Counter

import pytest

import textattack_re as tre
from tests import toys
from tests.formats.test_formats import FILES
from tests.training.reshaping import RESHAPING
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
