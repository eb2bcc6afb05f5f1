"""The report's plots, as SVG."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from textattack_re.reports.study import Result

# Labels are users' text, so nothing in them is read as mathematics.
_STYLE: Any = {
    "text.parse_math": False,
    "svg.hashsalt": "textattack-re",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def success_plots(results: Sequence[Result]) -> dict[str, str]:
    """For each model: success with its interval, and success against queries."""
    attacks = list(dict.fromkeys(result.attack for result in results))
    palette = colormaps["tab10" if len(attacks) <= 10 else "tab20"]
    plots = {}
    for model in dict.fromkeys(result.model for result in results):
        runs = [result for result in results if result.model == model and result.succeeded]
        most = max((queries for run in runs for queries in run.success_queries), default=1) * 1.2 + 10
        with rc_context(_STYLE):
            figure = Figure(figsize=(10, max(2.8, 0.3 * len(runs) + 1)), layout="constrained")
            bars, curves = figure.subplots(1, 2)
            for run in runs:
                colour = palette(attacks.index(run.attack) % palette.N)
                rate, (low, high) = (
                    100 * run.summary["attack_success_rate"],
                    100 * np.array(run.summary["attack_success_interval"]),
                )
                bars.barh(run.attack, rate, xerr=[[max(rate - low, 0)], [max(high - rate, 0)]], color=colour, capsize=2)
                queries = [1, *sorted(run.success_queries), most]
                shares = 100 * np.minimum(np.arange(len(queries)), len(queries) - 2) / len(run.succeeded)
                curves.step(queries, shares, where="post", color=colour, label=run.attack)
            bars.invert_yaxis()
            bars.set(xlabel="success (%), with 95% intervals", title=model)
            curves.set(xscale="log", xlabel="query budget", ylabel="success within it (%)")
            curves.xaxis.set_major_formatter("{x:g}")
            curves.xaxis.set_minor_formatter("")
            if runs:
                curves.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
            stream = io.StringIO()
            figure.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
        plots[model] = stream.getvalue()
    return plots
