import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tests.strategies import examples
from tests.toys import TEST, TRAIN, plan, sentence
from textattack_re import Dataset, Edit, Entity, Example, InputError, substitutes
from textattack_re.edits.names import EntityNames
from textattack_re.edits.similarity import Similarity
from textattack_re.edits.synonyms import candidates
from textattack_re.edits.typos import typos
from textattack_re.formats.markers import mark
from textattack_re.language import tagging


def variants(text, recipe="jiang-nvjr", **settings):
    example = sentence(text)
    return [mark(example.apply([edit])) for site in plan(recipe, **settings).sites(example) for edit in site]


def offered(text, word, recipe):
    return substitutes(text, text.index(word), text.index(word) + len(word), recipe)


@pytest.mark.parametrize(
    ("word", "tag", "right", "wrong"),
    [
        ("coaches", "NNS", "buses", "buss"),
        ("tests", "NNS", "quizzes", "quizs"),
        ("placed", "VBD", "laid", "layed"),
        ("placed", "VBN", "thrown", "threw"),
        ("establishing", "VBG", "founding", "finding"),
        ("fields", "NNS", "campuses", "campuss"),
        ("bigger", "JJR", "larger", "large"),
    ],
)
def test_candidates_are_inflected(word, tag, right, wrong):
    forms = [option.form for option in candidates(word, tag)]
    assert right in forms and wrong not in forms
    assert len(set(forms)) == len(forms) and word not in forms


def test_articles_and_case_follow_the_new_word():
    assert "⟦A⟧ saw a specialist in ⟪B⟫" in variants("⟦A⟧ saw an expert in ⟪B⟫")
    assert "⟦Ann⟧ took an hour in ⟪B⟫" in variants("⟦Ann⟧ took a minute in ⟪B⟫")
    assert "A specialist saw ⟦A⟧ in ⟪B⟫" in variants("An expert saw ⟦A⟧ in ⟪B⟫")
    assert "Specialists saw ⟦A⟧ in ⟪B⟫" in variants("Experts saw ⟦A⟧ in ⟪B⟫")


@pytest.mark.parametrize("case", [str.upper, str.title])
def test_capitals_and_headline_case_get_the_same_candidates(case):
    text = "⟦Acme⟧ sold a car and an engine to the firm in ⟪Leeds⟫ and London"
    found = variants(case(text))
    assert list(map(str.lower, found)) == list(map(str.lower, variants(text)))
    assert case(text.replace("a car", "an automobile")) in found


def test_an_abbreviation_keeps_its_capitals_and_gets_the_article_of_its_sound():
    assert "⟦Ann⟧ drove an SUV to ⟪Rome⟫" in variants("⟦Ann⟧ drove a car to ⟪Rome⟫")
    assert "⟦Ann⟧ drove the SUVs to ⟪Rome⟫" in variants("⟦Ann⟧ drove the cars to ⟪Rome⟫")


def test_similarity_looks_at_edits_late_in_a_long_text():
    original = sentence("⟦Ann⟧ left ⟪Rome⟫ " + "and the firm sold an old engine there . " * 55)
    garbled = original.with_tokens([*original.tokens[:250], *["banana"] * (len(original.tokens) - 250)])
    reworded = original.with_tokens([*original.tokens[:-3], "motor", *original.tokens[-2:]])
    assert Similarity()(original, [garbled, reworded]) == [False, True]


def test_an_article_inside_an_entity_drops_the_candidates_that_would_change_it():
    found = variants("⟦Not an⟧ expert in ⟪B⟫")
    assert "⟦Not an⟧ authority in ⟪B⟫" in found
    assert not any("specialist" in text for text in found)


@pytest.mark.parametrize("recipe", ["jiang-nvjr", "re-fast", "re-typo"])
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("⟦A⟧ does not block ⟪B⟫", "does not"),
        ("⟦IL-6⟧-driven growth doesn't need ⟪p53⟫", "doesn't"),
        ("⟦IL-6⟧-driven growth doesn't need ⟪p53⟫", "⟦IL-6⟧-"),
        ("The ⟦valve⟧ sits in the ⟪pump⟫, and the pump hums", " pump "),
        ("⟦A⟧ won the second prize twice in ⟪B⟫", " second "),
        ("The SUBJ-PERSON sold ⟦A⟧ to ⟪B⟫", "SUBJ-PERSON"),
        ("The ⟦water⟧fall flooded ⟪B⟫", "⟦water⟧fall "),
    ],
)
def test_what_is_never_edited(recipe, text, kept):
    found = variants(text, recipe)
    assert found and all(kept in variant for variant in found)


def test_users_choose_forbidden_and_protected_words():
    text = "⟦A⟧ became a teacher in ⟪B⟫"
    assert all("became" in variant for variant in variants(text))
    found = variants(text, forbidden_words=["teacher"])
    assert found and all("teacher" in variant and "became" not in variant for variant in found)
    assert variants(text, protected_words=["Teacher"]) == []


@pytest.mark.parametrize("recipe", ["jiang-nvjr", "re-fast", "re-typo"])
@pytest.mark.parametrize("text", ["he has known her", "a woman spoke", "the shot missed", "a person spoke"])
def test_no_obscenity_or_slur_is_offered(recipe, text):
    found = offered(text, text.split()[-2], recipe)
    assert found and not {"fucked", "screwed", "whore", "slut", "shit", "negro", "bitch"} & set(found)


@given(examples(), st.sampled_from(["jiang-nvjr", "re-fast", "re-typo"]), st.randoms(use_true_random=False))
def test_no_edit_ever_changes_an_entity_or_anything_outside_itself(example, recipe, rng):
    example = example.apply([Edit(len(example.tokens), len(example.tokens), ("and", "the", "teacher"))])
    edits = [rng.choice(site) for site in plan(recipe).sites(example)]
    assert edits
    edited, touched = example.apply(edits), {i for edit in edits for i in range(edit.start, edit.end)}
    assert list(map(edited.surface, edited.entities)) == list(map(example.surface, example.entities))
    assert all(
        new == old or i in touched for i, (old, new) in enumerate(zip(example.tokens, edited.tokens, strict=True))
    )


@given(st.text("abst", min_size=2, max_size=6))
def test_a_typo_is_one_step_that_keeps_both_ends(word):
    assert typos(word)
    assert all(OSA.distance(word, typo) == 1 and typo[0] + typo[-1] == word[0] + word[-1] for typo in typos(word))


def test_tags_are_those_of_nltks_perceptron():
    from nltk.tag import PerceptronTagger

    reference = PerceptronTagger(load=False)
    reference.model.weights, reference.tagdict, reference.classes = tagging.packaged_weights()
    reference.model.classes = reference.classes
    for example in [*Dataset(TRAIN), sentence("In 1999 , ⟦A⟧ re-sold 3rd -x ⟪B⟫")]:
        assert tagging.tag(example.tokens) == [tag for _, tag in reference.tag(list(example.tokens))]


def test_strict_follows_the_sense_and_offers_far_fewer():
    text = "The company bought the factory last year."
    strict = offered(text, "bought", "re-strict")
    assert "purchased" in strict and "bribed" not in strict
    assert "bribed" in offered(text, "bought", "jiang-nv")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("She set up the firm.", "set"),
        ("The match took place there.", "place"),
        ("He was prime minister then.", "minister"),
    ],
)
def test_strict_keeps_phrasal_verbs_and_fixed_expressions(text, word):
    assert offered(text, word, "jiang-nvjr") and not offered(text, word, "re-strict")


def test_strict_keeps_a_verbs_preposition_right():
    assert not {"comprises", "contains", "includes"} & set(
        offered("The team consists of five players.", "consists", "re-strict")
    )


def test_substitutes_refuses_what_is_not_a_word():
    with pytest.raises(InputError, match="not one word"):
        substitutes("big dog", 0, 7)


def test_entity_swaps_keep_type_and_role_in_any_row_order():
    def row(head, tail, kind):
        return Example(
            (*head.split(), "met", tail),
            Entity(0, head.count(" ") + 1, kind),
            Entity(head.count(" ") + 2, head.count(" ") + 3, "LOC"),
            "r",
        )

    data = [row("Ann", "Rome", "PER"), row("Bo Li", "Oslo", "PER"), row("Acme", "Rome", "ORG")]
    found = [mark(data[0].apply([edit])) for site in EntityNames().fitted(data, 0).sites(data[0]) for edit in site]
    assert found == ["⟦Bo Li⟧ met ⟪Rome⟫", "⟦Ann⟧ met ⟪Oslo⟫"]
    untyped = list(Dataset(TEST))
    assert EntityNames().fitted(untyped, 0).sites(untyped[0]) == EntityNames().fitted(untyped[::-1], 0).sites(
        untyped[0]
    )
    same_relation = {e.tokens[e.head.start : e.head.end] for e in untyped if e.label == untyped[0].label}
    (heads,) = (
        site for site in EntityNames().fitted(untyped, 0).sites(untyped[0]) if site[0].start == untyped[0].head.start
    )
    assert {edit.new for edit in heads} <= same_relation
