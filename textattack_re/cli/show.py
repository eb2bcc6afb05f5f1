"""Prints tables and examples. Users' text is never read as markup or as terminal codes."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from textattack_re.errors import log

_SHOWN = 3
_STYLES = {"head": "bold blue", "tail": "bold magenta", "edit": "bold red underline"}


def _console() -> Any:
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    if not console.is_terminal:
        console.width = 220
    return console


def printable(text: object) -> str:
    return re.sub("[\x00-\x1f\x7f-\x9f\u2029\ud800-\udfff]", " ", str(text))


def percent(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.1%}"


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    grid = Table(*header, show_header=bool(header), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    _console().print(grid, soft_wrap=False)


def warnings(result: dict[str, Any]) -> None:
    for warning in result["warnings"]:
        log.warning("warning: %s", warning)


def as_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2))


def run(finished: Any) -> None:
    """A few successes before and after, and the summary."""
    from rich.text import Text

    from textattack_re.analysis.highlight import highlight

    console, summary = _console(), finished.summary
    for record in islice((record for record in finished.records() if record["status"] == "success"), _SHOWN):
        before, after = (
            f"{record[f'prediction_{when}']} ({record[f'confidence_{when}']:.0%})" for when in ("before", "after")
        )
        console.print(Text(printable(f"{before} → {after}"), "bold"))
        for sign, parts in zip("-+", highlight(record, marked=True), strict=True):
            styled = ((printable(text), " ".join(_STYLES[role] for role in roles.split())) for text, roles in parts)
            console.print(Text.assemble(f"{sign} ", *styled))
        console.print()
    interval, queries = summary["attack_success_interval"], summary["mean_queries"]
    rows = [
        ("recipe", summary["recipe"] + "".join(f" (stand-in: {note})" for note in summary["stand_ins"])),
        (
            "succeeded / failed / skipped / errors",
            " / ".join(str(summary[k]) for k in ("successes", "failures", "skipped", "errors")),
        ),
        ("accuracy", percent(summary["accuracy"])),
        ("accuracy under attack", percent(summary["accuracy_under_attack"])),
        (
            "attack success rate",
            percent(summary["attack_success_rate"])
            + (" (95% interval {:.1%} to {:.1%})".format(*interval) if interval else ""),
        ),
        ("mean queries", "n/a" if queries is None else f"{queries:.1f}"),
        ("tokens changed", percent(summary["word_modification_rate"])),
    ]
    if summary["mean_backward_passes"]:
        rows.append(("mean backward passes", f"{summary['mean_backward_passes']:.1f}"))
    if summary["settings"]["recipe"] in ("re-worst-case", "re-cluster-aware"):
        rows.append(("failures that are proofs", summary["proofs"]))
    table([*rows, ("run folder", finished.folder)])
    warnings(summary)


def report(page: Any) -> None:
    """The report's first table, and where the rest is."""
    print(page.with_suffix(".md").read_text(encoding="utf-8").split("\n## ")[1].partition("\n")[2].strip())
    print(f"\nreport: {page}")
