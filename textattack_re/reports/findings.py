"""A report's result in plain sentences."""

from collections.abc import Sequence

from textattack_re.reports.study import Result, final_groups
from textattack_re.reports.tables.success import worst_case_accuracy
from textattack_re.reports.text import counted, percent


def findings(results: Sequence[Result]) -> list[str]:
    attacks, models = {result.attack for result in results}, {result.model for result in results}
    opening = f"{counted(len(attacks), 'attack')} on {counted(len(models), 'model')}"
    return [opening, *map(_finding, final_groups(results, lambda result: result.setting))]


def _finding(runs: Sequence[Result]) -> str:
    first = runs[0]
    sentences = [
        f"{first.setting} is right on {percent(first.summary['accuracy'])} of {len(first.right_before):,} examples, "
        f"and on {percent(worst_case_accuracy(runs))} when every attack may try."
    ]
    strongest = max(runs, key=lambda run: run.summary["attack_success_rate"] or 0)
    if not (rate := strongest.summary["attack_success_rate"]):
        return f"{sentences[0]} No attack succeeds."
    sentences.append(f"Success is highest for {strongest.attack}, at {percent(rate)}.")
    most_valid = max(runs, key=lambda run: run.valid_success or 0)
    if most_valid.valid_success:
        sentences.append(f"Valid success is highest for {most_valid.attack}, at {percent(most_valid.valid_success)}.")
    elif any(run.valid_success == 0 and run.summary["successes"] for run in runs):
        sentences.append("The judge accepts none of the successes that it rated.")
    return " ".join(sentences)
