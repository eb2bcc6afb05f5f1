"""Blocks marked `sh` and `python` are run. Those that install, or need other data, are marked `console`."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.toys import ROOT
from textattack_re.cli import main
from textattack_re.victims.loader import LOADERS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    for name in ("examples", "recipes"):
        shutil.copytree(ROOT / name, folder / name)
    assert main(["demo", "--out", str(folder / "demo")]) == 0
    return folder


def run_block(language, block, cli, monkeypatch):
    if file := re.match(r"# (\w+\.py)\n", block):
        Path(file[1]).write_text(block)
    elif language == "python":
        exec(block, {})
    else:
        for line in filter(str.strip, block.replace("\\\n", " ").splitlines()):
            run_line(*shlex.split(line, comments=True), cli=cli, monkeypatch=monkeypatch)


def run_line(program, *arguments, cli, monkeypatch):
    if program == "export":
        for assignment in arguments:
            monkeypatch.setenv(*assignment.split("="))
    elif program == "python":
        monkeypatch.setattr(sys, "argv", list(arguments))
        runpy.run_path(arguments[0], run_name="__main__")
    elif program == "textattack":  # the unmodified program has a test of its own
        cli("textattack", *arguments)
    else:
        cli(*arguments)


def test_the_demo_ends_in_an_audit(demo):
    for name in ("train.tsv", "test.tsv", "model", "run/summary.json", "audit/audit.json", "audit/report.html"):
        assert (demo / "demo" / name).exists()


@pytest.mark.parametrize("page", ["README.md", "docs/extending.md"])
def test_the_examples_run(demo, cli, monkeypatch, page):
    monkeypatch.chdir(demo)
    monkeypatch.setenv("NLTK_DATA", str(demo / "nltk_data"))
    monkeypatch.setattr("textattack_re.cli.setup.textattack_marker", lambda: demo / "marker")
    monkeypatch.setattr(LOADERS, "_parts", dict(LOADERS.all()))
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert len(blocks) > 3
    for language, block in blocks:
        run_block(language, block, cli, monkeypatch)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.S), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"
