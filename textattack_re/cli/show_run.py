"""Prints a finished run."""

from itertools import islice
from typing import Any

from textattack_re.cli.show import open_console, percent, printable, table, warnings

_SHOWN = 3
_STYLES = {"head": "bold blue", "tail": "bold magenta", "edit": "bold red underline"}


def show_run(finished: Any) -> None:
    """A few successes before and after, and the summary."""
    from rich.text import Text

    from textattack_re.reports.highlight import highlight

    console, summary = open_console(), finished.summary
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
    if summary["enumerates"]:
        rows.append(("failures that are proofs", summary["proofs"]))
    table([*rows, ("run folder", finished.folder)])
    warnings(summary)
