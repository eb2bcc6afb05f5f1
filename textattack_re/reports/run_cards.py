"""A run's records as the page's cards."""

from collections.abc import Iterator

from textattack_re.core.record import ERROR, FAILED, SKIPPED, SUCCESS, Record, true_labels
from textattack_re.formats.opennre import from_row
from textattack_re.reports import cards
from textattack_re.reports.cards import Answer, Card
from textattack_re.reports.study import Result

_BADGES = {
    SUCCESS: ("the attack succeeded", cards.BAD),
    FAILED: ("the attack failed", cards.GOOD),
    SKIPPED: ("not attacked", cards.NEUTRAL),
    ERROR: ("error", cards.WARN),
}


def run_cards(result: Result) -> Iterator[Card]:
    for record in result.run.records():
        status = record["status"]
        yield cards.card(
            index=record["index"],
            labels=true_labels(record) if record["original"] else [],
            facets={"model": sorted({result.model, result.setting}), "attack": [result.attack], "outcome": [status]},
            rank=record["confidence_after"] if status == SUCCESS else 0,
            badges=[_BADGES[status]],
            facts=[
                "" if status == SUCCESS else record["reason"],
                f"{result.attack} on {result.model}",
                "1 query" if record["queries"] == 1 else f"{record['queries']:,} queries",
            ],
            lines=_lines(record) if record["original"] else [],
        )


def _lines(record: Record) -> list[list[object]]:
    labels, original = true_labels(record), from_row(record["original"])
    before = Answer.of(record, "before", labels)
    if not record["edits"]:
        return cards.one_line(original, before)
    return cards.two_lines(original, before, from_row(record["perturbed"]), Answer.of(record, "after", labels))
