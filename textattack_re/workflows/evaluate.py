"""Scores a model on a data set, with no attack."""

from collections.abc import Iterable, Iterator
from typing import Any

from textattack_re.core.checked import Count, checked
from textattack_re.core.errors import InputError, log
from textattack_re.core.goal import Goal
from textattack_re.core.progress import track
from textattack_re.core.record import ERROR, Record
from textattack_re.engine.jobs import Job
from textattack_re.engine.running import announce_cost, stop_if_broken
from textattack_re.formats.dataset import as_dataset, census, entries
from textattack_re.measures.scores import Tally
from textattack_re.victims.load import as_model


@checked
def evaluate(
    model: Any, data: Any, *, num_examples: Count | None = None, no_relation_label: str | None = None
) -> dict[str, Any]:
    """Accuracy, micro and macro F1, the scores of each relation, and confusion counts."""
    dataset = as_dataset(data)
    victim = as_model(model, dataset)
    found = census(dataset, victim.labels, num_examples)
    job = Job(victim, Goal(no_relation_label=no_relation_label))
    announce_cost(job, dataset, found.entries)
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
        **tally.counts(),
        "no_relation_label": tally.no_relation,
        "warnings": tally.warnings() + job.warnings(),
        **tally.clean_scores(),
    }
