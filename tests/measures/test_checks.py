"""Each check against a model that has its flaw, and one that has none."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import textattack_re as tre
from tests import strategies, toys
from tests.toys import Function, sentence
from textattack_re.cli import main
from textattack_re.core.check import CHECKS, AuditContext, Case
from textattack_re.core.recipe import RECIPES
from textattack_re.formats.markers import mark

CUES = {"founded": ("founded", "found"), "bought": ("bought", "buy"), "married": ("married", "marry")}
LABELS = [*CUES, "no_relation"]
PEOPLE = ["Ann Tarnwick", "Omar Velmont", "Maria Dorrick", "Paul Ollery", "Ruth Kestrane"]
OTHERS = ["Lumora", "Halcott", "Pindar", "Zephrin", "Corvane", "Wrenfield"]
DATA = [
    sentence(f"⟦{person}⟧ {verb} ⟪{other}⟫ during the spring.", verb)
    for person in PEOPLE
    for other, verb in zip(OTHERS, cycle(CUES), strict=False)
]
KNOWN = {token for example in DATA for token in example.tokens}
MEMORY = {example.surface(example.tail): example.label for example in DATA}
LISTED = [name for name, check in CHECKS.ours().items() if not check.recipe]


def cue(example):
    first, second = sorted(example.entities)
    words = example.tokens[first.end : second.start]
    near = [label for label, forms in CUES.items() for form in forms for word in words if OSA.distance(word, form) < 2]
    return near[0] if near else None


def is_denied(example):
    return bool({"not", "never", "no", "myth", "false", "wrongly"} & set(example.tokens))


def reader(example):
    is_reversed = example.tail < example.head and cue(example) != "married"
    return "no_relation" if is_denied(example) or is_reversed else cue(example) or "no_relation"


def unless(is_thrown):
    return lambda example: "no_relation" if is_thrown(example) else reader(example)


def remembered(example):
    return MEMORY.get(example.surface(example.tail), "no_relation")


FLAWS = {
    "typos": unless(lambda e: any(OSA.distance(word, known) == 1 for word in set(e.tokens) - KNOWN for known in CUES)),
    "formatting": unless(lambda e: not re.search(r"\w\.\Z", e.text)),
    "asides": unless(lambda e: len(e.tokens) > 10),
    "names": unless(lambda e: e.surface(e.tail) not in MEMORY),
    "names-only": lambda e: remembered(e) if len(e.tokens) < 5 else reader(e),
    "negation": lambda e: cue(e) if is_denied(e) else reader(e),
    "co-occurrence": lambda e: remembered(e) if not cue(e) and len(e.tokens) > 5 else reader(e),
    "direction": lambda e: reader(replace(e, head=min(e.entities), tail=max(e.entities))),
}


def verdicts(function, folder, data=DATA, labels=LABELS, checks=LISTED, **options):
    return tre.audit(Function(labels, function), data, folder, checks=checks, **options)["checks"]


def ready(name, examples, labels=LABELS, seed=0):
    no_relation = "no_relation" if "no_relation" in labels else None
    return CHECKS.get(name)(AuditContext(examples, labels, no_relation, (), seed))


def test_a_model_that_reads_passes_every_check(tmp_path):
    results = verdicts(reader, tmp_path)
    assert {name: (each["verdict"], each["failures"]) for name, each in results.items()} == dict.fromkeys(
        FLAWS, ("pass", 0)
    )


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_planted_flaw_fails_its_own_check_and_no_other(flaw, tmp_path):
    results = verdicts(FLAWS[flaw], tmp_path)
    assert {name: each["verdict"] for name, each in results.items() if each["verdict"] != "pass"} == {flaw: "fail"}


def test_synonyms_fail_a_model_that_knows_its_words_by_heart(tmp_path):
    data = [sentence(f"⟦{name}⟧ quickly bought the large firm ⟪Zed⟫.", "bought") for name in OTHERS]
    words = {token for example in data for token in example.tokens}
    models = {"fail": lambda e: "bought" if words >= set(e.tokens) else "no_relation", "pass": lambda e: "bought"}
    for verdict, model in models.items():
        assert verdicts(model, tmp_path / verdict, data, checks=["synonyms"])["synonyms"]["verdict"] == verdict


@pytest.mark.parametrize(("confidence", "verdict"), [(0.5, "pass"), (0.85, "fail")])
def test_without_a_label_for_no_relation_doubt_counts(confidence, verdict, tmp_path):
    def model(example):
        sure = confidence if is_denied(example) or not cue(example) else 0.9
        return [sure if label == remembered(example) else (1 - sure) / 2 for label in CUES]

    for result in verdicts(model, tmp_path, labels=list(CUES), checks=["negation", "co-occurrence"]).values():
        assert result["verdict"] == verdict and "confidence falls" in result["assumption"]


def test_names_only_allows_for_guessing_the_commonest_label():
    skewed = [example for example in DATA if example.label == "founded"] * 9 + DATA[1:2] * 10
    assert ready("names-only", skewed, list(CUES)).warn_above == 0.95


def test_plain_text_gets_the_checks_that_need_no_entities(tmp_path):
    data = [replace(example, head=None, tail=None) for example in DATA]
    results = verdicts(lambda example: "founded", tmp_path, data)
    assert {name for name, each in results.items() if each["cases"]} == {"typos", "formatting"}
    assert {each["reason"] for each in results.values()} == {None, "The data marks no entities."}


def test_symmetric_relations_are_left_out(tmp_path):
    result = verdicts(FLAWS["direction"], tmp_path / "a", checks=["direction"], symmetric=["bought"])["direction"]
    assert [row["relation"] for row in result["relations"]] == ["founded"]
    assert "Left out as symmetric: bought, married." in result["assumption"]
    result = verdicts(reader, tmp_path / "b", checks=["direction"], symmetric=["bought", "founded"])["direction"]
    assert (result["verdict"], result["reason"]) == ("not applicable", "Every relation is symmetric.")


def test_unrelated_pairs_count_but_do_not_drown_the_frames():
    unrelated = [sentence(f"⟦Ann{i}⟧ and ⟪Bo⟫ left.", "no_relation") for i in range(600)]
    check = ready("co-occurrence", DATA + unrelated)
    cases = [case for example in unrelated for case in check.cases(example)]
    assert {case.expect for case in cases} == {"unrelated"} and len(DATA) / 2 < len(cases) < len(DATA) * 2
    assert 0 < sum(map(ready("typos", DATA + unrelated).takes, unrelated)) < len(DATA) / 2
    assert not any(list(ready(name, DATA).cases(unrelated[0])) for name in ("negation", "direction", "names-only"))


def test_a_second_true_label_is_kept_or_dropped_like_the_first():
    true = ("founded", "bought")
    met = {expect: Case(DATA[0], expect).is_met("bought", true, "no_relation", 1) for expect in ("keep", "drop")}
    assert met == {"keep": True, "drop": False}


WORDS = [*strategies.WORDS, *strategies.AWKWARD, "is", "was", "caused", "by", "which", ".", '"', "(", ")", "of", "-"]
WORDS += ["Ann", "Tarnwick", "Paris", "box", "'s", "into", "they", "are"]


@pytest.mark.parametrize("name", LISTED)
@given(example=strategies.examples(WORDS, max_size=12), data=st.data())
def test_no_check_damages_an_entity(name, example, data):
    count = len(example.tokens) + 1
    gaps = data.draw(st.none() | st.lists(st.sampled_from(["", " ", " ", "\n"]), min_size=count, max_size=count))
    example = replace(example, gaps=gaps and tuple(gaps))
    for case in ready(name, DATA).cases(example):
        changed = case.example.validated()
        names = [changed.surface(entity) for entity in changed.entities]
        if name != "names":
            assert names[:: -1 if name == "direction" else 1] == list(map(example.surface, example.entities))
        assert changed.labels == example.labels and all(names) >= all(map(example.surface, example.entities))


def all_cases(examples):
    checks = [ready(name, examples, sorted({example.label for example in examples})) for name in LISTED]
    return [[mark(case.example) for check in checks for case in check.cases(example)] for example in examples]


def test_cases_are_few_and_do_not_depend_on_order_or_process():
    examples = list(tre.Dataset(toys.TEST))
    cases = all_cases(examples)
    assert all_cases(examples[::-1])[::-1] == cases and 10 <= min(map(len, cases)) <= max(map(len, cases)) <= 17
    script = "import json; from tests.measures.test_checks import *; "
    script += "print(json.dumps(all_cases(list(tre.Dataset(toys.TEST)))))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=toys.ROOT, env=environment)
    assert json.loads(other.stdout) == cases, other.stderr


def test_a_lower_cased_corpus_stays_in_lower_case():
    examples = [example.with_tokens(map(str.lower, example.tokens)) for example in tre.Dataset(toys.TEST)]
    cases = [case for each in all_cases(examples) for case in each]
    assert len(cases) > 12 * len(examples) and all(case.islower() for case in cases)


@pytest.mark.parametrize("name", sorted(CHECKS.ours()))
def test_advice_names_real_commands(name, capsys):
    for command, *words in (text.split() for text in re.findall(r"`([a-z].*?)`", CHECKS.get(name).advice)):
        with pytest.raises(SystemExit):
            main([command, "--help"])
        assert {word for word in words if word.startswith("--")} <= set(
            re.findall(r"--[\w-]+", capsys.readouterr().out)
        )
        assert all(word in CHECKS.ours() or word in RECIPES.ours() for word in words if not word.startswith("--"))
