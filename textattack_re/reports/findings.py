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
    summary = runs[0].summary
    sentences = [
        f"{runs[0].setting} is right on {percent(summary['accuracy'])} of {len(runs[0].right_before):,} examples"
    ]
    sentences[0] += f", and stays right under every attack on {percent(worst_case_accuracy(runs))}."
    strongest = max(runs, key=lambda run: run.summary["attack_success_rate"] or 0)
    if rate := strongest.summary["attack_success_rate"]:
        sentences.append(f"The highest success is {percent(rate)}, by {strongest.attack}.")
    return " ".join(sentences)
