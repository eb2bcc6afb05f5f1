"""Turns a check's cases into a failure rate, an interval and a verdict."""

import heapq
from collections import Counter, defaultdict
from typing import Any

from textattack_re.core.check import Check
from textattack_re.measures.scores import wilson_interval

PASS, WARN, FAIL, NOT_APPLICABLE = "pass", "warn", "fail", "not applicable"
_SHOWN = 5


class Rate:
    """Failures among cases. The cases of one sentence tend to fail together, which the interval allows for."""

    def __init__(self) -> None:
        self._cases, self._failures = Counter[int](), Counter[int]()

    def add(self, sentence: int, failed: bool) -> None:
        self._cases[sentence] += 1
        self._failures[sentence] += failed

    def summary(self) -> dict[str, Any]:
        cases, failures, sentences = self._cases.total(), self._failures.total(), len(self._cases)
        counts = {"cases": cases, "failures": failures, "sentences": sentences}
        if not cases:
            return counts | {"failure_rate": None, "interval": None}
        rate = failures / cases
        variance = sum((self._failures[key] - rate * count) ** 2 for key, count in self._cases.items()) / cases**2
        # Wilson's interval, for as many independent cases as would vary as much.
        independent = min(max(rate * (1 - rate) / variance, sentences), cases) if variance else sentences
        low, high = wilson_interval(rate * independent, independent) or (0, 1)
        return counts | {"failure_rate": rate, "interval": [min(low, rate), max(high, rate)]}


class CheckTally:
    def __init__(self) -> None:
        self._rate, self._abstentions = Rate(), 0
        self._by_relation: dict[str, Rate] = defaultdict(Rate)
        self._by_kind: dict[str, Rate] = defaultdict(Rate)
        self._confident: list[tuple[tuple[bool, float, int], int, dict[str, Any]]] = []

    def add(self, case: dict[str, Any]) -> None:
        """`case` is a line of cases.jsonl."""
        if case["failed"] is None:
            self._abstentions += 1
            return
        for rate in (self._rate, self._by_relation[case["relation"]], self._by_kind[case["kind"]]):
            rate.add(case["index"], case["failed"])
        if case["failed"] and all(case["index"] != -entry[1] for entry in self._confident):
            heapq.heappush(self._confident, (_worth_showing(case), -case["index"], case))
            if len(self._confident) > _SHOWN:
                heapq.heappop(self._confident)

    def summary(self, check: type[Check] | Check, reason: str) -> dict[str, Any]:
        """`reason` is given if there is no case."""
        rate = self._rate.summary()
        shown = ("index", "kind", "relation", "original_text", "text", "prediction_after", "confidence_after")
        return {
            "verdict": _verdict(rate, check),
            **rate,
            "reason": None if rate["cases"] else reason,
            "abstentions": self._abstentions,
            "question": check.question(),
            "assumption": check.assumption,
            "failure": check.failure,
            "advice": check.advice,
            "thresholds": {WARN: check.warn_above, FAIL: check.fail_above},
            "relations": _worst("relation", self._by_relation),
            "kinds": _worst("kind", self._by_kind),
            "confident_failures": [
                {key: case[key] for key in shown} for _, _, case in sorted(self._confident, reverse=True)
            ],
        }


def _worth_showing(case: dict[str, Any]) -> tuple[bool, float, int]:
    """The surest, and of those the shortest. An unchanged sentence comes last, as its label may be what is wrong."""
    return case["text"] != case["original_text"], round(case["confidence_after"], 2), -len(case["original_text"])


def _verdict(rate: dict[str, Any], check: type[Check] | Check) -> str:
    if not rate["cases"]:
        return NOT_APPLICABLE
    if rate["failure_rate"] > check.fail_above and rate["interval"][0] > check.warn_above:
        return FAIL
    return WARN if rate["failure_rate"] > check.warn_above else PASS


def _worst(key: str, rates: dict[str, Rate]) -> list[dict[str, Any]]:
    """By the interval's lower end, so that one unlucky sentence does not top the list."""
    rows = [{key: name, **rate.summary()} for name, rate in rates.items()]
    failing = [row for row in rows if row["failures"]]
    return sorted(failing, key=lambda row: (-row["interval"][0], row[key]))[:_SHOWN]
