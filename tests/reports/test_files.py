import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import textattack_re as tre
from tests import toys
from tests.reports.helpers import DATA, adding, column, fooled
from textattack_re.reports import export
from textattack_re.reports.latex import to_latex
from textattack_re.reports.table import Table

NAME = "=SUM(1)\x1b[31m $\\x^$ <b>_&{}|"


@pytest.mark.parametrize("name", ["paper.html", "paper.tex", "paper.md", "paper-weakest.csv", "paper-queries-weak.pdf"])
def test_a_users_file_is_kept_and_nothing_is_written(cli, study, tmp_path, name, monkeypatch):
    monkeypatch.setattr("textattack_re.reports.report.Measurer", None)
    (tmp_path / name).write_text("my work")
    assert f"{name} exists" in cli("report", study, "--out", tmp_path / "paper.html", expect=2)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "my work")]


def test_our_own_output_is_replaced_until_the_user_writes_in_it(cli, study, tmp_path, without_plots):
    folder = shutil.copytree(study, tmp_path / "study")
    command = ("report", folder / "weak", "--out", folder / "report.html", "--no-text-metrics")
    cli(*command)
    assert not (folder / "report-paired-models.csv").exists()
    for name in ("report.tex", "report.md"):
        with (folder / name).open("a") as stream:
            stream.write("\nWe conclude that...\n")
        assert f"{name} exists" in cli(*command, expect=2)
        cli(*command, "--overwrite")
        assert "We conclude" not in (folder / name).read_text()


@pytest.mark.parametrize("name", ["report.md", "not-run.json", "m/then/notes.txt"])
def test_compare_checks_its_outputs_before_it_asks_a_model(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("my work")
    with pytest.raises(tre.InputError, match=r"did not write it|holds other files"):
        tre.compare({"m": fooled()}, DATA, tmp_path, [adding("once"), adding("then")], text_metrics=False)
    assert not (tmp_path / "m/once").exists()


def test_names_stay_text_in_exports_plots_and_the_terminal(cli, tmp_path, request):
    model = toys.Function([*fooled().labels[:2], NAME], fooled(once=9).function)
    tre.compare({NAME: model}, DATA, tmp_path, adding("once", "_" + NAME), text_metrics=False)
    for path in tmp_path.glob("report*"):
        assert path.suffix == ".pdf" or b"\x1b" not in path.read_bytes()
    assert column(tmp_path, "weakest", "turns into")[0].startswith("'=SUM(1)\\x1b[31m")
    assert r"\$\\x^\$ \<b\>\_\&{}\|" in (tmp_path / "report.md").read_text()
    assert r"\${\textbackslash}" in (tmp_path / "report.tex").read_text()
    plots = list(tmp_path.glob("*.svg"))
    assert len(plots) == 2 and all(ElementTree.parse(plot) and "_=SUM(1)" in plot.read_text() for plot in plots)
    request.getfixturevalue("without_plots")
    printed = cli("report", tmp_path, "--out", tmp_path / "report.html", "--no-text-metrics")
    assert "\\x1b[31m" in printed and "\x1b" not in printed


def test_a_formula_is_not_run_by_a_spreadsheet():
    assert export.to_csv(Table("k", "T", ["@a", "b"], [["+1", " -2"]])).split() == ["\ufeff'@a,b", "'+1,'", "-2"]


def test_a_wide_latex_table_is_split_and_each_part_names_its_rows():
    header = ["model", "attack", *(f"figure{i}" for i in range(20))]
    text = to_latex([Table("k", "T", header, [["m", "a", *(f"{i}.5%" for i in range(20))]])])
    assert text.count("\nm & a & ") == text.count(r"\toprule") > 1
    assert re.findall(r"(\d+)\.5\\%", text) == list(map(str, range(20))) and "resizebox" not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_fits_a_two_column_paper(study, tmp_path):
    odd = Table("k", "T", ["a", "b", NAME], [["[1] *", 'Clérigos ~#%"', NAME.replace("\x1b", "")]])
    preamble = (
        r"\documentclass[twocolumn,11pt,a4paper]{article}\usepackage[margin=2.5cm]{geometry}\usepackage{booktabs}"
    )
    body = (study / "report.tex").read_text() + to_latex([odd])
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}Text.{body}\end{{document}}")
    result = subprocess.run(
        ["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"], cwd=tmp_path, capture_output=True
    )
    assert result.returncode == 0 and b"Overfull" not in result.stdout and b"too large" not in result.stdout
