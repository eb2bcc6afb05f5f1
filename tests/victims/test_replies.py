import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textattack_re.victims.logprobs import label_scores
from textattack_re.victims.replies import LabelMatcher

LABELS = ["no_relation", "Work_For", "OrgBased_In", "part", "part of", "per:title", "Cause(e1,e2)", "Cause(e2,e1)"]
MATCHER = LabelMatcher([*LABELS, "A+", "A-", "出生地"])


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("  WORK FOR.\n", "Work_For"),
        (r"The answer is **Work\_For**, so: work_for", "Work_For"),
        ('```json\n{"relation": "org based in"}\n```', "OrgBased_In"),
        ("There is no relation here.", "no_relation"),
        ("It is part of it", "part of"),
        ("Cause (e2, e1)", "Cause(e2,e1)"),
        ("<think>Work_For? No.</think> per:title", "per:title"),
        ("I say A- here", "A-"),
        ("答案是出生地。", "出生地"),
        ("ＷＯＲＫ ＦＯＲ", "Work_For"),
        ("", None),
        ("I cannot tell.", None),
        ("Work_For or no_relation", None),
        ("part, or part of", None),
        ("The department's network formed", None),
        ("Cause", None),
        ("<think>It may be Work_For, but", None),
    ],
)
def test_the_label_that_a_reply_names(reply, label):
    assert MATCHER.label(reply) == label


@given(st.sampled_from(LABELS), st.text(" \n*`\"'.!:#[]{}xyz"), st.text(" \n*`\"'.!:#[]{}xyz"), st.booleans())
def test_any_case_markup_or_surrounding_words(label, before, after, shouts):
    assert MATCHER.label(f"{before} {label.upper() if shouts else label} {after}") == label


def scores(label, *tokens):
    logged = [(chosen, {token: np.log(p) for token, p in others.items()}) for chosen, others in tokens]
    found = zip(MATCHER.labels, label_scores(label, logged, MATCHER), strict=True)
    return {name: pytest.approx(score, abs=1e-3) for name, score in found if score}


def test_scores_are_read_where_the_label_stands():
    lead = ("Label", {"Label": 0.5, "Work": 0.5}), (":", {":": 1})
    label = (" Work", {" Work": 0.5, " work": 0.1, " no": 0.2, " Cause": 0.2}), ("_For", {"_For": 1})
    expected = {"Work_For": 0.6, "no_relation": 0.2, "Cause(e1,e2)": 0.1, "Cause(e2,e1)": 0.1}
    assert scores("Work_For", *lead, *label) == expected


def test_labels_that_start_alike_part_at_a_later_token():
    assert scores("part", ("part", {"part": 1}), (".", {".": 0.7, " of": 0.3})) == {"part": 0.7, "part of": 0.3}
    assert scores("part of", ("part", {"part": 1}), (" of", {" of": 0.8, "": 0.2})) == {"part": 0.2, "part of": 0.8}


def test_a_server_that_lists_no_alternatives_still_says_how_sure_it_is():
    found = scores("Work_For", ("Work", {"Work": 0.8}))
    assert (found["Work_For"], found["part"]) == (0.8, 0.02)


def test_the_reply_stays_the_prediction():
    tokens = [("part", {"part": -1.0, "no": -1.1, "No": -1.1})]
    assert MATCHER.labels[label_scores("part", tokens, MATCHER).argmax()] == "part"
    assert scores("part", ("unrelated tokens", {"unrelated tokens": 1})) == {"part": 1}
