"""A run's records as the page's cards."""

from collections.abc import Iterator

from textattack_re.core.record import ERROR, FAILED, SKIPPED, SUCCESS, Record, true_labels
from textattack_re.formats.opennre import from_row
from textattack_re.reports import cards
from textattack_re.reports.cards import Answer, Card
from textattack_re.reports.judging import INVALID, OUT_OF_SCOPE, VALID
from textattack_re.reports.study import Result

_BADGES = {
    SUCCESS: ("the attack succeeded", cards.BAD),
    FAILED: ("the attack failed", cards.GOOD),
    SKIPPED: ("not attacked", cards.NEUTRAL),
    ERROR: ("error", cards.WARN),
}


def run_cards(result: Result) -> Iterator[Card]:
    for record in result.records():
        status, verdict = record["status"], _verdict(record)
        yield cards.card(
            index=record["index"],
            labels=true_labels(record) if record["original"] else [],
            facets={
                "model": sorted({result.model, result.setting}),
                "attack": [result.attack],
                "outcome": [status],
                "judge": [verdict] if verdict else [],
            },
            rank=_rank(record),
            badges=[_BADGES[status], *_verdict_badge(record)],
            facts=[
                "" if status == SUCCESS else record["reason"],
                f"{result.attack} on {result.model}",
                "1 query" if record["queries"] == 1 else f"{record['queries']:,} queries",
            ],
            lines=_lines(record) if record["original"] else [],
        )


def _verdict(record: Record) -> str | None:
    return {True: VALID, False: INVALID, None: OUT_OF_SCOPE}[record["valid"]] if "valid" in record else None


def _verdict_badge(record: Record) -> list[tuple[str, str]]:
    if "valid" not in record:
        return []
    if record["valid"] is None:
        return [(f"not judged: {record['unjudged']}", cards.NEUTRAL)]
    text = f"judged {_verdict(record)} (validity {record['validity']:.2f})"
    return [(text, cards.WARN if record["valid"] else cards.NEUTRAL)]


def _rank(record: Record) -> float:
    """Valid successes, then those without a verdict, then invalid ones. In each, the sure ones lead."""
    if record["status"] != SUCCESS:
        return 0
    if record.get("valid") is None:
        return 1 + record["confidence_after"]
    return 2 * record["valid"] + record["validity"] * record["confidence_after"]


def _lines(record: Record) -> list[list[object]]:
    labels, original = true_labels(record), from_row(record["original"])
    before = Answer.of(record, "before", labels)
    if not record["edits"]:
        return cards.one_line(original, before)
    return cards.two_lines(original, before, from_row(record["perturbed"]), Answer.of(record, "after", labels))
