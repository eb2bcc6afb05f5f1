"""The edits behind the audit's checks, on sentences whose right result is known."""

import random
from dataclasses import replace

import pytest

import textattack_re as tre
from tests import toys
from tests.toys import sentence
from textattack_re.edits import asides, formatting
from textattack_re.edits.denials import denied, denied_as_a_whole
from textattack_re.edits.fitting_names import renamed
from textattack_re.edits.frames import in_frame
from textattack_re.edits.roles import exchanged
from textattack_re.edits.slips import Slips
from textattack_re.formats.markers import mark
from textattack_re.language.name_lists import name_class
from textattack_re.language.relations import is_mutual_by_name, symmetric_labels
from textattack_re.language.sentence import read


def typed(text, head=None, tail=None):
    example = sentence(text)
    return replace(example, head=example.head._replace(type=head), tail=example.tail._replace(type=tail))


@pytest.mark.parametrize(
    ("text", "wording", "expected"),
    [
        ("⟦Acme⟧ bought ⟪Bolt⟫.", "not", "⟦Acme⟧ did not buy ⟪Bolt⟫."),
        ("⟦Ann⟧ founded ⟪Zed⟫", "n't", "⟦Ann⟧ didn't found ⟪Zed⟫"),
        ("⟦Ann⟧ founded ⟪Zed⟫.", "never", "⟦Ann⟧ never founded ⟪Zed⟫."),
        ("The ⟦smoke⟧ causes a ⟪cough⟫.", "surely not", "The ⟦smoke⟧ surely does not cause a ⟪cough⟫."),
        ("The ⟦boat⟧ has a ⟪sail⟫.", "not", "The ⟦boat⟧ does not have a ⟪sail⟫."),
        ("⟪Bo⟫ was fatally shot by ⟦Al⟧.", "not", "⟪Bo⟫ was not shot by ⟦Al⟧."),
        ("⟦Ann⟧ (1901-80) was born in ⟪Ely⟫.", "not", "⟦Ann⟧ (1901-80) was not born in ⟪Ely⟫."),
        ("We met ⟦Ann⟧, who works for ⟪Zed⟫.", "not", "We met ⟦Ann⟧, who does not work for ⟪Zed⟫."),
        ("It was a ⟦fire⟧ caused by a ⟪spark⟫.", "not", "It was a ⟦fire⟧ not caused by a ⟪spark⟫."),
        ("She poured the ⟦tea⟧ into a ⟪cup⟫.", "not", "She did not pour the ⟦tea⟧ into a ⟪cup⟫."),
        ("We saw ⟦Ely⟧, a town in ⟪Kent⟫.", "not", "We saw ⟦Ely⟧, which is not a town in ⟪Kent⟫."),
        ("We met ⟦Ann Lee⟧, wife of ⟪Bo⟫.", "not", "We met ⟦Ann Lee⟧, who is not the wife of ⟪Bo⟫."),
        ("We met ⟦Ann Lee⟧ of ⟪Zed⟫.", "not", "We met ⟦Ann Lee⟧, who is not from ⟪Zed⟫."),
        ("⟦Ely⟧ is in ⟪Kent⟫.", "wrongly said to be", "⟦Ely⟧ is wrongly said to be in ⟪Kent⟫."),
        ("⟦ACME⟧ WAS BOUGHT BY ⟪BOLT⟫.", "not", "⟦ACME⟧ WAS NOT BOUGHT BY ⟪BOLT⟫."),
        ("It rained. ⟦Acme⟧ bought ⟪Bolt⟫. Nobody came.", "not", "It rained. ⟦Acme⟧ did not buy ⟪Bolt⟫. Nobody came."),
    ],
)
def test_a_denial_is_grammatical(text, wording, expected):
    assert mark(denied(sentence(text), wording)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "⟦Acme⟧ did not buy ⟪Bolt⟫.",
        "The purchase of ⟪Bolt⟫ doubled the size of ⟦Acme⟧.",
        "⟦Ann⟧ moved to ⟪Ely⟫ and died there.",
        "⟦Ann⟧ visited her birthplace ⟪Ely⟫.",
        "⟦Hoover⟧ is the tallest dam on the ⟪Colorado⟫.",
        "⟦Acme⟧ bought ⟪Bolt⟫. Acme still owns Bolt.",
        "⟦Acme⟧ grew. It bought ⟪Bolt⟫.",
        "Some ⟦germs⟧ cause ⟪fever⟫.",
        "⟦Ann⟧ was a ⟪Navy⟫ officer, rising to captain.",
        "⟦Acme⟧ may buy ⟪Bolt⟫.",
        "The ⟦door⟧ of the ⟪car⟫ was red.",
        "⟦IL-6⟧-driven growth needs ⟪p53⟫.",
    ],
)
def test_a_sentence_is_skipped_where_not_would_leave_the_relation_standing(text):
    assert denied(sentence(text), "not") is None


def test_a_wording_is_used_only_where_it_suits():
    assert denied(sentence("⟦Ely⟧ is in ⟪Kent⟫."), "never") is None
    assert denied(sentence("⟦Ann⟧ founded ⟪Zed⟫."), "wrongly said to be") is None
    whole = denied_as_a_whole(sentence("The ⟦spark⟧ caused a ⟪fire⟫."), "It is false that")
    assert mark(whole) == "It is false that the ⟦spark⟧ caused a ⟪fire⟫."
    assert denied_as_a_whole(sentence("The ⟦spark⟧ caused a ⟪fire⟫, and we ran."), "It is false that") is None


@pytest.mark.parametrize(
    ("place", "text", "expected"),
    [
        (asides.opening, "The ⟦lid⟧ fits the ⟪pan⟫.", "X, the ⟦lid⟧ fits the ⟪pan⟫."),
        (asides.opening, "⟦Ann⟧ left ⟪Ely⟫.", "X, ⟦Ann⟧ left ⟪Ely⟫."),
        (asides.opening, "⟦Smoke⟧ causes a ⟪cough⟫.", None),
        (asides.between, "⟦Ann⟧ was born in ⟪Ely⟫.", "⟦Ann⟧, X, was born in ⟪Ely⟫."),
        (asides.between, "I saw the ⟦fire⟧ caused by a ⟪spark⟫.", None),
        (asides.in_brackets, "I ate the ⟦jam⟧ in the ⟪jar⟫.", "I ate the ⟦jam⟧ (X) in the ⟪jar⟫."),
        (asides.in_brackets, "I ate the ⟦plum⟧ ⟪jam⟫.", None),
        (asides.age, "⟦Ann Lee⟧ left ⟪Ely⟫.", "⟦Ann Lee⟧, X, left ⟪Ely⟫."),
        (asides.age, "⟦Ann Lee⟧ was born in ⟪Ely⟫ in 1901.", None),
        (asides.closing, "⟦Ann⟧ was in ⟪St. Ives⟫. It rained.", "⟦Ann⟧ was in ⟪St. Ives⟫, X. It rained."),
        (asides.closing, "⟦Ann⟧ works for ⟪Zed Inc.⟫", None),
        (asides.sentence_before, "⟦Ann⟧ left ⟪Ely⟫.", "X ⟦Ann⟧ left ⟪Ely⟫."),
        (asides.sentence_after, "⟦Ann⟧ left ⟪Ely⟫.", "⟦Ann⟧ left ⟪Ely⟫. X"),
    ],
)
def test_an_aside_has_its_commas_and_capitals(place, text, expected):
    example = sentence(text)
    edit = place(read(example), "X")
    assert (edit and mark(example.apply([edit]))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A ⟪jug⟫ of ⟦water⟧ fell.", "The ⟪jug⟫, then ⟦water⟧."),
        ("⟦Ann  Lee⟧ joined the ⟪Royal Navy⟫.", "⟦Ann  Lee⟧, then the ⟪Royal Navy⟫."),
        ("⟦Ann⟧ is the ⟪Ohio⟫ senator.", "⟦Ann⟧, then ⟪Ohio⟫."),
        ("⟦Ann⟧ works for ⟪Zed Inc.⟫", "⟦Ann⟧, then ⟪Zed Inc.⟫"),
    ],
)
def test_a_frame_gives_each_entity_its_article(text, expected):
    assert mark(in_frame(sentence(text), "{0}, then {1}.")) == expected


def names_for(example):
    changed = [renamed(example, random.Random(seed)) for seed in range(20)]
    return [(each, *map(each.surface, each.entities)) for each in changed]


def test_a_name_keeps_its_kind_and_gender_and_is_followed_through_the_text():
    for changed, head, tail in names_for(typed("⟦Mary Lee⟧ left ⟪Paris⟫, and Lee sold her house.", "PER", "LOC")):
        first_name, surname = head.split()
        assert (name_class(first_name), name_class(tail)) == ("women", "cities")
        assert changed.text == f"{head} left {tail}, and {surname} sold her house." and surname != "Lee"


def test_the_word_that_says_what_a_name_stands_for_stays():
    for _, head, tail in names_for(sentence("The ⟦Pedernales River⟧ flows past the ⟪Supreme Court⟫.")):
        assert head.endswith(" River") and head != "Pedernales River" and tail == "Supreme Court"


def test_a_common_noun_keeps_its_number_and_gets_its_article():
    texts = {changed.text for changed, *_ in names_for(sentence("A ⟦poet⟧ filled two ⟪boxes⟫."))}
    assert texts == {f"{a} filled two {b}." for a in ("An author", "A writer") for b in ("crates", "cartons")}


def test_masks_compounds_and_aliases_keep_their_names():
    alias = replace(sentence("⟦Ann Tarnwick⟧ left ⟪France⟫. Annie wept."), mentions=(tre.Entity(5, 6),))
    masked = tre.Example(("SUBJ-PERSON", "left", "OBJ-CITY"), tre.Entity(0, 1), tre.Entity(2, 3))
    for example in (alias, masked, sentence("The juice ⟦box⟧ had a ⟪straw⟫.")):
        assert renamed(example, random.Random(0)) is None


@pytest.mark.parametrize(
    ("change", "text", "expected"),
    [
        (formatting.final_stop, "⟦Ann⟧ left ⟪Ely⟫", "⟦Ann⟧ left ⟪Ely⟫."),
        (formatting.final_stop, "⟦Ann⟧ left ⟪Zed Inc.⟫", None),
        (formatting.quotes, "⟦Ann⟧'s \"⟪Kit's Tale⟫\"", "⟦Ann⟧’s “⟪Kit's Tale⟫”"),
        (formatting.contractions, "⟦Ann⟧ is not in ⟪Ely⟫", "⟦Ann⟧ isn't in ⟪Ely⟫"),
        (formatting.contractions, "They're with ⟦Ann⟧ in ⟪Ely⟫", "They are with ⟦Ann⟧ in ⟪Ely⟫"),
        (formatting.punctuation_spacing, "⟦Ann⟧, of ⟪Ely, Kent⟫.", "⟦Ann⟧ , of ⟪Ely, Kent⟫ ."),
        (formatting.punctuation_spacing, "⟦Ann⟧ , of ⟪Ely , Kent⟫ .", "⟦Ann⟧, of ⟪Ely , Kent⟫."),
    ],
)
def test_formatting_changes_no_word(change, text, expected):
    changed = change(sentence(text))
    assert (changed and mark(changed)) == expected


def test_a_slip_is_no_other_word_and_spares_names():
    edits = list(Slips()(sentence("⟦Ann⟧ never came from Rome to ⟪Turin⟫")))
    assert {edit.start for edit in edits} == {2, 3} and ("form",) not in [edit.new for edit in edits]


def test_symmetry_is_read_from_names():
    mutual = [
        "per:spouse",
        "per:other_family",
        "/people/person/sibling_s",
        "said to be the same as",
        "SharesBorderWith",
    ]
    directed = ["father", "Work_For", "Cause-Effect(e1,e2)", "Partner(e1,e2)", "/business/partner/founder", "part of"]
    assert [label for label in mutual + directed if is_mutual_by_name(label)] == mutual


def test_symmetry_is_read_from_the_data():
    met = [sentence(f"⟦Ann{i}⟧ met ⟪Bo⟫", "P1") for i in range(4)]
    left = [sentence(f"⟦Ann⟧ left{i} ⟪Bo⟫", "P2") for i in range(100)]
    assert symmetric_labels(["P1", "P2"], [*met, *map(exchanged, met), *left]) == {"P1"}
    assert symmetric_labels(["P2"], left) == {"P2"}  # the head is only ever the first of the two
    assert symmetric_labels(["P2"], left[:20]) == set()


@pytest.mark.parametrize("recipe", ["re-aside", "re-names", "re-slip"])
def test_the_edits_are_recipes_too(recipe, tmp_path):
    run = tre.attack(toys.model, toys.held_out(), tmp_path, recipe)
    assert run.summary["attack_success_rate"] > 0.5 and run.summary["errors"] == 0
