"""The report's plots. Each is as wide as one column of a paper."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import colormaps, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from textattack_re.core.files import atomic
from textattack_re.reports.outputs import PLOT_CREATOR
from textattack_re.reports.study import Result

_WIDTH = 3.3  # inches
_STYLE: Any = {
    "text.parse_math": False,  # labels are users' text
    "svg.hashsalt": "textattack-re",
    "pdf.fonttype": 42,  # publishers refuse the default, type 3
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def plotted(results: Sequence[Result], model: str) -> list[Result]:
    return [result for result in results if result.model == model and result.is_final and result.attempts]


@contextmanager
def _axes(title: str, height: float, paths: Sequence[Path]) -> Iterator[Axes]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(_WIDTH, height), layout="constrained")
        figure.suptitle(fill(title, 40, max_lines=2), fontsize=9)
        yield figure.subplots()
        for path in paths:
            with atomic(path) as temporary:
                metadata = {"Creator": PLOT_CREATOR, **_UNDATED[path.suffix]}
                figure.savefig(temporary, format=path.suffix[1:], metadata=metadata)


def plot_success(results: Sequence[Result], model: str, paths: Sequence[Path]) -> None:
    runs = plotted(results, model)
    with _axes(model, 1.2 + 0.26 * len(runs), paths) as axes:
        rates = 100 * np.array([run.summary["attack_success_rate"] for run in runs])
        intervals = 100 * np.array([run.summary["attack_success_interval"] for run in runs])
        rows = range(len(runs))
        axes.barh(
            rows,
            rates,
            0.7,
            xerr=abs(intervals.T - rates),
            color="#b9cbe6",
            label="all",
            capsize=2,
            error_kw={"lw": 0.8},
        )
        if any(run.valid_success is not None for run in runs):
            valid = axes.barh(
                rows, [100 * (run.valid_success or 0) for run in runs], 0.7, color="#1a56a8", label="valid"
            )
            notes = ["" if run.valid_success is not None else " not judged" for run in runs]
            axes.bar_label(valid, notes, fontsize=7)
            axes.figure.legend(frameon=False, loc="outside lower center", ncols=2)
        axes.set_yticks(rows, [fill(run.attack, 20, max_lines=2) for run in runs])
        axes.invert_yaxis()
        axes.set(xlabel="success (%)", xlim=(0, None))


def plot_queries(results: Sequence[Result], model: str, paths: Sequence[Path]) -> None:
    """An attack has the same colour for every model."""
    runs, attacks = plotted(results, model), list(dict.fromkeys(result.attack for result in results))
    palette = colormaps["tab10" if len(attacks) <= 10 else "tab20"]
    needed = [sorted(each.queries for each in run.attempts.values() if each.succeeded) for run in runs]
    most = max((count for counts in needed for count in counts), default=1) * 1.2 + 10
    columns = 2 if max(len(run.attack) for run in runs) <= 18 else 1
    with _axes(model, 2.2 + 0.16 * len(runs) / columns, paths) as axes:
        curves = []
        for run, counts in zip(runs, needed, strict=True):
            shares = 100 * np.array([*range(len(counts) + 1), len(counts)]) / len(run.attempts)
            colour = palette(attacks.index(run.attack) % palette.N)
            curves += axes.step([1, *counts, most], shares, where="post", color=colour, linewidth=1.2)
        axes.set(xscale="log", xlabel="query budget", ylabel="success within it (%)")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        names = [fill(run.attack, 44, max_lines=2) for run in runs]
        axes.figure.legend(curves, names, frameon=False, loc="outside lower center", ncols=columns)
