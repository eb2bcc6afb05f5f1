"""How often the attacks succeed: alone, together, and against other models."""

from collections.abc import Sequence
from typing import Any

from textattack_re.core.record import SUCCESS
from textattack_re.measures.scores import ratio
from textattack_re.reports.judging import NOT_JUDGED, OUT_OF_SCOPE, VALID, VALIDITY
from textattack_re.reports.study import Result, final_groups
from textattack_re.reports.table import Table
from textattack_re.reports.templates import examples_link
from textattack_re.reports.text import number, percent, percent_range


def link(result: Result, **filters: str) -> str:
    return examples_link(model=result.model, attack=result.attack, **filters)


def comparison(results: Sequence[Result]) -> Table:
    header = ["model", "attack", "examples", "accuracy", "success", "95% interval", "valid success"]
    header += [
        "accuracy under attack",
        "micro F1 under attack",
        "macro F1 under attack",
        "queries",
        "budget",
        "seconds",
    ]
    note = "Success and queries are over the correctly classified examples; the interval is Wilson's. "
    note += "Valid success counts only the successes that the judge finds fluent and true to the original."
    table = Table("comparison", "Attacks compared", header, note=note)
    for result in results:
        summary = result.summary
        table.add(
            result.model,
            result.attack,
            (summary["examples"], link(result)),
            result.rate(summary["accuracy"]),
            (result.rate(summary["attack_success_rate"]), link(result, outcome=SUCCESS)),
            percent_range(summary["attack_success_interval"] if result.is_final else None),
            _valid_success(result),
            *(result.rate(summary[f"{key}_under_attack"]) for key in ("accuracy", "micro_f1", "macro_f1")),
            number(summary["mean_queries"]),
            summary["settings"]["query_budget"] or "none",
            number(summary["seconds"]),
        )
    return table


def _valid_success(result: Result) -> str | tuple[str, str]:
    if result.validity is None:
        return NOT_JUDGED
    if result.validity["valid_successes"] is None:
        return OUT_OF_SCOPE
    return result.rate(result.valid_success), link(result, judge=VALID)


def validity(results: Sequence[Result]) -> Table:
    header = ["model", "attack", "successes", "judged", "valid", "valid success", "95% interval", "judge", "remark"]
    note = (
        "The judge is a model, and makes mistakes: the interval does not allow for them, and an attack that searches "
        "with the judge, such as re-natural, is flattered. A success that it cannot judge is not counted as valid."
    )
    table = Table("validity", "Successes that count", header, note=note)
    for result in results:
        if found := result.validity:
            successes, valid = result.summary["successes"], found["valid_successes"]
            table.add(
                result.model,
                result.attack,
                (successes, link(result, outcome=SUCCESS)),
                successes - found["unjudged_successes"],
                "n/a" if valid is None else valid,
                _valid_success(result),
                percent_range(found["valid_success_interval"] if result.is_final else None),
                result.measurements[VALIDITY]["tool"],
                found["judge_note"] or "",
            )
    return table


def worst_case_accuracy(runs: Sequence[Result]) -> float | None:
    shared = set.intersection(*(set(run.right_after) for run in runs))
    return ratio(sum(all(run.right_after[sentence] for run in runs) for sentence in shared), len(shared))


def worst_case(results: Sequence[Result]) -> Table:
    header = ["model", "attacks", "accuracy", "worst-case accuracy"]
    note = "An example counts only if the model stays right under every attack."
    table = Table("worst-case", "Worst case over all attacks", header, note=note)
    for runs in final_groups(results, lambda result: result.setting):
        attacks = ", ".join(run.attack for run in runs)
        table.add(runs[0].setting, attacks, percent(runs[0].summary["accuracy"]), percent(worst_case_accuracy(runs)))
    return table


def transfer(results: Sequence[Result]) -> Table:
    targets = list(dict.fromkeys(name for result in results for name in (result.model, *result.transfer)))
    note = (
        "The share of one model's adversarial examples that another gets wrong, as Jiang et al. count it. "
        "In brackets: the share among those whose original the other model gets right."
    )
    table = Table("transfer", "Transfer between models", ["attack", "made against", "examples", *targets], note=note)
    for result in sorted((result for result in results if result.transfer), key=lambda result: result.attack):
        cells = (_transferred(result.transfer.get(target)) for target in targets)
        table.add(result.attack, result.model, result.summary["successes"], *cells)
    return table


def _transferred(counts: dict[str, Any] | None) -> str:
    if not counts:
        return "–"
    wrong, flipped = ratio(counts["wrong"], counts["examples"]), ratio(counts["flipped"], counts["right_before"])
    return f"{percent(wrong)} ({percent(flipped)})"
