import itertools
import json
import pickle
import random
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

import textattack_re as tre
from tests import toys
from tests.victims.chat_server import ChatServer, completion, error, toy_label, toy_scores
from textattack_re.cli import main
from textattack_re.core.errors import Outage
from textattack_re.formats.opennre import to_row
from textattack_re.victims.load import as_model

LABELS = list(toys.model.labels)
EXAMPLES = [replace(each, label=toy_label(f"Sentence: {each.text}")) for each in toys.held_out(6)]
ANN = toys.sentence("⟦Ann⟧ left ⟪Rome⟫.", "born in")
KEY = "sk-not-a-real-key-123"


@pytest.fixture
def server(reply_cache, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ChatServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def served(server):
    return lambda **options: tre.load_model("openai:toy", base_url=server.url, **{"labels": LABELS} | options)


@pytest.fixture
def flags(server, tmp_path):
    data = toys.write_lines(tmp_path / "data.jsonl", map(to_row, EXAMPLES))
    (tmp_path / "labels.json").write_text(json.dumps(LABELS))
    return "--model", "openai:toy", "--base-url", server.url, "--data", data, "--labels", tmp_path / "labels.json"


def with_scores(prompt):
    """Each label is one token, but for "born in" and "bought", which start alike."""
    scores, label = dict(zip(LABELS, toy_scores(prompt), strict=True)), toy_label(prompt)
    alike = {name: scores.pop(name) for name in ("born in", "bought")}
    first = scores | {"bo": sum(alike.values())}
    second = {name[2:]: score / first["bo"] for name, score in alike.items()}
    return completion(label, [("bo", first), (label[2:], second)] if label in alike else [(label, first)])


def test_a_chatty_server_is_understood_and_the_labels_come_from_the_data(server):
    styles = itertools.cycle(["Sure! It is **{}**.", '{{"relation": "{}"}}', "<think>founded or bought?</think>{}"])
    server.answer = lambda prompt: next(styles).format(toy_label(prompt).upper().replace(" ", "_"))
    result = tre.evaluate(tre.load_model("openai:toy", base_url=server.url), EXAMPLES)
    assert (result["accuracy"], result["abstentions"], result["warnings"]) == (1, 0, [])
    assert all(each.label in server.answered[0] for each in EXAMPLES)
    with pytest.raises(tre.InputError, match="needs labels"):
        tre.load_model("openai:toy", base_url=server.url)([ANN])


def test_log_probabilities_become_scores(server, served):
    server.answer, examples = with_scores, toys.held_out(36)
    for example, row in zip(examples, served()(examples), strict=True):
        expected = toy_scores(f"Sentence: {example.text}")
        assert row[[0, 1, 3, 4]] == pytest.approx(expected[[0, 1, 3, 4]], abs=1e-6) or row.argmax() != expected.argmax()
        assert LABELS[row.argmax()] == toy_label(f"Sentence: {example.text}")


@pytest.mark.parametrize(("answer", "search"), [(toy_label, "hard-label"), (with_scores, "fast")])
def test_the_search_suits_what_the_server_gives(server, served, tmp_path, answer, search):
    server.answer = answer
    run = tre.attack(served(), EXAMPLES[:3], tmp_path / "run", query_budget=20)
    assert run.summary["successes"] and {record["search"] for record in run.records()} == {search}


def test_an_abstention_is_wrong_on_clean_text_and_no_success_for_an_attack(server, served, tmp_path):
    known = [f"Sentence: {each.text}\n" for each in EXAMPLES[2:]]
    evasions = itertools.cycle(["I cannot tell.", "founded, or else bought", None])
    server.answer = lambda prompt: toy_label(prompt) if prompt.startswith(tuple(known)) else next(evasions)
    result = tre.evaluate(served(), EXAMPLES)
    assert (result["abstentions"], result["accuracy"]) == (2, pytest.approx(4 / 6))
    summary = tre.attack(served(), EXAMPLES, tmp_path / "run", query_budget=5).summary
    assert (summary["successes"], summary["abstentions"]) == (0, 2) and summary["abstained_queries"]


def test_a_template_is_filled_in_once_and_examples_are_earlier_turns(server, served, tmp_path):
    (tmp_path / "prompt.txt").write_bytes('{text}|{head}|{tail}|{labels}|{"é": 1}\r\n'.encode("utf-16"))
    server.answer = lambda prompt: "founded"
    tricky = toys.sentence(r"⟦{tail}⟧ met ⟪{{ 1 }}⟫ {0} %s \1 {labels}")
    served(prompt=tmp_path / "prompt.txt", labels=["founded", "born in"], prompt_examples=[ANN, ANN])([tricky])
    assert [(turn["role"], turn["content"]) for turn in server.requests[0]["messages"]] == [
        ("user", 'Ann left Rome.|Ann|Rome|founded, born in|{"é": 1}\n'),
        ("assistant", "born in"),
        ("user", r'{tail} met {{ 1 }} {0} %s \1 {labels}|{tail}|{{ 1 }}|founded, born in|{"é": 1}' + "\n"),
    ]


def test_descriptions_name_the_labels_and_the_data_adds_no_relation(server, served, caplog):
    server.answer, data = lambda prompt: "No relation.", [replace(ANN, label="no_relation")]
    model = served(labels=None, label_descriptions={"born in": "{head} was born in {tail}"}, prompt_examples=data)
    assert tre.evaluate(model, data)["accuracy"] == 1
    assert "- born in: Ann was born in Rome\n- no_relation" in server.answered[0]
    assert "are in the prompt" in caplog.text


def test_no_later_command_pays_for_a_reply_again(server, served, flags, cli, tmp_path):
    first = cli("evaluate", *flags, "--json")
    paid = len(server.requests)
    assert paid == len(EXAMPLES) + 2  # two are asked again, to see whether answers vary
    assert cli("evaluate", *flags, "--json") == first and len(server.requests) == paid
    (tmp_path / "prompt.txt").write_text("Sentence: {text}")
    others = [
        ("--no-cache",),
        ("--model", "openai:other"),
        ("--max-reply-tokens", 9),
        ("--prompt", tmp_path / "prompt.txt"),
    ]
    for times, other in enumerate(others, 2):
        cli("evaluate", *flags, *other)
        assert len(server.requests) == times * paid


def test_max_calls_stops_cleanly_and_the_run_ends_like_an_unbroken_one(server, served, tmp_path):
    unbroken = list(tre.attack(served(no_cache=True), EXAMPLES, tmp_path / "whole", query_budget=12).records())
    total, stops = len(server.requests), 0
    while True:
        server.requests.clear()
        try:
            run = tre.attack(served(max_calls=9), EXAMPLES, tmp_path / "parts", query_budget=12)
            break
        except Outage as stop:
            assert len(server.requests) == 9 and "the same command resumes" in str(stop)
            stops += 1
    assert list(run.records()) == unbroken and 9 * stops + len(server.requests) == total
    with pytest.raises(tre.InputError, match="counts in one process"):
        served(max_calls=9).__reduce_ex__(5)


def test_max_calls_gets_further_with_each_resume_without_the_cache(server, served, tmp_path):
    for _ in EXAMPLES:
        server.requests.clear()
        with suppress(Outage):
            run = tre.attack(served(no_cache=True, max_calls=12), EXAMPLES, tmp_path, query_budget=6)
            break
        assert len(server.requests) == 12
    assert run.summary["examples"] == len(EXAMPLES)


@pytest.mark.parametrize("command", [("attack", "-q", 5), ("audit", "--checks", "typos", "names")])
def test_the_same_command_makes_no_request_the_second_time(server, flags, cli, tmp_path, command):
    cli(*command, *flags, "--out", tmp_path / "first")
    server.requests.clear()
    for folder in ("first", "second"):
        cli(*command, *flags, "--out", tmp_path / folder)
    assert not server.requests


def test_rate_limits_and_stalls_are_retried_within_the_concurrency(server, served):
    turn = itertools.count()

    def trouble(body):
        number = next(turn)
        time.sleep(1 if number == 3 else 0.01)
        return error(429, "slow down") if number % 4 == 1 and number < 12 else None

    server.trouble, examples = trouble, toys.held_out(12)
    model = served(concurrency=3, timeout=0.5)
    assert [LABELS[row.argmax()] for row in model(examples)] == [toy_label(f"Sentence: {e.text}") for e in examples]
    assert 2 <= server.most_open <= 3 + 1  # the stalled request is still open when it is tried again


def test_a_rate_limit_is_no_outage_while_other_requests_get_through(server, served):
    examples = toys.held_out(30)
    model = served(concurrency=2, batch_size=30)
    model(examples[:2])

    def trouble(body):
        if examples[2].text not in str(body) or (answered := len(server.answered)) >= 20:
            return time.sleep(0.02)
        while len(server.answered) == answered:
            time.sleep(0.001)
        return error(429, "wait")

    server.trouble = trouble
    assert model(examples[2:]).any(axis=1).all()
    assert sum(examples[2].text in str(body) for body in server.requests) > 6


def test_an_outage_stops_the_run_and_it_resumes(server, served, tmp_path):
    unbroken = list(tre.attack(served(no_cache=True), EXAMPLES, tmp_path / "whole", query_budget=12).records())
    server.answered.clear()
    server.trouble = lambda body: error(503, f"down, {KEY}") if len(server.answered) > 15 else None
    with pytest.raises(Outage, match="the same command resumes") as stop:
        tre.attack(served(), EXAMPLES, tmp_path / "run", query_budget=12)
    server.trouble = lambda body: None
    assert list(tre.attack(served(), EXAMPLES, tmp_path / "run", query_budget=12).records()) == unbroken
    assert server.keys == {f"Bearer {KEY}"} and KEY not in str(stop.value)
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "the key in OPENAI_API_KEY was refused"),
        (error(429, "no quota left"), "limits the rate"),
        (error(404, "no such model"), "check the model's name"),
        ((200, "<html>Log in</html>", {"Content-Type": "text/html"}), "no chat completion"),
        ((200, {"error": "upstream failed"}, {}), "no chat completion"),
    ],
)
def test_a_server_that_refuses_gets_one_message(server, flags, cli, trouble, message):
    server.trouble = lambda body: trouble
    printed = cli("evaluate", *flags, expect=2)
    assert message in printed and KEY not in printed


def test_text_follows_no_redirect_and_no_proxy(server, served, monkeypatch):
    with ChatServer() as elsewhere:
        for name in ("HTTP_PROXY", "http_proxy", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, elsewhere.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        server.trouble = lambda body: (307, {}, {"Location": elsewhere.url + "/chat/completions"})
        with pytest.raises(tre.InputError, match="redirects elsewhere"):
            served()([ANN])
        with pytest.raises(tre.InputError, match="needs `base_url`"):
            tre.load_model("openai:toy")
        elsewhere.shutdown()
    assert server.requests and not elsewhere.requests


def test_settings_that_the_server_refuses_are_left_out(server, served):
    def trouble(body):
        refused = [name for name in ("max_tokens", "temperature", "logprobs") if name in body]
        return error(400, f"Unsupported parameter: '{refused[0]}'") if refused else None

    server.trouble = trouble
    assert tre.evaluate(served(), EXAMPLES)["accuracy"] == 1
    assert len(server.requests) == len(server.answered) + 3


def test_the_length_of_a_reply_is_limited_under_the_name_that_the_server_asks_for(server, served):
    refusal = error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    server.trouble = lambda body: refusal if "max_tokens" in body else None
    served(max_reply_tokens=99)([ANN])
    assert server.requests[-1]["max_completion_tokens"] == 99 and server.requests[-1]["logprobs"]


def test_a_prompt_that_the_server_refuses_costs_only_its_example(server, served):
    server.trouble = lambda body: error(400, "too long") if EXAMPLES[0].text in str(body) else None
    result = tre.evaluate(served(), EXAMPLES)
    assert (result["errors"], result["accuracy"]) == (1, 1) and server.requests[-1]["logprobs"]


def test_a_server_that_streams_unasked(server, served):
    chunks = [{"choices": [{"delta": {"content": part}}]} for part in (None, "born", " in")]
    stream = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    server.trouble = lambda body: (200, stream, {"Content-Type": "text/event-stream"})
    assert tre.evaluate(served(), [ANN])["accuracy"] == 1


def test_a_server_that_samples_is_noticed(server, served):
    order = itertools.cycle(random.Random(0).sample(LABELS, 5))
    server.answer = lambda prompt: next(order)
    assert "vary between calls" in tre.evaluate(served(), EXAMPLES)["warnings"][0]


def test_an_audit_says_what_it_may_cost_and_stays_within_30_calls_a_sentence(server, flags, cli, tmp_path, capsys):
    assert main(["audit", *map(str, flags), "--out", str(tmp_path / "audit")]) == 0
    announced = int(re.search(r"may take up to (\d+) calls", capsys.readouterr().err)[1])
    assert len(EXAMPLES) * 3 < len(server.requests) <= announced <= len(EXAMPLES) * 30
    cases = [json.loads(line) for line in (tmp_path / "audit/cases.jsonl").read_text().splitlines()]
    assert max(Counter((case["index"], case["check"]) for case in cases).values()) == 2


def test_compare_gives_each_flag_to_the_models_that_take_it(flags, cli, tmp_path):
    others = ("--model", toys.ROOT / "tests/toys.py:model", "--recipe", "re-typo", "-q", 5, "--no-text-metrics")
    cli("compare", *flags, *others, "--out", tmp_path / "study")
    assert len(list((tmp_path / "study").glob("*/re-typo/summary.json"))) == 2
    assert "--threshold cannot be used" in cli("compare", *flags, *others, "--out", "x", "--threshold", 0.4, expect=2)


def test_a_worker_gets_the_labels_that_came_from_the_data(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy").touch()  # the model's name must not be taken for this path
    model = as_model(tre.load_model("openai:toy", base_url=server.url), tre.Dataset(EXAMPLES))
    copy, paid = pickle.loads(pickled := pickle.dumps(model)), len(server.requests)
    assert (copy(EXAMPLES[:2]) == model(EXAMPLES[:2])).all() and len(server.requests) == paid
    assert KEY.encode() not in pickled


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_url": "localhost:8080"}, "must be an address"),
        ({"base_url": "http://ann:secret@localhost/v1"}, "takes no password"),
        ({"prompt": "Who is {head}?"}, "has no {text}"),
        ({"prompt": "missing.txt"}, "no such file"),
        ({"label_descriptions": {"founded": 1}}, "expected an object"),
        ({"label_descriptions": {"other": "x"}}, "which `labels` lacks"),
        ({"examples_per_label": 2}, "without `prompt_examples`"),
        ({"max_calls": 0}, "at least 1"),
        ({"device": "cpu"}, "`device` cannot be used"),
    ],
)
def test_bad_options(server, options, message):
    with pytest.raises(tre.InputError, match=message):
        tre.load_model("openai:toy", **{"base_url": server.url, "labels": LABELS} | options)
