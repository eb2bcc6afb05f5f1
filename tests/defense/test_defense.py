import json
import math
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textattack_re as tre
from tests import toys
from tests.strategies import examples
from tests.toys import plan, sentence
from textattack_re.core.example import overlap
from textattack_re.defense.agglomerative import agglomerate
from textattack_re.defense.build import describe
from textattack_re.defense.components import textfooler_stop_words
from textattack_re.defense.graph import Graph
from textattack_re.edits.typos import all_typos
from textattack_re.formats.markers import mark


def objective(graph, assignment, gamma):
    """RobEn's, with dense vectors."""
    frequency, assignment, fidelity = graph.frequency, np.array(assignment), 0.0
    for word, one_hot in enumerate(np.eye(len(frequency))):
        centroid = frequency * (assignment == assignment[word])
        fidelity += frequency[word] * np.linalg.norm(one_hot - centroid / centroid.sum())
    return gamma * fidelity + (1 - gamma) * sum(weight * len(set(assignment[words])) for weight, words in graph.reach)


@given(st.lists(st.sets(st.integers(0, 6), max_size=3), min_size=7, max_size=7), st.sampled_from([0.1, 0.3, 0.6, 0.9]))
def test_no_further_merge_would_lower_robens_objective(links, gamma):
    frequency = 1 / np.arange(1, 8)
    graph = Graph(list("ABCDEFG"), frequency, [(frequency[i], [i, *(others - {i})]) for i, others in enumerate(links)])
    found = agglomerate(graph, gamma)
    reached = objective(graph, found, gamma)
    assert reached <= objective(graph, range(7), gamma) + 1e-9
    for word, other in ((word, other) for word, others in enumerate(links) for other in others):
        assert objective(graph, [found[word] if c == found[other] else c for c in found], gamma) >= reached - 1e-7


@given(
    st.lists(st.text("abc", min_size=2, max_size=4), min_size=1, unique=True), st.text("abc", min_size=2, max_size=5)
)
def test_a_string_takes_the_cluster_of_the_commonest_word_it_could_be_a_typo_of(words, string):
    expected = string if string in words else next((word for word in words if string in all_typos(word)), "[MASK]")
    assert tre.Clusters(words, range(len(words)), True, {}).encode_word(string) == expected


def test_the_encoder_keeps_entities_negation_and_numbers(clusters):
    encoded = clusters.encode(sentence("⟦Fuonded firm⟧ did not pay two xqzv 1,000 ⟪bought⟫ fuonded"))
    assert mark(encoded).startswith("⟦Fuonded firm⟧ ") and {"not", "two", "1,000", "[MASK]", "bought"} <= set(
        encoded.tokens
    )
    assert encoded.tokens[-1] == clusters.encode_word("founded")


@given(*[st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True).map(sorted)] * 2)
def test_the_encoder_keeps_exactly_the_entities_wherever_they_lie(head, tail):
    example = tre.Example(("word",) * 6, tre.Entity(*head), tre.Entity(*tail))
    kept = {*range(*head), *range(*tail)}
    encoded = tre.Clusters([], [], True, {}).encode(example)
    assert encoded == replace(example, tokens=tuple("word" if i in kept else "[MASK]" for i in range(6)))


def test_the_papers_variants(cli, tmp_path):
    def build(*flags):
        cli(
            "clusters",
            "--data",
            toys.TRAIN,
            "--out",
            tmp_path / "c.json",
            "--method",
            "components",
            "--vocabulary-size",
            1500,
            *flags,
        )
        return tre.Clusters.load(tmp_path / "c.json")

    everything, few, no_stop_words, typos = (
        build(),
        build("--synonyms-per-sense", 1),
        build("--exclude-stop-words"),
        build("--links", "typos"),
    )
    assert everything.encode_word("buy") == everything.encode_word("purchase")
    assert max(few.sizes().values()) < max(everything.sizes().values())
    assert "whereupon" in textfooler_stop_words() and no_stop_words.encode_word(
        "whole"
    ) == "whole" != everything.encode_word("whole")
    assert typos.encode_word("form") == typos.encode_word("from") != typos.encode_word("buy")
    assert json.loads((tmp_path / "c.json").read_text())["format_version"] == 1


def test_components_against_an_attack_certify_by_construction_and_warn_of_collapse():
    found = tre.build_clusters(toys.TEST, method="components", against="jiang-nv", vocabulary_size=2000)
    model = tre.load_model(toys.model, clusters=found)
    assert tre.certify(model, toys.agreeing(toys.held_out(36), model), "jiang-nv")["certified_accuracy"] == 1
    assert "collapsed" in describe(found, tre.Dataset(toys.TEST))["warnings"][0]


def test_the_default_clusters_stay_small_and_similarity_prunes_links():
    assert (
        describe(tre.build_clusters(toys.TRAIN, vocabulary_size=500), tre.Dataset(toys.TRAIN))["largest_token_share"]
        < 0.1
    )
    loose, tight = (
        tre.build_clusters(toys.TEST, links="synonyms", min_similarity=s, vocabulary_size=0) for s in (None, 0.5)
    )
    assert tight.sizes().total() < loose.sizes().total()


def test_clusters_against_textattacks_own_recipes():
    found = tre.build_clusters(toys.TEST, method="components", against=["pwws", "pruthi"], vocabulary_size=0)
    assert found.encode_word("firm") == found.encode_word("house") == found.encode_word("frim")


class Wary(toys.Hashed):
    def __call__(self, examples):
        return [row * [12, 1, 1, 1, 1, 1] / (1 + 11 * row[0]) for row in super().__call__(examples)]


@settings(max_examples=40)
@given(
    examples(["an", "expert", "hums", "not", "of"], max_size=4),
    st.sampled_from(["jiang-nv", "jiang-nv+re-typo"]),
    st.booleans(),
)
def test_a_certificate_agrees_with_brute_force(clusters, example, recipes, defended):
    model = tre.load_model(Wary(), clusters=clusters if defended else None)
    (example,) = toys.agreeing([example], model)
    protected = ["firm", "expert", "hums", "of"][: 4 * ("typo" in recipes)][::3]
    sites = plan(recipes, protected_words=protected).sites(example)
    most = 1 if math.prod(len(site) + 1 for site in sites) > 12_000 else len(sites) or 1
    chosen = (edits for size in range(most + 1) for some in combinations(sites, size) for edits in product(*some))
    texts = [example.apply(edits) for edits in chosen if not overlap(edits)]
    robust = bool((model(texts).argmax(axis=1) == model.labels.index(example.label)).all())
    result = tre.certify(
        model, [example], recipes.split("+"), max_combinations=12_000, max_edits=most, protected_words=protected
    )
    assert (result["certified"], result["broken"]) == (robust, not robust)


def test_no_certified_example_falls_and_cluster_aware_is_never_weaker(pcnn, clusters, tmp_path):
    model = tre.load_model(pcnn, clusters=clusters)

    def fallen(recipe, **options):
        run = tre.attack(model, toys.TEST, tmp_path / recipe, recipe, **options)
        return {record["index"] for record in run.records() if record["status"] == "success"}

    result = tre.certify(model, toys.TEST, "jiang-nv", out=tmp_path / "proof", max_combinations=2000)
    certified = {record["index"] for record in tre.Run(tmp_path / "proof").records() if record.get("proof")}
    greedy, aware = fallen("jiang-nv"), fallen("re-cluster-aware", max_combinations=2000)
    assert greedy and greedy <= aware and not certified & aware
    assert result["certified_accuracy"] == len(certified) / 36 <= result["accuracy"]


def test_a_built_in_attack_pays_once_for_each_encoding(clusters, tmp_path):
    seen = Counter()

    def noting(example):
        seen[example] += 1
        return toys.model([example])[0]

    model = tre.load_model(toys.Function(toys.model.labels, noting), clusters=clusters)
    (example,) = toys.agreeing([sentence("⟦Ann⟧ quickly bought the old firm near ⟪Rome⟫")], model)
    model.check([example])
    seen.clear()
    (record,) = tre.attack(model, [example], tmp_path, "pwws").records()
    # Apart from the attack, the runner scores the original and the result.
    assert len(seen) < record["queries"] and seen.total() <= len(seen) + 2


def test_over_the_cap_is_not_certified(tmp_path):
    result = tre.certify(
        toys.Function(["a", "b"], lambda _: "a"),
        [sentence("⟦Ann⟧ bought the ⟪dam⟫", "a")],
        "jiang-nv",
        max_combinations=2,
        out=tmp_path,
    )
    assert "were not attacked" in tre.Run(tmp_path).summary["warnings"][0]
    assert (result["accuracy"], result["certified_accuracy"], result["over_cap"]) == (1, 0, 1)


@pytest.mark.parametrize("allows", [True, False])
def test_behind_clusters_a_counter_example_stands_and_is_marked_if_a_constraint_refuses_it(allows):
    victim = toys.Function(["a", "b"], lambda example: "ab"["purchased" in example.tokens])
    model = tre.load_model(victim, clusters=tre.Clusters([], [], False, {}))
    recipe = tre.Recipe(
        lambda _: [tre.Edit(1, 2, ("purchased",))], constraints=[lambda _, texts: [allows] * len(texts)]
    )
    (found,) = tre.certify(model, [sentence("⟦Acme⟧ bought ⟪Bolt⟫", "a")], recipe)["counter_examples"]
    assert (found["perturbed"], found["refused_by_sentence_check"]) == ("⟦Acme⟧ purchased ⟪Bolt⟫", not allows)


def test_a_defended_model_cannot_be_served_without_its_clusters(clusters, tmp_path):
    model = tre.train(toys.TEST, tmp_path / "model", "pcnn", clusters=clusters, num_epochs=1)
    assert model([sentence("⟦A⟧ founded ⟪B⟫")]) == pytest.approx(model([sentence("⟦A⟧ fuonded ⟪B⟫")]))
    with pytest.raises(tre.InputError, match="clusters of its own"):
        tre.load_model(tmp_path / "model", clusters=clusters)
    (tmp_path / "model/clusters.json.gz").unlink()
    with pytest.raises(tre.InputError, match="clusters file"):
        tre.load_model(tmp_path / "model")


def test_a_model_that_nearly_always_gives_one_label_is_flagged():
    assert (
        "majority class" in tre.evaluate(toys.Function(toys.model.labels, lambda _: "bought"), toys.TEST)["warnings"][0]
    )
