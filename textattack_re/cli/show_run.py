"""Prints a finished run."""

from collections.abc import Iterator
from heapq import nlargest
from typing import Any

from textattack_re.cli.show import lines, open_console, percent, printable, table, warnings

_SHOWN = 3
_STYLES = {"head": "bold blue", "tail": "bold magenta", "edit": "bold red underline"}


def show_run(finished: Any) -> None:
    """A few successes before and after, the most valid if they were judged, and the summary."""
    summary = finished.summary
    successes = (record for record in finished.records() if record["status"] == "success")
    for record in nlargest(_SHOWN, successes, key=lambda record: record.get("validity") or 0):
        _show_success(record)
    table([*_rates(summary), *_costs(summary), ("run folder", finished.folder)])
    if summary.get("judge_note"):
        lines([f"Note: {summary['judge_note']}."])
    elif "judge" not in summary and summary["successes"] and summary["keeps_meaning"]:
        lines(
            ["These successes are unjudged, and may be bad English or mean something else; --judge counts the valid."]
        )
    warnings(summary)


def _show_success(record: dict[str, Any]) -> None:
    from rich.text import Text

    from textattack_re.reports.highlight import highlight

    console = open_console()
    before, after = (
        f"{record[f'prediction_{when}']} ({record[f'confidence_{when}']:.0%})" for when in ("before", "after")
    )
    validity = "" if record.get("validity") is None else f", validity {record['validity']:.0%}"
    console.print(Text(printable(f"{before} → {after}{validity}"), "bold"))
    for sign, parts in zip("-+", highlight(record, marked=True), strict=True):
        styled = ((printable(text), " ".join(_STYLES[role] for role in roles.split())) for text, roles in parts)
        console.print(Text.assemble(f"{sign} ", *styled))
    console.print()


def _rates(summary: dict[str, Any]) -> Iterator[tuple[str, object]]:
    yield "recipe", summary["recipe"] + "".join(f" (stand-in: {note})" for note in summary["stand_ins"])
    counts = (str(summary[key]) for key in ("successes", "failures", "skipped", "errors"))
    yield "succeeded / failed / skipped / errors", " / ".join(counts)
    if summary["failures_on_another_wrong_label"]:
        yield "failures that end on another wrong label", summary["failures_on_another_wrong_label"]
    if summary["abstentions"]:
        yield "skipped because the model gave no answer", summary["abstentions"]
    doubt = "" if summary["final"] else " (not final)"
    yield "accuracy", percent(summary["accuracy"]) + doubt
    yield "accuracy under attack", percent(summary["accuracy_under_attack"]) + doubt
    if summary["final"]:
        yield "attack success rate", _with_interval(summary, "attack_success")
    else:
        yield "attack success rate", "between {:.1%} and {:.1%}".format(*summary["attack_success_bounds"]) + doubt
    if "judge" in summary:
        yield "valid success rate", _with_interval(summary, "valid_success") + doubt
        yield "judge", summary["judge"]
    if summary["varies"]:
        yield "repeatable", "no: the model's answers vary between calls, so some successes may be chance"


def _with_interval(summary: dict[str, Any], name: str) -> str:
    interval = summary[f"{name}_interval"]
    return percent(summary[f"{name}_rate"]) + (" (95% interval {:.1%} to {:.1%})".format(*interval) if interval else "")


def _costs(summary: dict[str, Any]) -> Iterator[tuple[str, object]]:
    yield "mean queries", "n/a" if summary["mean_queries"] is None else f"{summary['mean_queries']:.1f}"
    yield "tokens changed", percent(summary["word_modification_rate"])
    if summary["mean_backward_passes"]:
        yield "mean backward passes", f"{summary['mean_backward_passes']:.1f}"
    if summary["enumerates"]:
        yield "failures that are proofs", summary["proofs"]
