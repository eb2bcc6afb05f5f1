"""Scores a model on a data set, with no attack."""

from collections.abc import Iterable, Iterator
from typing import Any

from textattack_re.core.checked import Count, checked
from textattack_re.core.errors import InputError, log
from textattack_re.core.example import Example
from textattack_re.core.goal import Goal
from textattack_re.core.goal import no_relation_label as find_no_relation
from textattack_re.core.progress import track
from textattack_re.core.record import ABSTAINED, ERROR, Record
from textattack_re.engine.jobs import Job
from textattack_re.engine.running import announce_cost, stop_if_broken
from textattack_re.formats.dataset import BadRow, as_dataset, census, entries
from textattack_re.measures.facts import Fact, FactScores, facts_of
from textattack_re.measures.scores import Tally, classification_scores
from textattack_re.victims.load import as_model


@checked
def evaluate(
    model: Any,
    data: Any,
    *,
    num_examples: Count | None = None,
    no_relation_label: str | None = None,
    train_data: Any = None,
) -> dict[str, Any]:
    """Accuracy, micro and macro F1, the scores of each relation, and confusion counts.

    For relations there are also `precision`, `recall` and `pair_f1`, which asks only whether a pair is related.
    With `train_data` there is DocRED's `ign_f1`, which gives no credit for the facts that are in that data.
    """
    dataset = as_dataset(data)
    victim = as_model(model, dataset, no_relation_label, num_examples)
    found = census(dataset, victim.labels, num_examples)
    job = Job(victim, Goal(no_relation_label=no_relation_label))
    known = None if train_data is None else _known_facts(train_data)
    facts = FactScores(find_no_relation(victim.labels, no_relation_label), found.left_out, known)
    announce_cost(job, dataset, found.entries)
    waiting: dict[int, Example | BadRow] = {}
    errors: list[str] = []
    has_entities = False

    def numbered() -> Iterator[tuple[int, Example | BadRow]]:
        for index, entry in enumerate(entries(dataset, victim.labels, num_examples)):
            waiting[index] = entry
            yield index, entry

    def noting(records: Iterable[Record]) -> Iterator[Record]:
        nonlocal has_entities
        for record in records:
            example, answer = waiting.pop(record["index"]), record["prediction_before"]
            if isinstance(example, Example) and answer is not None:
                facts.add(example, None if answer == ABSTAINED else answer)
                has_entities |= bool(example.entities)
            if record["status"] == ERROR and record["original"] and len(errors) < 10:
                errors.append(f"{dataset.name}, example {record['index'] + 1}: {record['reason']}")
            yield record

    records = noting(stop_if_broken(job(numbered())))
    tally = Tally(track(records, "evaluating", found.entries), victim.labels, no_relation_label)
    if not tally.before:
        raise InputError(f"no example could be scored; {errors[0]}")
    for error in errors:
        log.warning("%s", error)
    return {
        **tally.counts(),
        "no_relation_label": tally.no_relation,
        "warnings": tally.warnings() + job.warnings(),
        **classification_scores(tally.before, tally.no_relation, facts.unfound),
        **(facts.scores() if has_entities else {}),
    }


def _known_facts(data: Any) -> set[Fact]:
    known = set[Fact]()

    def note(example: Example) -> None:
        if not example.entities:
            raise InputError("--train-data needs examples with entities")
        known.update(facts_of(example, example.labels))

    census(as_dataset(data), visit=note)
    return known
