import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from tests.toys import Function, sentence
from textattack_re.core.check import CHECKS
from textattack_re.measures.scores import wilson_interval
from textattack_re.measures.verdicts import Rate

LABELS = ["founded", "no_relation"]
DATA = [sentence(f"⟦Ann{i}⟧ founded ⟪Zed⟫", "founded") for i in range(40)]
CHECK_FILE = '''
import textattack_re as tre

@tre.register_check("doubt")
class Doubt(tre.Check):
    """Does it notice doubt?"""

    def cases(self, example):
        yield tre.Case(example.apply([tre.Edit(1, 1, ("hardly",))]), "reverse", "hardly")
'''


class Denial(tre.Check):
    """Does it notice a denial?"""

    failure = "keeps the relation"

    def cases(self, example):
        for word in ("never", "not"):
            yield tre.Case(example.apply([tre.Edit(1, 1, (word,))]), "drop", word)


class Idle(tre.Check):
    """Can it be asked at all?"""

    def __init__(self, context):
        raise tre.NotApplicable("The data has no dates.")


def reader(blind_to=lambda example: False, wrong_on=lambda example: False):
    def answer(example):
        is_denied = len(example.tokens) > 3 and not blind_to(example)
        return "no_relation" if is_denied or wrong_on(example) else "founded"

    return Function(LABELS, answer)


def number(example):
    return int(example.tokens[0][3:])


def test_rates_verdicts_and_files_agree(tmp_path):
    model = reader(blind_to=lambda e: "never" in e.tokens, wrong_on=lambda e: number(e) < 10)
    result = tre.audit(model, DATA, tmp_path, checks=[Denial, Idle])
    assert result == json.loads((tmp_path / "audit.json").read_text())
    denial, idle = result["checks"].values()
    assert (result["format_version"], result["accuracy"], result["gate"]) == (1, 0.75, None)
    assert (denial["cases"], denial["failures"], denial["failure_rate"], denial["verdict"]) == (60, 30, 0.5, "fail")
    assert [(row["kind"], row["failure_rate"]) for row in denial["kinds"]] == [("never", 1)]
    assert (idle["verdict"], idle["reason"], idle["cases"]) == ("not applicable", "The data has no dates.", 0)
    assert "In 50% of the Denial cases it keeps the relation." in result["conclusion"]
    cases = [json.loads(line) for line in (tmp_path / "cases.jsonl").open()]
    assert len(cases) == 60 and (cases[0]["text"], cases[0]["failed"]) == ("⟦Ann10⟧ never founded ⟪Zed⟫", True)
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert "50.0%" in (tmp_path / "summary.md").read_text()


@pytest.mark.parametrize(("count", "is_unsure"), [(2, True), (40, False)])
def test_a_pass_on_few_cases_is_called_unsure(tmp_path, count, is_unsure):
    conclusion = tre.audit(reader(), DATA[:count], tmp_path, checks=[Denial])["conclusion"]
    assert ("There are too few cases to be sure of Denial." in conclusion) == is_unsure


@pytest.mark.parametrize(("blind", "verdict"), [(0, "pass"), (2, "pass"), (4, "warn"), (20, "fail")])
def test_verdicts_follow_the_thresholds(tmp_path, blind, verdict):
    result = tre.audit(reader(lambda e: number(e) < blind), DATA, tmp_path, checks=[Denial])
    assert result["checks"]["Denial"]["verdict"] == verdict


def test_cases_that_fail_together_count_as_one_in_the_interval():
    together, apart = Rate(), Rate()
    for case in range(200):
        together.add(case // 4, case < 40)
        apart.add(case, case < 40)
    assert together.summary()["interval"] == pytest.approx(wilson_interval(10, 50))
    assert apart.summary()["interval"] == pytest.approx(wilson_interval(40, 200))


@pytest.mark.parametrize(
    ("model", "broken"),
    [
        (reader(lambda e: number(e) < 10), []),
        (reader(), []),
        (reader(lambda e: number(e) < 12), []),
        (reader(lambda e: number(e) < 25), ["Denial"]),
        (reader(wrong_on=lambda e: number(e) < 10), ["accuracy"]),
    ],
    ids=["the same", "better", "a little worse", "worse", "less accurate, with a better failure rate"],
)
def test_a_baseline_trips_only_on_what_is_significantly_worse(tmp_path, model, broken):
    tre.audit(reader(lambda e: number(e) < 10), DATA, tmp_path / "old", checks=[Denial])
    gate = tre.audit(model, DATA[::-1], tmp_path / "new", checks=[Denial], baseline=tmp_path / "old")["gate"]
    assert [condition["name"] for condition in gate["conditions"] if not condition["holds"]] == broken
    assert gate["holds"] == (not broken)


def test_a_limit_on_what_cannot_be_measured_does_not_hold(tmp_path):
    assert not tre.audit(reader(), DATA, tmp_path, checks=[Idle], require={"Idle": 1})["gate"]["holds"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": {"negatoin": 0.1}}, "unknown name for `require`"),
        ({"require": {"Denial": 10}}, "between 0 and 1"),
        ({"baseline": "missing"}, "not a finished audit"),
        ({"baseline": "old", "random_seed": 1}, "other cases"),
        ({"baseline": "old"}, "shares no example"),
        ({"symmetric": ["married"]}, "unknown label"),
        ({"query_budget": 5}, "cannot be used"),
    ],
)
def test_what_cannot_work_is_refused_before_the_work(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    tre.audit(reader(), DATA[:2], "old", checks=[Denial])
    with pytest.raises(tre.InputError, match=message):
        tre.audit(reader(), DATA[2:], "new", checks=[Denial], **options)
    assert not (tmp_path / "new").exists()


def own(name="Mine", case=None, **attributes):
    cases = {"cases": lambda _, example: [case(example)]} if case else {}
    return type(name, (Denial,), cases | attributes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"checks": [own(), own()]}, "'Mine' is taken"),
        ({"checks": own("accuracy")}, "'accuracy' is taken"),
        ({"checks": own(__init__=lambda *_: 1 / 0)}, "Mine failed to start: ZeroDivisionError"),
        ({"checks": own(fail_above=15)}, "between 0 and 1"),
        ({"checks": own(advice=None)}, "must be strings"),
        ({"checks": own(cases=tre.Check.cases)}, "no method `cases`"),
        ({"checks": own(case=lambda example: tre.Case(example, kind=3))}, "kind must be a string"),
        ({"checks": own(case=lambda example: tre.Case(example, "unrelated"))}, "no_relation_label"),
        ({"checks": "negation", "symmetric": ["founded"]}, "`symmetric` cannot be used"),
    ],
)
def test_faulty_checks_are_refused_before_the_work(tmp_path, options, message):
    with pytest.raises(tre.InputError, match=message):
        tre.audit(toys.model, DATA, tmp_path / "audit", **options)
    assert not (tmp_path / "audit").exists()


def test_an_audit_does_not_go_on_with_another_version_of_a_check(tmp_path):
    with pytest.raises(tre.InputError, match="ZeroDivisionError"):
        tre.audit(reader(), DATA, tmp_path, checks=own(case=lambda e: tre.Case(e, kind=str(1 / (number(e) < 39)))))
    with pytest.raises(tre.InputError, match="cases_hash"):
        tre.audit(reader(), DATA, tmp_path, checks=own())


def test_a_baseline_must_have_searched_as_hard(tmp_path):
    searching = own(recipe="re-typo")
    tre.audit(reader(), DATA[:2], tmp_path / "old", checks=[searching, Denial], query_budget=2)
    with pytest.raises(tre.InputError, match="`query_budget` was 2"):
        tre.audit(reader(), DATA[:2], tmp_path / "new", checks=searching, baseline=tmp_path / "old")
    for name, options in {"same": {"checks": searching, "query_budget": 2}, "listed": {"checks": Denial}}.items():
        assert tre.audit(reader(), DATA[:2], tmp_path / name, baseline=tmp_path / "old", **options)["gate"]["holds"]


def test_an_audit_that_breaks_off_leaves_no_earlier_verdict(tmp_path):
    tre.audit(reader(), DATA, tmp_path, checks=Denial)
    with pytest.raises(tre.InputError, match="ZeroDivisionError"):
        tre.audit(
            reader(), DATA, tmp_path, checks=own("Denial", cases=lambda _, e: Denial.cases(1 / (number(e) < 39), e))
        )
    assert not {"audit.json", "junit.xml", "summary.md", "report.html"} & {path.name for path in tmp_path.iterdir()}


def test_an_audit_and_an_attack_do_not_take_each_others_folder(tmp_path):
    tre.audit(reader(), DATA[:2], tmp_path / "audit", checks=Denial)
    tre.attack(reader(), DATA[:2], tmp_path / "run", "re-typo")
    with pytest.raises(tre.InputError, match="holds an audit"):
        tre.attack(reader(), DATA[:2], tmp_path / "audit", "re-typo")
    with pytest.raises(tre.InputError, match="holds an audit"):
        _ = tre.Run(tmp_path / "audit").summary
    with pytest.raises(tre.InputError, match="no audit"):
        tre.audit(reader(), DATA[:2], tmp_path / "run", checks=Denial)


def test_an_abstention_is_no_failure(tmp_path):
    model = Function(LABELS, lambda e: None if "never" in e.tokens else "founded")
    denial = tre.audit(model, DATA, tmp_path, checks=[Denial])["checks"]["Denial"]
    assert (denial["cases"], denial["failures"], denial["abstentions"]) == (40, 40, 40)


def test_an_audit_resumes_after_an_outage(tmp_path):
    model = toys.Unreliable(reader(lambda e: number(e) % 3), down=range(5, 10**9))
    with pytest.raises(tre.InputError, match="stopped answering"):
        tre.audit(model, DATA, tmp_path / "broken", checks=[Denial])
    model.down = ()
    for name in ("broken", "whole"):
        tre.audit(model, DATA, tmp_path / name, checks=[Denial])
    assert (tmp_path / "broken/cases.jsonl").read_bytes() == (tmp_path / "whole/cases.jsonl").read_bytes()


def test_a_costly_model_gets_at_most_thirty_calls_for_a_sentence(tmp_path, caplog):
    model = replace(tre.load_model(toys.model), is_costly=True)
    tre.audit(model, toys.held_out(3), tmp_path)
    records = list(tre.Run(tmp_path).records())
    assert all(record["cases"] for record in records) and model.usage.forward_passes <= 3 * 30
    assert "this may take up to" in caplog.text


def test_the_command_with_a_users_check_and_a_limit(cli, toy_data, tmp_path, monkeypatch):
    monkeypatch.setattr("textattack_re.core.check.CHECKS._parts", dict(CHECKS.all()))
    (tmp_path / "mine.py").write_text(CHECK_FILE)
    flags = ["audit", "--model", toys.__file__, "--data", toy_data, "--out", tmp_path / "audit"]
    flags += ["--checks", f"{tmp_path}/mine.py:Doubt", "--require"]
    assert "The gate holds" in cli(*flags, "doubt=100%")
    rate = json.loads((tmp_path / "audit/audit.json").read_text())["checks"]["doubt"]["failure_rate"]
    edited = [example.apply([tre.Edit(1, 1, ("hardly",))]) for example in toys.held_out()]
    assert rate == np.mean([old.label == new.label for old, new in zip(edited, toys.agreeing(edited), strict=True)])
    cli(*flags, "doubt=0.01", expect=1)
    assert "NAME=RATE" in cli(*flags, "doubt", expect=2)
    assert "two limits" in cli(*flags, "doubt=0.01", "doubt=1", expect=2)
