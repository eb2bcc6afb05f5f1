import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import WORDS, examples
from tests.toys import sentence
from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Edit, tokens_changed
from textattack_re.formats import markers
from textattack_re.formats.tokenize import from_pair, from_text


def names(example):
    return [example.surface(entity) for entity in example.entities]


def test_a_longer_word_moves_the_spans_and_the_next_edit_hits_its_word():
    edited = sentence("The firm ⟦Acme⟧ bought ⟪Bolt⟫").apply([Edit(1, 2, ("business", "firm"))])
    assert [edited.text[start:end] for start, end in edited.character_spans()] == names(edited) == ["Acme", "Bolt"]
    assert markers.mark(edited.apply([Edit(4, 5, ("sold",))])) == "The business firm ⟦Acme⟧ sold ⟪Bolt⟫"


def test_editing_in_leaves_remained_and_turin():
    assert sentence("⟦Ada⟧ remained in ⟪Turin⟫").apply([Edit(2, 3, ("near",))]).text == "Ada remained near Turin"


def test_every_character_outside_an_edit_stays():
    example = sentence("The U.K. arm of ⟦Acme⟧  isn't ⟪Bolt⟫")
    assert example.apply([Edit(2, 3, ("branch",))]).text == "The U.K. branch of Acme  isn't Bolt"


def test_an_insertion_counts_once():
    assert tokens_changed(from_text("a b c d e"), from_text("a x b c d e")) == 1


@given(st.text())
def test_tokenizing_loses_no_character(text):
    assert from_text(text).text == text


@given(st.text("ab \n", min_size=1).filter(str.strip), st.text("cd \n").filter(str.strip))
def test_a_pair_comes_back_whole(first, second):
    assert from_pair(first, second).texts == (first, second)


@given(examples(), st.data())
def test_no_insertion_deletion_or_swap_outside_the_entities_changes_them(example, data):
    inside = {i for entity in example.entities for i in range(entity.start, entity.end)}
    free = [i for i in range(len(example.tokens)) if i not in inside]
    chosen = sorted(data.draw(st.sets(st.sampled_from(free)))) if free else []
    edits = [Edit(i, i + 1, tuple(data.draw(st.lists(st.just("x"), max_size=3)))) for i in chosen]
    assert names(example.apply(edits)) == names(example)


@given(examples(WORDS), st.sampled_from([markers.OURS, markers.TAGS, ("[E1] ", " [/E1]", "[E2] ", " [/E2]")]))
def test_markers_round_trip_for_any_two_spans(example, style):
    parsed, _ = markers.parse(markers.mark(example, style))
    assert (parsed.text.split(), [n.split() for n in names(parsed)]) == (
        example.text.split(),
        [n.split() for n in names(example)],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<< X >> and [[ Y ]] >> Z >> W", ["X", "Y"]),
        ("A>>B << X >>-induced [[ 2-[[(1)]amino] ]];", ["X", "2-[[(1)]amino]"]),
        ("<e2>doves</e2><e1>moles</e1>", ["moles", "doves"]),
        ("de<e1>phospho</e1>rylates <e2>p53</e2>", ["phospho", "p53"]),
    ],
)
def test_real_markers_are_told_from_text(text, expected):
    example, spelled = markers.parse(text)
    assert names(example) == expected
    assert markers.mark(example, spelled) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<< a >> << b >> [[ c ]]", "ambiguous"),
        ("<e1>a</e1> <e1>b</e1> <e2>c</e2>", "ambiguous"),
        ("<e1>a</e1> <e2>b", "</e2> is missing"),
        ("<e1></e1> <e2>b</e2>", "empty"),
    ],
)
def test_bad_markers_name_their_cause(text, cause):
    with pytest.raises(ExampleError, match=cause):
        markers.parse(text)
