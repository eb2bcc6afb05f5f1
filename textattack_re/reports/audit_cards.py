"""An audit's cases, and the examples that the model gets wrong as they are, as the page's cards."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from textattack_re.core.check import ACCURACY
from textattack_re.core.example import Example
from textattack_re.core.record import ERROR, Record, true_labels
from textattack_re.engine.run_folder import Run
from textattack_re.formats.opennre import from_row
from textattack_re.measures import gate
from textattack_re.reports import cards
from textattack_re.reports.cards import Answer, Card

MOST_LISTED = 5_000  # for each check and outcome, so that a browser can open the audit of any corpus
FAILED, PASSED, NO_ANSWER = "failed", "passed", "no answer"
WORSE, BETTER = "newly fails", "newly passes"

_OUTCOMES = {True: (FAILED, cards.BAD), False: (PASSED, cards.GOOD), None: (NO_ANSWER, cards.NEUTRAL)}
_FAULTS = {
    "keep": "but should keep its answer",
    "drop": "but should drop the relation",
    "reverse": "but should answer otherwise",
    "unrelated": "but should find no relation",
}


class AuditCards:
    def __init__(self, folder: Path, earlier: gate.Outcomes) -> None:
        self.left_out = 0
        self._earlier = earlier
        self._kept: dict[tuple[str, str], list[tuple[float, int, Card]]] = defaultdict(list)
        listed = (card for record in Run(folder).records() if record["status"] != ERROR for card in self._of(record))
        for position, card in enumerate(listed):
            kept = self._kept[card["facets"]["check"][0], card["facets"]["outcome"][0]]
            heapq.heappush(kept, (card["rank"], -position, card))
            if len(kept) > MOST_LISTED:
                heapq.heappop(kept)
                self.left_out += 1

    def __iter__(self) -> Iterator[Card]:
        return (card for kept in self._kept.values() for _, _, card in sorted(kept, reverse=True))

    def _of(self, record: Record) -> Iterator[Card]:
        original = from_row(record["original"])
        sentence, before = original.fingerprint, Answer.of(record, "before", true_labels(record))
        change = self._change(ACCURACY, (sentence, ""), not before.is_right)
        lines = cards.one_line(original, before)
        yield _card(record, ACCURACY, "", not before.is_right, change, record["confidence_before"], lines)
        for case in record["cases"]:
            check, failed = case["check"], case["failed"]
            change = self._change(check, (sentence, gate.case_key(case)), failed) if self._earlier else None
            lines = _lines(original, before, case)
            yield _card(record, check, case["kind"], failed, change, case["confidence_after"], lines)

    def _change(self, check: str, key: tuple[str, str], failed: bool | None) -> str | None:
        failed_before = self._earlier.get(check, {}).get(key)
        if failed is None or failed_before in (None, failed):
            return None
        return WORSE if failed else BETTER


def _lines(original: Example, before: Answer, case: Mapping[str, Any]) -> list[list[Any]]:
    changed = from_row(case["perturbed"])
    after = Answer(case["prediction_after"], case["confidence_after"], not case["failed"], _FAULTS[case["expect"]])
    if (changed.text, changed.entities) == (original.text, original.entities):
        return cards.one_line(original, after)
    return cards.two_lines(original, before, changed, after)


def _card(
    record: Record,
    check: str,
    kind: str,
    failed: bool | None,
    change: str | None,
    confidence: float,
    lines: list[list[Any]],
) -> Card:
    outcome, tone = _OUTCOMES[failed]
    # Among answers that the page shows as equally sure, short sentences are the quickest to read.
    rank = round(confidence, 2) - min(len(record["original"]["token"]), 99) / 10_000
    return cards.card(
        index=record["index"],
        labels=true_labels(record),
        facets={
            "check": [check],
            "outcome": [outcome],
            "kind": [kind] if kind else [],
            "baseline": [change] if change else [],
        },
        rank=rank,
        badges=[(change or outcome, tone)],
        facts=[f"{check}: {kind}" if kind else check],
        lines=lines,
    )
