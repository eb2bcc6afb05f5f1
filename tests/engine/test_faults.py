import json
import random
import shutil

import pytest

import textattack_re as tre
from tests import toys
from tests.toys import Function, Unreliable, sentence

DATA = toys.held_out(36)
SHORT = [sentence("⟦Ann⟧ bought ⟪Bo⟫", "a")]
WEIGHTS_BESIDE = """
from pathlib import Path

class Model:
    labels = ["a", "b"]
    trigger = Path(__file__).with_name("weights.txt").read_text()

    def __call__(self, examples):
        return [[0.1, 0.9] if self.trigger in each.tokens else [0.9, 0.1] for each in examples]

model = Model()
"""


def stored(folder):
    summary = {k: v for k, v in tre.Run(folder).summary.items() if not k.endswith("seconds") and k != "model"}
    return (folder / "results.jsonl").read_text(), summary


@pytest.mark.parametrize("recipe", ["re-fast", "jiang-nv", "re-worst-case"])
def test_after_faults_at_random_points_a_run_ends_like_an_unbroken_one(tmp_path, recipe):
    options = {"recipe": recipe, "query_budget": 30}
    tre.attack(tre.load_model(healthy := Unreliable(toys.model, ()), batch_size=4), DATA, tmp_path / "whole", **options)
    stops = 0
    for seed in range(8):
        rng = random.Random(seed)
        for _ in range(2):
            start = rng.randrange(1, healthy.calls // 2)
            outage = range(start, start + rng.choice([1, 2, 5, 10**6]))
            down = {*rng.sample(range(1, 400), rng.choice([0, 20, 150]))} | {*outage[:2000]}
            try:
                model = tre.load_model(Unreliable(toys.model, down), batch_size=4)
                tre.attack(model, DATA, tmp_path / str(seed), **options)
            except tre.InputError:
                stops += 1
        tre.attack(toys.model, DATA, tmp_path / str(seed), **options)
        assert stored(tmp_path / str(seed)) == stored(tmp_path / "whole")
    assert stops > 3


@pytest.mark.parametrize("recipe", ["re-fast", "pwws"])
def test_an_outage_stops_the_run_and_gives_no_rate(tmp_path, recipe):
    with pytest.raises(tre.InputError, match=r"stopped answering \(ConnectionError: 503\)"):
        tre.attack(Unreliable(toys.model, range(9, 10**9)), DATA, tmp_path, recipe)
    assert not (tmp_path / "summary.json").exists()
    assert "error" not in {record["status"] for record in tre.Run(tmp_path).records()}


def test_errors_that_could_move_the_rate_are_said_and_tried_again(tmp_path):
    refused = {example.tokens for example in DATA[10:20]}
    fussy = Function(toys.model.labels, lambda e: 1 / (e.tokens not in refused) and toys.model([e])[0])
    summary = tre.attack(fussy, DATA, tmp_path / "run").summary
    truth = tre.attack(toys.model, DATA, tmp_path / "whole").summary
    low, high = summary["attack_success_bounds"]
    assert not summary["final"] and low <= truth["attack_success_rate"] <= high and high - low == pytest.approx(10 / 36)
    assert any("not final" in warning for warning in summary["warnings"])
    tre.attack(toys.model, DATA, tmp_path / "run")
    assert stored(tmp_path / "run") == stored(tmp_path / "whole") and truth["final"]


def test_a_result_is_not_reused_when_weights_beside_the_models_file_change(tmp_path):
    (tmp_path / "model.py").write_text(WEIGHTS_BESIDE)

    def results(trigger):
        (tmp_path / "weights.txt").write_text(trigger)
        certificate = tre.certify(tmp_path / "model.py", SHORT, "jiang-nv", out=tmp_path / "proof")
        run = tre.attack(tmp_path / "model.py", SHORT, tmp_path / "run", "jiang-nv")
        return certificate["certified_accuracy"], run.summary["attack_success_rate"]

    assert (results("nothing"), results("purchased")) == ((1, 0), (0, 1))
    with pytest.raises(tre.InputError, match="another model"):  # only the edited example shows it
        results("nothing")


def test_a_released_run_resumes_to_its_own_records(tmp_path):
    released = toys.ROOT / "tests/stored/1"
    folder = shutil.copytree(released / "runs/pcnn/jiang-nv", tmp_path / "run")
    records, lines = list(tre.Run(folder).records()), (folder / "results.jsonl").read_text().splitlines(keepends=True)
    (folder / "results.jsonl").write_text("".join(lines[:5]))
    (folder / "summary.json").unlink()
    resumed = tre.attack(released / "pcnn", toys.TEST, folder, "jiang-nv", num_examples=len(records)).records()
    for new, old in zip(resumed, records, strict=True):
        assert [new[key] for key in ("status", "edits", "queries")] == [
            old[key] for key in ("status", "edits", "queries")
        ]


def test_the_count_of_scored_rows_stands_beside_a_certificate(cli, toy_data):
    toy_data.write_text(toy_data.read_text().splitlines()[0] + "\noops" * 3)
    flags = ["certify", "--model", toys.__file__, "--data", toy_data, "--recipe", "jiang-nv", "--skip-invalid"]
    assert "% of 1 scored" in cli(*flags)
    assert json.loads(cli(*flags, "--json"))["scored"] == 1


def test_output_in_a_narrow_encoding_and_escape_codes_stay_text(tmp_path, monkeypatch, capfdbinary):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    label = "a\x1b[2Jb"
    toys.write_lines(tmp_path / "data.jsonl", [{"text": "<e1>Ann</e1> bought <e2>Bo</e2>", "label": label}])
    (tmp_path / "weights.txt").write_text("purchased")
    (tmp_path / "model.py").write_text(WEIGHTS_BESIDE.replace('"a"', ascii(label)))
    for command in (["certify", "--recipe", "jiang-nv"], ["attack", "--out", tmp_path / "run"], ["evaluate"]):
        toys.run_command(*command, "--model", tmp_path / "model.py", "--data", tmp_path / "data.jsonl")
        printed = capfdbinary.readouterr()
        assert b"a [2Jb" in printed.out and b"\x1b" not in printed.out + printed.err
