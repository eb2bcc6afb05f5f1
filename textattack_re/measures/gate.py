"""Decides whether an audit is significantly worse than an earlier one, or past a limit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from textattack_re.core.check import ACCURACY
from textattack_re.core.record import ERROR, Record, true_labels
from textattack_re.formats.opennre import from_row
from textattack_re.measures.statistics import holm, mcnemar

ALPHA = 0.05

Outcomes = dict[str, dict[tuple[str, str], bool]]  # for accuracy and each check: (sentence, case) to whether it failed


def case_key(case: Mapping[str, Any]) -> str:
    """A search finds another text for each model, so there the sentence is the case."""
    return "" if case.get("searched") else from_row(case["perturbed"]).fingerprint + case["kind"]


def outcomes(records: Iterable[Record]) -> Outcomes:
    found: Outcomes = defaultdict(dict)
    for record in (record for record in records if record["status"] != ERROR):
        sentence = from_row(record["original"]).fingerprint
        found[ACCURACY][sentence, ""] = record["prediction_before"] not in true_labels(record)
        for case in record["cases"]:
            if case["failed"] is not None:
                found[case["check"]][sentence, case_key(case)] = case["failed"]
    return dict(found)


def against_baseline(before: Outcomes, after: Outcomes) -> dict[str, dict[str, Any]]:
    """On the cases that both have: a one-sided exact test over sentences, with Holm's correction over the checks."""
    compared = {}
    for name in (name for name in after if name in before):
        shared = before[name].keys() & after[name].keys()
        change = Counter[str]()
        for key in shared:
            change[key[0]] += after[name][key] - before[name][key]
        worse, better = sum(n > 0 for n in change.values()), sum(n < 0 for n in change.values())
        if shared:
            compared[name] = {
                "shared_cases": len(shared),
                "failure_rate_before": sum(before[name][key] for key in shared) / len(shared),
                "failure_rate_after": sum(after[name][key] for key in shared) / len(shared),
                "sentences_worse": worse,
                "sentences_better": better,
                "p": mcnemar(worse, better, one_sided=True),
            }
    for row, adjusted in zip(compared.values(), holm([row["p"] for row in compared.values()]), strict=True):
        row |= {"p_holm": float(adjusted), "significantly_worse": bool(adjusted < ALPHA)}
    return compared


def decide(audit: Mapping[str, Any], limits: Mapping[str, float]) -> dict[str, Any] | None:
    """None if no gate was asked for. What could not be measured does not pass."""
    conditions = [_limit(audit, name, limit) for name, limit in limits.items()]
    if audit["baseline"]:
        conditions += [_regression(name, row) for name, row in audit["baseline"]["comparisons"].items()]
    if conditions and not audit["final"]:
        message = f"{audit['errors']} examples ended in an error, so the rates are not final"
        conditions.append({"name": "errors", "kind": "errors", "holds": False, "message": message})
    return {"holds": all(each["holds"] for each in conditions), "conditions": conditions} if conditions else None


def _limit(audit: Mapping[str, Any], name: str, limit: float) -> dict[str, Any]:
    if name == ACCURACY:
        holds = audit[ACCURACY] >= limit
        message = f"accuracy is {audit[ACCURACY]:.1%}, and must be at least {limit:.1%}"
    elif (rate := audit["checks"][name]["failure_rate"]) is None:
        holds, message = False, f"{name} has a limit, but could not be measured. {audit['checks'][name]['reason']}"
    else:
        holds, message = rate <= limit, f"{name} fails in {rate:.1%} of its cases, and may in at most {limit:.1%}"
    return {"name": name, "kind": "limit", "holds": holds, "message": message}


def _regression(name: str, row: Mapping[str, Any]) -> dict[str, Any]:
    before, after = row["failure_rate_before"], row["failure_rate_after"]
    if name == ACCURACY:
        change = f"accuracy went from {1 - before:.1%} to {1 - after:.1%} on {row['shared_cases']:,} shared examples"
    else:
        change = f"{name} failures went from {before:.1%} to {after:.1%} on {row['shared_cases']:,} shared cases"
    judged = "significantly worse" if row["significantly_worse"] else "not significantly worse"
    message = f"{change}: {judged} (p = {row['p_holm']:.2g})"
    return {"name": name, "kind": "baseline", "holds": not row["significantly_worse"], "message": message}
