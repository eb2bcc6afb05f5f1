import csv
import os
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

import textattack_re as tre
from tests import toys
from tests.strategies import examples
from tests.toys import ROOT, sentence
from textattack_re import ta
from textattack_re.core.recipe import RECIPES, Recipe
from textattack_re.core.settings import Settings
from textattack_re.engine.plan import draft_plan
from textattack_re.formats.markers import mark
from textattack_re.formats.opennre import from_row
from textattack_re.ta.environment import no_nltk_download
from textattack_re.ta.text import example_of, to_attacked_text, to_example, to_input

# isort: split
import textattack
from textattack.constraints.overlap import MaxWordsPerturbed
from textattack.shared import AttackedText

RECIPE_CLASSES = {kind.name: kind for name in ta.__all__ if hasattr(kind := getattr(ta, name), "from_command_line")}
AWKWARD = [
    tre.Example(
        ("St.", "Ives", "is", "n't", "a", "town", "in", "New York", "\n "), tre.Entity(0, 2, "LOC"), tre.Entity(7, 8)
    ),
    tre.Example(("İ", "⟦", "<SPLIT>", "[UNK]", "中文", "Ann", "bought", "Bo"), tre.Entity(5, 6), tre.Entity(7, 8)),
    sentence("⟦IL-6⟧-driven growth doesn't  need an expert in ⟪p53⟫."),
    sentence("⟦1⟧ + ⟪2⟫"),
]


@pytest.fixture(scope="module")
def glove(tmp_path_factory):
    from wordfreq import top_n_list

    from textattack_re.language.vectors import encoder_vectors

    words = [word for word in top_n_list("en", 6000) if word.isalpha()] + list(",.;:()")
    lines = (
        f"{word} " + " ".join(map(str, row.round(3)))
        for word, row in zip(words, encoder_vectors()(words)[:, :24], strict=True)
    )
    (path := tmp_path_factory.mktemp("vectors") / "vectors.txt").write_text("\n".join(lines))
    return str(path)


@pytest.mark.parametrize("recipe", RECIPE_CLASSES)
def test_textattack_and_our_runner_give_the_same_edits_and_queries(recipe, clusters, tmp_path):
    model = tre.load_model(toys.model, clusters=clusters if recipe == "re-cluster-aware" else None)
    data = toys.agreeing(toys.held_out(1 if recipe == "re-typo" else 7) + AWKWARD, model)
    attack = RECIPE_CLASSES[recipe].build(ta.RelationModelWrapper(model), query_budget=60)
    records = tre.attack(model, data, tmp_path / "run", recipe, query_budget=60).records()
    for (text, label), record in zip(ta.RelationDataset(data, model.labels), records, strict=False):
        result = attack.attack(text, label)
        assert to_example(result.perturbed_result.attacked_text) == from_row(record["perturbed"])
        assert (result.num_queries, "Successful" in type(result).__name__) == (
            record["queries"],
            record["status"] == "success",
        )


def test_the_three_command_lines_agree_without_nltk_downloads(cli, toy_data, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTATTACK_RE_MODEL", toys.__file__)
    monkeypatch.setenv("TEXTATTACK_RE_DATA", str(toy_data))
    files = [
        "--model-from-file",
        ROOT / "examples/textattack_model.py",
        "--dataset-from-file",
        ROOT / "examples/textattack_dataset.py",
    ]
    flags = [*files, "--num-examples", "12", "--random-seed", "5", "--csv-coloring-style", "plain", "--log-to-csv"]
    cli("textattack", "attack", "--recipe", "jiang-nv", *flags, tmp_path / "registered.csv")
    cli("attack", "--recipe", "jiang-nv", "--model", toys.__file__, "--data", toy_data, "--out", tmp_path / "run")

    cache = os.environ.get("TEXTATTACK_RE_CACHE") or str(Path.home() / ".cache/textattack-re")
    fresh = os.environ | {"HOME": str(tmp_path), "NLTK_DATA": str(tmp_path / "nltk_data"), "TEXTATTACK_RE_CACHE": cache}
    programs = Path(sys.executable).parent
    subprocess.run([programs / "textattack-re", "setup"], env=fresh, check=True)
    stock = [
        programs / "textattack",
        "attack",
        "--attack-from-file",
        ROOT / "recipes/jiang_nv.py",
        *flags,
        tmp_path / "stock.csv",
    ]
    finished = subprocess.run(stock, env=fresh, capture_output=True, text=True)
    assert finished.returncode == 0 and "Downloading" not in finished.stderr, finished.stderr

    expected = [(mark(from_row(r["perturbed"])), r["queries"]) for r in tre.Run(tmp_path / "run").records()]
    for name in ("registered.csv", "stock.csv"):
        rows = csv.DictReader((tmp_path / name).read_text().splitlines())
        assert [(row["perturbed_text"], int(row["num_queries"])) for row in rows] == expected


def test_every_recipe_has_its_file():
    import runpy

    ours = [name for name, entry in RECIPES.ours().items() if isinstance(entry.build(), Recipe)]
    assert set(toys.RELEASED) <= set(ours)
    for name in ours:
        assert runpy.run_path(str(ROOT / "recipes" / f"{name.replace('-', '_')}.py"))["attack"].__self__.name == name


@given(examples())
def test_any_tokens_survive_as_a_plain_string(example):
    assert to_example("".join(to_input(example)), example) == example


@pytest.mark.parametrize("example", AWKWARD[:3])
def test_awkward_text_comes_back_whole_from_textattacks_own_editing(example):
    text = to_attacked_text(example)
    word = next(word for word in ("town", "bought", "growth") if word in text.words)
    edited = example_of(text.replace_word_at_index(text.words.index(word), "xyz"))
    assert edited == example.with_tokens(token.replace(word, "xyz") for token in example.tokens)


class Sentiment(textattack.models.wrappers.ModelWrapper):
    model = None

    def __call__(self, texts):
        self.seen = list(texts)
        return np.array([[0.1, 0.9] if "good" in "".join(text) else [0.9, 0.1] for text in texts])


@pytest.mark.parametrize("recipe", [ta.JiangNVJ, ta.REFast, ta.REHardLabel])
def test_recipes_work_on_an_ordinary_classifier(recipe):
    result = recipe.build(Sentiment()).attack("It is a good  film, isn't it? ⟦", 1)
    assert re.fullmatch(r"It is an? (?!good)[\w-]+  film, isn't it\? ⟦", result.perturbed_result.attacked_text.text)


def test_any_textattack_wrapper_is_a_model_for_our_runner(tmp_path):
    model = tre.load_model(Sentiment(), labels=["bad", "fine"])
    assert tre.attack(model, [("a good film", "so it is", "fine")], tmp_path / "run").summary["successes"] == 1


def test_each_part_works_in_a_users_own_attack():
    wrapper, (example,) = (
        ta.RelationModelWrapper(toys.model),
        toys.agreeing([sentence("The old firm ⟦big dam⟧ bought the ⟪water pump⟫")]),
    )
    with no_nltk_download():
        wordnet = textattack.transformations.WordSwapWordNet()
    stock_goal = textattack.goal_functions.UntargetedClassification(wrapper)
    repeat = textattack.constraints.pre_transformation.RepeatModification()
    attacks = [
        (stock_goal, [repeat], ta.RelationTransformation(), textattack.search_methods.GreedyWordSwapWIR("delete")),
        (stock_goal, [ta.EntityModification(), ta.WordClassModification("V")], wordnet, ta.RelationSearch("greedy")),
        (
            ta.RelationGoal(wrapper),
            [MaxWordsPerturbed(max_num_words=1), ta.SentenceSimilarity(0.7)],
            ta.RelationTransformation(),
            ta.RelationSearch(),
        ),
    ]
    changed = []
    for parts in attacks:
        result = textattack.Attack(*parts).attack(mark(example), wrapper.labels.index(example.label))
        assert isinstance(result, textattack.attack_results.SuccessfulAttackResult)
        edited = to_example(result.perturbed_result.attacked_text)
        changed.append({old for old, new in zip(example.tokens, edited.tokens, strict=True) if old != new})
    assert changed[0] <= {"old", "firm", "bought"} and changed[1] == {"bought"} and len(changed[2]) == 1


def test_protection_also_stops_transformations_that_reach_beyond_their_word():
    wrapper, text = ta.RelationModelWrapper(toys.model), AttackedText("then ⟦Ann⟧ saw ⟪Rome⟫ and Rome slept")
    parts = (textattack.transformations.WordInnerSwapRandom(), textattack.search_methods.GreedySearch())
    stock = textattack.Attack(ta.RelationGoal(wrapper), [], *parts)

    def intact(attack):
        random.seed(0)
        return {
            "⟦Ann⟧" in t.text and "⟪Rome⟫" in t.text for _ in range(20) for t in attack.get_transformations(text, text)
        }

    assert False in intact(stock) and intact(ta.protect_entities(stock)) == {True}
    assert ta.EntityModification()(text, parts[0]) == {0, 2, 4, 6}


@pytest.mark.parametrize(
    "recipe",
    [
        "pwws",
        "deepwordbug",
        "pruthi",
        "textbugger",
        "textfooler",
        "alzantot",
        "hotflip",
        "a2t",
        "leap",
        "bad-characters",
        "input-reduction",
    ],
)
def test_textattacks_own_recipes_run_protected_and_repeatably(pcnn, glove, tmp_path, recipe):
    takes = draft_plan(recipe, Settings()).accepts_option
    options = {k: v for k, v in {"word_vectors": glove, "sentence_encoder": toys.MINILM}.items() if takes(k)}
    data, states = toys.agreeing(toys.held_out(3), pcnn), (random.getstate(), np.random.get_state()[1].tolist())
    runs = [
        tre.attack(pcnn, part, tmp_path / name, recipe, query_budget=80, **options)
        for name, part in (("a", data), ("b", data[::-1]))
    ]
    first, second = ([(r["edits"], r["queries"]) for r in run.records()] for run in runs)
    assert first == second[::-1] and runs[0].summary["errors"] == 0
    assert states == (random.getstate(), np.random.get_state()[1].tolist())
    assert bool(runs[0].summary["stand_ins"]) == bool(options)
    for record in runs[0].records():
        assert [record["perturbed"][key]["name"] for key in "ht"] == [record["original"][key]["name"] for key in "ht"]
        assert record["queries"] <= 80


def test_the_defence_wraps_any_wrapper_for_texts_pairs_and_relations(clusters):
    inner, word = Sentiment(), clusters.encode_word("founded")
    for text, expected in (
        ("not fuonded", f"not {word}"),
        (("fuonded", "2"), (word, "2")),
        ("⟦fuonded⟧ fuonded ⟪B⟫", f"⟦fuonded⟧ {word} ⟪B⟫"),
    ):
        ta.ClusterDefense(inner, clusters)([text])
        assert inner.seen == [expected]


@pytest.mark.parametrize("recipe", ["jiang-nvjr", "wordnet"])
def test_textattacks_augment_command_keeps_a_csv_whole(cli, tmp_path, recipe):
    row = ['the "big" <e1>dam</e1> stands, 5 m/s from <e2>Ely</e2>', "/place/near"]
    with (tmp_path / "in.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([["text", "label"], row])
    cli(
        "textattack",
        "augment",
        "--recipe",
        recipe,
        "--input-csv",
        tmp_path / "in.csv",
        "--output-csv",
        tmp_path / "out.csv",
        "--input-column",
        "text",
    )
    header, original, *made = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert (header, original) == (["text", "label"], row) and made
    assert all(text.count('"') == 2 and label == "/place/near" for text, label in made)
    if recipe != "wordnet":
        assert all(
            re.search(r"<e1>dam</e1> \S+, 5 m/s from <e2>Ely</e2>$", text) and text != row[0] for text, _ in made
        )


def test_the_augmenter_returns_nothing_when_nothing_can_change():
    assert ta.RelationAugmenter("jiang-nv").augment("<e1>A</e1> of <e2>B</e2>") == []


def test_a_built_in_with_a_goal_of_its_own_is_counted_by_ours(glove, tmp_path):
    """Kuleshov's stops at a score of 0.7, which here is still the right label."""
    labels = list("abcdef")
    example = sentence("⟦Ann⟧ was in the house that is by ⟪Rome⟫ and all of it", "a")
    model = toys.Function(
        labels, lambda e: [0.25, *[0.15] * 5] if e.tokens == example.tokens else [0.1, 0.5, *[0.1] * 4]
    )
    assert tre.attack(model, [example], tmp_path, "kuleshov", word_vectors=glove).summary["successes"] == 1


def test_textattacks_trainer_takes_our_data_set(tiny_bert, tmp_path):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    network = AutoModelForSequenceClassification.from_pretrained(tiny_bert)
    before = network.classifier.weight.detach().clone()
    tokenizer = AutoTokenizer.from_pretrained(tiny_bert, model_max_length=48)
    wrapper = textattack.models.wrappers.HuggingFaceModelWrapper(network, tokenizer)
    data = ta.RelationDataset(toys.held_out(6), toys.model.labels)
    arguments = textattack.TrainingArgs(
        num_epochs=1,
        num_clean_epochs=0,
        num_train_adv_examples=-1,
        query_budget_train=20,
        num_warmup_steps=0,
        output_dir=str(tmp_path),
    )
    textattack.Trainer(wrapper, "classification", ta.JiangNV.build(wrapper), data, data, arguments).train()
    assert not network.classifier.weight.equal(before)


def test_a_parallel_attack_moves_our_model_and_does_not_send_the_data_with_each_example(pcnn, monkeypatch):
    attack = pickle.loads(pickle.dumps(ta.REEntitySwap.build(ta.RelationModelWrapper(pcnn))))
    data = ta.RelationDataset(toys.TRAIN, pcnn.labels)
    queued = pickle.dumps(data[0])
    assert len(queued) < 2000 and attack.attack(*pickle.loads(queued)).num_queries > 1
    moved = []
    monkeypatch.setattr(attack.goal_function.model.model, "to", moved.append)
    monkeypatch.setattr(textattack.shared.utils, "device", "cuda:1")
    attack.cuda_()
    assert moved == ["cuda:1"]
