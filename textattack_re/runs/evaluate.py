"""Scores a model on a data set, with no attack."""

from collections.abc import Iterable, Iterator
from typing import Any

from textattack_re.data.dataset import as_dataset, census, entries
from textattack_re.errors import InputError, log
from textattack_re.runs.attack import stop_if_broken
from textattack_re.runs.jobs import Job
from textattack_re.runs.progress import track
from textattack_re.runs.records import ERROR, Record
from textattack_re.runs.scoring import Tally, classification_scores
from textattack_re.runs.settings import Settings
from textattack_re.victims.load import as_model


def evaluate(
    model: Any, data: Any, *, num_examples: int | None = None, no_relation_label: str | None = None
) -> dict[str, Any]:
    """Accuracy, micro and macro F1, the scores of each relation, and confusion counts."""
    dataset, victim = as_dataset(data), as_model(model)
    found = census(dataset, victim.labels, num_examples)
    job = Job(victim, Settings(no_relation_label=no_relation_label))
    records = stop_if_broken(job(enumerate(entries(dataset, victim.labels, num_examples))))
    errors: list[str] = []

    def noting_errors(records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if record["status"] == ERROR and record["original"] and len(errors) < 10:
                errors.append(f"{dataset.name}, example {record['index'] + 1}: {record['reason']}")
            yield record

    tally = Tally(track(noting_errors(records), "evaluating", found.entries), victim.labels, no_relation_label)
    if not tally.before:
        raise InputError(f"no example could be scored; {errors[0]}")
    for error in errors:
        log.warning("%s", error)
    return {
        "examples": found.entries,
        "errors": tally.statuses[ERROR],
        "no_relation_label": tally.no_relation,
        "warnings": tally.warnings(),
        **classification_scores(tally.before, tally.no_relation),
    }
