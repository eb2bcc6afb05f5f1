"""Turns examples into records. A job can be pickled, and sets itself up in the process that runs it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import EditSet, Example
from textattack_re.core.goal import Aim, Goal
from textattack_re.core.record import ABSTAINED, ERROR, FAILED, SKIPPED, SUCCESS, Record
from textattack_re.engine.pool import MAX_OPEN, Request, Session, run_pooled
from textattack_re.engine.records import prediction, record
from textattack_re.formats.dataset import BadRow
from textattack_re.language.networks import running_on
from textattack_re.victims.model import Model

Entries = Iterable[tuple[int, Example | BadRow]]


@dataclass
class Found:
    """What a search claims."""

    edits: EditSet
    success: bool
    reason: str
    counts: dict[str, Any]
    perturbed: Example | None = None


class Job:
    """Scores the originals and nothing more. Attacks add `attack`."""

    files: tuple[Path, ...] = ()  # the user's, which define parts of the job
    derived: tuple[str, ...] = ()  # the files that are worked out from its records, beyond an attack's
    is_identified = True  # whether the settings say all that it does, so that its stored results can be reused
    proves = False  # whether its failures can be proofs, which no later look at the model could confirm

    def __init__(self, model: Model, goal: Goal | None = None) -> None:
        self.model, self.goal = model, goal or Goal()
        self.goal.check(model.labels)
        self.stand_ins: list[str] = []
        self.max_open = min(MAX_OPEN, 2 * model.batch_size)

    def __call__(self, entries: Entries) -> Iterator[Record]:
        sessions = (self.session(index, entry) for index, entry in entries)
        records = run_pooled(sessions, self.model.batch_size, self.max_open)
        while True:
            with running_on(self.model.device):  # never across a yield, where it would hold for the caller too
                done = next(records, None)
            if done is None:
                return
            yield done

    def warnings(self) -> list[str]:
        return list(self.model.warnings)

    def most_calls(self, sample: Sequence[Example]) -> int | None:
        """About the most that the model is asked for one example like these. None where there is no limit."""
        return 1

    def session(self, index: int, example: Example | BadRow) -> Session:
        if isinstance(example, BadRow):
            return record(index, ERROR, example.message)
        before = None
        try:
            probabilities = (yield Request([example], self.model))[0].copy()
            before = prediction(self.model.labels, probabilities)
            if before[0] not in example.labels:
                reason = "the model gave no answer" if before[0] == ABSTAINED else "already misclassified"
                return record(index, SKIPPED, reason, example, before)
            if (aim := self.goal.aim(self.model.labels, before[0], example.labels)) is None:
                return record(index, SKIPPED, "the goal does not apply to this label", example, before)
            return (yield from self.attack(index, example, aim, probabilities))
        except ExampleError as error:
            return record(index, ERROR, str(error), example, before)

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        yield from ()
        return record(index, FAILED, "not attacked", example, prediction(self.model.labels, probabilities))

    def conclude(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray, found: Found) -> Session:
        """The final check, which is free: the full-precision model is asked again about the very text recorded."""
        perturbed = found.perturbed or example.apply(found.edits)
        final = (yield Request([perturbed], self.model)) if found.edits else probabilities[None]
        success = bool(aim.judge(final).success[0])
        reason = "the success did not hold when checked again" if found.success and not success else found.reason
        before, after = (prediction(self.model.labels, row) for row in (probabilities, final[0]))
        status, reason = (SUCCESS, "succeeded") if success else (FAILED, reason)
        return record(index, status, reason, example, before, after, found.edits, perturbed, **found.counts)
