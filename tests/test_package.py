import importlib.util
import os
import subprocess
import sys
import zipfile

import pytest

import textattack_re as tre
from tests import toys
from tests.toys import ROOT
from textattack_re.core.errors import QUIET_TENSORFLOW

PACKAGE = ROOT / "textattack_re"


def python(script, **options):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, **options).stdout


def test_help_reading_encoding_and_a_plain_attack_need_neither_torch_nor_textattack(clusters, toy_data, tmp_path):
    clusters.save(tmp_path / "clusters")
    tre.attack(toys.model, toy_data, tmp_path / "warm")
    flags = [
        "attack",
        "--model",
        toys.__file__,
        "--data",
        str(toy_data),
        "--out",
        str(tmp_path / "run"),
        "--clusters",
        str(tmp_path / "clusters"),
    ]
    script = (
        "import sys; from textattack_re.cli import build_parser, main; build_parser().format_help()\n"
        f"assert 'numpy' not in sys.modules and main({flags}) == 0\n"
        "print({'torch', 'textattack', 'nltk', 'transformers', 'pattern'} & set(sys.modules))"
    )
    assert python(script).endswith("set()\n")


def test_importing_every_public_name_writes_nothing_and_changes_no_global_state(tmp_path):
    state = "(dict(os.environ), sys.path[:], random.getstate(), logging.root.level, logging.root.handlers[:])"
    script = (
        f"import logging, os, random, socket, sys; socket.socket.connect = None; before = {state}\n"
        f"from textattack_re import *; print(before == {state}, 'textattack' in sys.modules)"
    )
    assert python(script, env=os.environ | {"HOME": str(tmp_path)}) == "True False\n"
    assert not list(tmp_path.iterdir())


def test_tensorflow_comes_only_when_it_is_needed_and_then_without_noise():
    if not importlib.util.find_spec("tensorflow_hub"):
        pytest.skip("the extra `use` is not installed")
    script = (
        "import sys; from textattack_re import ta; assert 'tensorflow' not in sys.modules\n"
        "from textattack_re.measures.text_metrics import import_tensorflow_hub; import_tensorflow_hub()"
    )
    plain = {name: value for name, value in os.environ.items() if name not in QUIET_TENSORFLOW}
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=plain)
    assert (finished.returncode, finished.stderr) == (0, "")


def test_the_wheel_holds_every_data_file(tmp_path):
    import shutil

    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(PACKAGE, tmp_path / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=tmp_path, check=True, capture_output=True
    )
    wanted = {str(path.relative_to(tmp_path)) for path in (tmp_path / PACKAGE.name).rglob("*") if path.is_file()}
    assert wanted <= set(zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist())


def test_the_example_model(cli):
    assert "accuracy" in cli("evaluate", "--model", ROOT / "examples/own_model.py:model", "--data", toys.TEST)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "--model", toys.__file__, "--data", "missing.jsonl"], "missing.jsonl: no such file"),
        (["evaluate", "--model", "./missing", "--data", toys.TEST], "no such model"),
        (["evaluate", "--model", f"{toys.__file__}:nothing", "--data", toys.TEST], "defines no 'nothing'"),
        (["evaluate", "--model", toys.__file__, "--data", toys.TEST, "--clusters", toys.TEST], "clusters file"),
        (
            ["train", "--arch", "pcnn", "--data", toys.TEST, "--out", "m", "--query-budget", "5"],
            "without --adversarial",
        ),
        (["certify", "--model", toys.__file__, "--data", toys.TEST, "--recipe", "pwws"], "does not list its edits"),
        (
            ["compare", "--model", toys.__file__, "--data", toys.TEST, "--out", "c", "--word-vectors", "v"],
            "cannot be used",
        ),
        (["report", ".", "--out", "r.html"], "no run folder"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    error = cli(*arguments, expect=2)
    assert message in error and error.count("\n") == 1
    assert not list(tmp_path.iterdir())
