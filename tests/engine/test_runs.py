import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest
from sklearn.metrics import f1_score

import textattack_re as tre
from tests import toys
from textattack_re.engine.ray_connection import without_dashboard
from textattack_re.formats.opennre import to_row
from textattack_re.measures.scores import classification_scores, wilson_interval

COMMAND = [sys.executable, "-m", "textattack_re"]


@pytest.fixture(scope="module")
def long_data(tmp_path_factory):
    return toys.write_lines(
        tmp_path_factory.mktemp("data") / "long.jsonl", map(to_row, toys.agreeing(tre.Dataset(toys.TRAIN))[:140])
    )


@pytest.fixture(scope="module")
def unbroken(long_data, tmp_path_factory):
    return (
        tre.attack(toys.model, long_data, tmp_path_factory.mktemp("run"), "jiang-nv", query_budget=25).folder
        / "results.jsonl"
    ).read_bytes()


@pytest.fixture
def arguments(long_data, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(tmp_path / "calls"))
    return [
        "attack",
        "--model",
        f"{toys.__file__}:watched",
        "--data",
        str(long_data),
        "--out",
        str(tmp_path / "run"),
        "--recipe",
        "jiang-nv",
        "--query-budget",
        "25",
    ]


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            pytest.fail("the process ended or hung before it could be interrupted")
        time.sleep(0.02)


def has_content(path):
    return lambda: path.exists() and path.stat().st_size > 0


def test_the_summary_agrees_with_the_records(tmp_path):
    data = [*toys.held_out(), *list(tre.Dataset(toys.TEST))[12:]]
    run = tre.attack(
        toys.model, [to_row(example) | {"source": "x"} for example in data], tmp_path / "run", query_budget=3
    )
    records, summary = list(run.records()), run.summary
    counts = Counter(record["status"] for record in records)
    assert all(counts[status] for status in ("success", "failed", "skipped"))
    assert summary["accuracy"] == (counts["success"] + counts["failed"]) / 36
    assert summary["accuracy_under_attack"] == counts["failed"] / 36
    assert summary["attack_success_rate"] == counts["success"] / (counts["success"] + counts["failed"])
    assert summary["mean_queries"] == sum(r["queries"] for r in records if r["status"] != "skipped") / (
        36 - counts["skipped"]
    )
    assert records[0]["perturbed"]["source"] == "x" and summary["format_version"] == 1


def test_f1_leaves_out_no_relation_and_joins_directions():
    pairs = [("A(e1,e2)", "A(e1,e2)"), ("A(e2,e1)", "A(e1,e2)"), ("B", "Other"), ("Other", "B"), ("B", "B"), ("B", "B")]
    scores = classification_scores(Counter(pairs), "Other")
    assert scores["micro_f1"] == pytest.approx(
        f1_score(*zip(*pairs, strict=True), labels=["A(e1,e2)", "A(e2,e1)", "B"], average="micro")
    )
    assert scores["macro_f1"] == pytest.approx((1 / 2 + 2 / 3) / 2)


def test_the_interval_is_wilsons():
    from scipy.stats import binomtest

    assert wilson_interval(8, 30) == pytest.approx(list(binomtest(8, 30).proportion_ci(method="wilson")))


@pytest.mark.parametrize("kill", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_run_resumes_to_the_results_of_an_unbroken_one(cli, arguments, unbroken, tmp_path, kill):
    results = tmp_path / "run/results.jsonl"
    environment = os.environ | {"TOY_DELAY": "0.05", "PYTHONHASHSEED": str(int(kill))}
    with subprocess.Popen(
        COMMAND + arguments,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        wait_until(has_content(results), process)
        assert "in use by another process" in cli(*arguments, expect=2)
        process.send_signal(kill)
    assert 0 < len(results.read_bytes()) < len(unbroken)
    cli(*arguments)
    assert results.read_bytes() == unbroken


def test_a_full_disk_tears_a_line_and_the_run_resumes(cli, arguments, unbroken, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    full = subprocess.run(COMMAND + arguments, preexec_fn=limit, capture_output=True, text=True)
    assert full.returncode == 2 and "Traceback" not in full.stderr
    assert not (tmp_path / "run/results.jsonl").read_bytes().endswith(b"\n")
    cli(*arguments)
    assert (tmp_path / "run/results.jsonl").read_bytes() == unbroken


def test_a_folder_refuses_other_settings_data_or_model(tmp_path):
    data = toys.held_out()
    tre.attack(toys.model, data, tmp_path / "run")
    other_model = toys.Function(toys.model.labels, lambda _: "bought")
    for model, examples, options, message in (
        (toys.model, data, {"query_budget": 9}, "query_budget was None, now 9"),
        (toys.model, data[1:], {}, "data_hash"),
        (other_model, data, {}, "another model"),
    ):
        with pytest.raises(tre.InputError, match=message):
            tre.attack(model, examples, tmp_path / "run", **options)
    with pytest.raises(tre.InputError, match="already holds other files"):
        tre.attack(toys.model, data, tmp_path)


def test_a_model_that_raises_costs_one_example_or_stops_the_run(tmp_path):
    data = toys.held_out(36)
    fussy = toys.Function(toys.model.labels, lambda e: 1 / (e.tokens != data[3].tokens) and toys.model([e])[0])
    run = tre.attack(fussy, data, tmp_path / "one")
    assert [(r["index"], r["reason"]) for r in run.records() if r["status"] == "error"] == [
        (3, "the model raised ZeroDivisionError: division by zero")
    ]
    assert run.summary["errors"] == 1
    with pytest.raises(tre.InputError, match="20 errors in a row"):
        tre.attack(toys.Function(toys.model.labels, lambda _: 1 / 0), data, tmp_path / "all")
    assert tre.attack(toys.model, data, tmp_path / "all").summary["errors"] == 0


def test_an_error_during_an_attack_does_not_change_the_clean_accuracy(tmp_path):
    data = [
        toys.sentence(f"⟦Ann⟧ {verb} the ⟪dam⟫", label) for verb, label in (("bought", "a"), ("of", "a"), ("on", "b"))
    ]
    model = toys.Function(["a", "b"], lambda e: "a" if e.tokens[1] in ("bought", "of", "on") else 1 / 0)
    summary = tre.attack(model, data, tmp_path / "run", "jiang-nv").summary
    assert (summary["errors"], summary["accuracy"], summary["accuracy_under_attack"]) == (1, 2 / 3, 1 / 2)


def test_skipped_rows_are_recorded_in_their_place(cli, toy_data, tmp_path):
    toy_data.write_text("oops\n" + toy_data.read_text())
    flags = ["attack", "--model", toys.__file__, "--data", toy_data, "--out", tmp_path / "run"]
    assert "data.jsonl, line 1: not valid JSON" in cli(*flags, expect=2)
    cli(*flags, "--skip-invalid")
    first, *rest = tre.Run(tmp_path / "run").records()
    assert first["status"] == "error" and "line 1" in first["reason"] and len(rest) == 12


def test_killed_training_resumes_to_the_same_weights(cli, tmp_path):
    flags = [
        "train",
        "--data",
        str(toys.TRAIN),
        "--arch",
        "pcnn",
        "--num-epochs",
        "4",
        "--adversarial",
        "jiang-nv",
        "--query-budget",
        "20",
        "--out",
    ]
    with subprocess.Popen([*COMMAND, *flags, tmp_path / "killed"]) as process:
        wait_until(has_content(tmp_path / "killed.partial/checkpoint.pt"), process)
        process.kill()
    assert not (tmp_path / "killed").exists()
    for name in ("killed", "whole"):
        cli(*flags, tmp_path / name)
    assert (tmp_path / "killed/model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()
    assert not (tmp_path / "killed.partial").exists()


def test_successes_from_the_evaluation_file_are_flagged(pcnn, tmp_path, caplog):
    tre.attack(pcnn, toys.TEST, tmp_path / "run")
    tre.train(toys.TRAIN, tmp_path / "model", "pcnn", dev=toys.TEST, extra_data=[tmp_path / "run"], num_epochs=1)
    assert "come from the evaluation file" in caplog.text


def test_an_audit_is_no_extra_data(tmp_path):
    tre.audit(toys.model, toys.held_out(2), tmp_path / "audit", checks="direction")
    with pytest.raises(tre.InputError, match="holds an audit"):
        tre.train(toys.TRAIN, tmp_path / "model", "pcnn", extra_data=[tmp_path / "audit"])


def test_two_first_runs_build_a_cache_entry_once(tmp_path):
    script = (
        "import sys, time; from textattack_re.core.files import cached\n"
        "def build(folder): print('built'); time.sleep(1); (folder / 'file').write_text('whole')\n"
        "print((cached('entry', build) / 'file').read_text())"
    )
    environment = os.environ | {"TEXTATTACK_RE_CACHE": str(tmp_path)}
    both = [
        subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert sorted(process.communicate()[0] for process in both) == ["built\nwhole\n", "whole\n"]


def test_a_two_node_ray_cluster_survives_a_killed_worker(cli, arguments, unbroken, long_data, tmp_path, monkeypatch):
    pytest.importorskip("ray")
    from ray.cluster_utils import Cluster

    monkeypatch.setenv("TOY_DELAY", "0.2")
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100_000_000}
    with without_dashboard():
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    try:
        cluster.add_node(**node)
        spread, calls = ["--workers", "2", "--ray-address", cluster.address], tmp_path / "calls"
        with subprocess.Popen(COMMAND + arguments + spread) as process:
            wait_until(lambda: calls.exists() and len(set(calls.read_text().split())) == 3, process)  # it and both
            os.kill(int(calls.read_text().split()[-1]), signal.SIGKILL)
        assert process.returncode == 0
        assert len(set(calls.read_text().split())) == 4
        assert (tmp_path / "run/results.jsonl").read_bytes() == unbroken

        for name, flags in (("alone", []), ("spread", spread)):
            cli("augment", "--data", long_data, "--out", tmp_path / name, "--recipe", "re-entity-swap", *flags)
        assert (tmp_path / "alone").read_bytes() == (tmp_path / "spread").read_bytes()
    finally:
        cluster.shutdown()


def test_local_workers_give_the_same_certificate_and_start_no_usage_reporter(cli, toy_data, monkeypatch):
    pytest.importorskip("ray")
    monkeypatch.setattr("ray._private.services.start_api_server", lambda *_, **__: pytest.fail("it was started"))
    flags = [
        "certify",
        "--model",
        toys.__file__,
        "--data",
        toy_data,
        "--recipe",
        "jiang-nv",
        "--max-edits",
        1,
        "--json",
    ]
    assert json.loads(cli(*flags, "--workers", 2)) == json.loads(cli(*flags))
