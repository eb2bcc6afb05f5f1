import csv
import json
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textattack_re as tre
from tests import toys
from tests.toys import Function, plan, sentence
from textattack_re import Edit, Recipe
from textattack_re.core.recipe import RECIPES
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import from_row

EXAMPLE = sentence("The old ⟦Acme Ltd⟧ bought a ⟪dam⟫ today .", "a")
FREE = (0, 1, 4, 5, 7, 8)  # its tokens outside the entities
RECIPE_FILE = """
import textattack_re as tre

def hedges(example):
    for position in range(1, len(example.tokens)):
        yield tre.Edit(position, position, ("so", "to", "speak"))
        yield tre.Edit(position, position + 1, ())

def short(original, candidates):
    return [len(each.tokens) <= len(original.tokens) + 3 for each in candidates]

recipe = tre.Recipe(hedges, "fast", [short])
"""


@st.composite
def edits(draw):
    """An insertion, a deletion, or a replacement of one or two tokens by one or two."""
    words = [("very",), ("firm",), ("house",), ("sold", "very"), ("very", "firm")]
    if draw(st.booleans()):
        place = draw(st.sampled_from([0, 1, 2, 4, 5, 6, 7, 9]))
        return Edit(place, place, draw(st.sampled_from(words)))
    start = draw(st.sampled_from(FREE))
    return Edit(start, start + draw(st.integers(1, 2 if start + 1 in FREE else 1)), draw(st.sampled_from([(), *words])))


def reachable(listed):
    """By brute force, and without `Example.apply`."""

    def clash(a, b):
        return a[:2] == b[:2] or (a.start < b.end and b.start < a.end)

    for size in range(len(listed) + 1):
        for chosen in combinations(listed, size):
            if not any(clash(*pair) for pair in combinations(chosen, 2)):
                tokens = list(EXAMPLE.tokens)
                for start, end, new, _ in sorted(chosen, reverse=True):
                    tokens[start:end] = new
                yield tuple(tokens)


def fooled_only_by(tokens, encode=str):
    wanted = tuple(word if word in ("Acme", "Ltd", "dam") else encode(word) for word in tokens)
    return Function(["a", "b"], lambda example: [0.1, 0.9] if example.tokens == wanted else [0.9, 0.1])


SOME_EDITS = st.lists(edits(), min_size=1, max_size=6, unique=True)
JOINED = tre.Clusters(["firm", "house", "sold", "bought"], [0, 0, 2, 2], False, {"against": []})


@settings(max_examples=150)
@given(SOME_EDITS, st.booleans(), st.data())
def test_a_certificate_misses_no_combination(listed, defended, data):
    needle = data.draw(st.sampled_from(sorted(set(reachable(listed)))))
    victim = fooled_only_by(needle, JOINED.encode_word if defended else str)
    model = tre.load_model(victim, clusters=JOINED if defended else None)
    assert tre.certify(model, [EXAMPLE], Recipe(lambda _: listed))["certified"] == 0


@given(SOME_EDITS, st.sampled_from(["greedy", "fast", "gradient", "hard-label", "exhaustive", "worst-case"]))
def test_every_search_asks_only_about_what_the_edits_can_reach(tmp_path_factory, listed, search):
    seen = set()

    class Noting(toys.Hashed):
        def __call__(self, examples):
            seen.update(example.tokens for example in examples)
            assert {(e.surface(e.head), e.surface(e.tail)) for e in examples} == {("Acme Ltd", "dam")}
            return [row * 1e-3 + [0.999, 0, 0, 0, 0, 0] for row in super().__call__(examples)]

    data = [sentence(mark(EXAMPLE), "founded")]
    run = tre.attack(Noting(), data, tmp_path_factory.mktemp("run"), Recipe(lambda _: listed, search))
    assert run.summary["failures"] == 1 and seen <= set(reachable(listed))
    assert seen == set(reachable(listed)) or search not in ("exhaustive", "worst-case")


@given(SOME_EDITS)
def test_augmentation_writes_only_what_the_edits_can_reach(tmp_path_factory, listed):
    out = tmp_path_factory.mktemp("augmented") / "out.jsonl"
    counts = tre.augment([EXAMPLE], out, Recipe(lambda _: listed), pct_words_to_swap=0.5, transformations_per_example=4)
    made = list(tre.Dataset(out)) if counts["written"] else []
    assert bool(made) == (len(set(reachable(listed))) > 1)
    assert {example.tokens for example in made} <= set(reachable(listed))
    assert all((e.surface(e.head), e.surface(e.tail)) == ("Acme Ltd", "dam") for e in made)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        ("⟦Ann⟧ left ⟪Rome⟫.", [Edit(3, 3, ("at", "once"))], "⟦Ann⟧ left ⟪Rome⟫ at once."),
        ("⟦Ann⟧ left ⟪Rome⟫.", [Edit(4, 4, ("Sadly", "."))], "⟦Ann⟧ left ⟪Rome⟫. Sadly."),
        ("⟦Ann⟧ left ⟪Rome⟫.", [Edit(1, 1, (",", "52", ","))], "⟦Ann⟧, 52, left ⟪Rome⟫."),
        ('"⟦Ann⟧ left ⟪Rome⟫"', [Edit(1, 1, ("Then",))], '"Then ⟦Ann⟧ left ⟪Rome⟫"'),
        ("⟦Ann⟧ left ⟪Rome⟫ today.", [Edit(3, 4, ())], "⟦Ann⟧ left ⟪Rome⟫."),
        ("⟦Ann⟧, who left ⟪Rome⟫", [Edit(1, 3, ())], "⟦Ann⟧ left ⟪Rome⟫"),
        ("So ⟦Ann⟧ left (old ⟪Rome⟫)", [Edit(0, 1, ()), Edit(4, 5, ())], "⟦Ann⟧ left (⟪Rome⟫)"),
        ("⟦Ann⟧ left ⟪Rome⟫", [Edit(2, 2, ("old",)), Edit(1, 2, ("quit",))], "⟦Ann⟧ quit old ⟪Rome⟫"),
    ],
)
def test_insertions_and_deletions_get_the_usual_spacing(text, changes, expected):
    assert mark(sentence(text).apply(changes)) == expected


@pytest.mark.parametrize(
    ("edit", "expected"),
    [(Edit(2, 2, ("x",)), ("a b", "x c d")), (Edit(2, 3, ()), ("a b", "d")), (Edit(1, 2, ()), ("a", "c d"))],
)
def test_an_edit_at_the_break_of_a_pair_keeps_the_two_texts_apart(edit, expected):
    (pair,) = tre.Dataset([("a b", "c d", "same")])
    assert pair.apply([edit]).texts == expected


def test_edits_that_would_damage_an_entity_are_left_out(caplog):
    listed = [Edit(3, 3, ("x",)), Edit(1, 3, ("x",)), Edit(6, 7, ()), Edit(2, 2, ("x",)), Edit(0, 1, ("A",))]
    assert plan(Recipe(lambda _: listed), protected_words=["the"]).sites(EXAMPLE) == [[Edit(2, 2, ("x",))]]
    assert caplog.text.count("would change entities") == 1


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (Recipe(lambda _: [Edit(0, 1, "word")]), "tuple of tokens"),
        (Recipe(lambda _: [Edit(0, 99, ())]), "out of range"),
        (Recipe(lambda _: 1 / 0), "ZeroDivisionError"),
        (Recipe(lambda _: [Edit(0, 1, ())], constraints=[lambda _, candidates: []]), "0 answers for 1"),
        (Recipe(lambda _: [Edit(0, 1, ())], search="beem"), "unknown search"),
        (Recipe(lambda _: [Edit(0, 1, ())], search=lambda problem: []), "must yield"),
        (Recipe(lambda _: [Edit(0, 1, ())], search=lambda problem: (yield problem.sites[0])), "tuple of edits"),
        (Recipe(lambda _: [Edit(0, 1, ())], search=lambda _: (yield [(Edit(2, 3, ("x",)),)])), "problem.sites"),
    ],
)
def test_a_faulty_recipe_gets_a_message(tmp_path, recipe, message):
    with pytest.raises(tre.InputError, match=message):
        tre.attack(fooled_only_by(()), [EXAMPLE], tmp_path, recipe)
    mended = Recipe(lambda _: [Edit(1, 2, ())])
    assert tre.attack(fooled_only_by(()), [EXAMPLE], tmp_path, mended).summary["failures"] == 1


def test_a_function_that_fails_to_build_its_recipe_gets_a_message(tmp_path):
    (tmp_path / "mine.py").write_text("def recipe(): return 1 / 0")
    with pytest.raises(tre.InputError, match=r"is not a Recipe.*ZeroDivisionError"):
        plan(f"{tmp_path}/mine.py")


def test_a_users_search_may_give_edits_in_any_order(tmp_path):
    listed = [Edit(1, 2, ("new",)), Edit(0, 1, ("A",))]
    recipe = Recipe(lambda _: listed, search=lambda _: (yield [listed]))
    assert tre.attack(fooled_only_by(EXAMPLE.apply(listed).tokens), [EXAMPLE], tmp_path, recipe).summary["successes"]


def test_in_a_union_each_recipe_keeps_its_own_constraints():
    def never(original, candidates):
        return [False] * len(candidates)

    shared, own, free = Edit(0, 1, ("A",)), Edit(1, 2, ("new",)), Edit(4, 5, ("sold",))
    allowed = plan([Recipe(lambda _: [shared, own], constraints=[never]), Recipe(lambda _: [shared, free])])
    batch = [(own,), (free,), (shared, free), (own, free)]
    assert allowed.constraint_check(EXAMPLE)(batch) == [False, True, True, False]


def test_a_certificate_covers_what_the_constraints_allow_and_no_more():
    listed = [Edit(0, 1, ("A",)), Edit(1, 2, ("new",))]
    model = fooled_only_by(EXAMPLE.apply(listed).tokens)
    for constraint, certified in (
        (lambda _, candidates: ["old" in each.tokens for each in candidates], 1),
        (lambda _, candidates: [{"A", "new"} <= set(each.tokens) for each in candidates], 0),
    ):
        assert (
            tre.certify(model, [EXAMPLE], Recipe(lambda _: listed, constraints=[constraint]))["certified"] == certified
        )


def test_a_recipe_has_a_goal_that_flags_override(tmp_path):
    model = Function(["a", "b", "c"], lambda e: {"x": "b", "y": "c"}.get(e.tokens[0], "a"))
    recipe = Recipe(lambda _: [Edit(0, 1, ("x",)), Edit(0, 1, ("y",))], goal=tre.Goal(target_label="c"))
    for name, options, expected in (("own", {}, "c"), ("flag", {"target_label": "b"}, "b")):
        (record,) = tre.attack(model, [EXAMPLE], tmp_path / name, recipe, **options).records()
        assert (record["status"], record["prediction_after"]) == ("success", expected)


@pytest.mark.parametrize("is_registered", [False, True])
def test_a_run_is_not_reused_for_another_recipe_of_the_same_name(tmp_path, monkeypatch, is_registered):
    monkeypatch.setattr(RECIPES, "_parts", RECIPES.all())

    def attack(edit):
        recipe = Recipe(lambda _: [edit])
        tre.register_recipe("mine")(lambda: recipe)
        tre.attack(fooled_only_by(()), [EXAMPLE], tmp_path, "mine" if is_registered else recipe)

    attack(Edit(0, 1, ()))
    with pytest.raises(tre.InputError, match="recipe_hash"):
        attack(Edit(1, 2, ()))


def test_a_recipe_in_a_file_gives_the_same_result_here_and_in_textattack(cli, toy_data, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(RECIPE_FILE)
    recipe, common = f"{tmp_path}/mine.py:recipe", ["--model", toys.__file__, "--data", toy_data]
    cli("attack", *common, "--recipe", recipe, "--out", tmp_path / "run")
    records = list(tre.Run(tmp_path / "run").records())
    assert {np.sign(len(r["perturbed"]["token"]) - len(r["original"]["token"])) for r in records} >= {-1, 1}
    assert all(len(r["perturbed"]["token"]) <= len(r["original"]["token"]) + 3 for r in records)
    assert json.loads(cli("certify", *common, "--recipe", recipe, "--max-edits", 1, "--json"))["broken"]

    monkeypatch.setenv("TEXTATTACK_RE_MODEL", toys.__file__)
    monkeypatch.setenv("TEXTATTACK_RE_DATA", str(toy_data))
    flags = ["--model-from-file", toys.ROOT / "examples/textattack_model.py", "--num-examples", 12]
    flags += ["--dataset-from-file", toys.ROOT / "examples/textattack_dataset.py", "--csv-coloring-style", "plain"]
    cli("textattack", "attack", "--recipe", recipe, *flags, "--log-to-csv", tmp_path / "log.csv")
    rows = csv.DictReader((tmp_path / "log.csv").read_text().splitlines())
    expected = [(mark(from_row(record["perturbed"])), record["queries"]) for record in records]
    assert [(row["perturbed_text"], int(row["num_queries"])) for row in rows] == expected


def test_another_package_plugs_in_by_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "plugged.py").write_text(
        RECIPE_FILE + '\n@tre.register_recipe("hedged")\ndef hedged():\n    """adds hedges"""\n    return recipe\n'
    )
    (metadata := tmp_path / "plugged-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: plugged\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[textattack_re.recipes]\nmine = plugged\nbroken = missing_module\n")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{toys.ROOT}")
    listed = subprocess.run([sys.executable, "-m", "textattack_re", "list", "recipes"], capture_output=True, text=True)
    assert "hedged            adds hedges" in listed.stdout and "missing_module failed to load" in listed.stderr
