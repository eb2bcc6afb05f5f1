"""Turns examples into records. A job can be pickled, and sets itself up in the process that runs it."""

import functools
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textattack_re.data.dataset import BadRow
from textattack_re.data.example import EditSet, Example
from textattack_re.errors import ExampleError, InputError
from textattack_re.language.source import EditSource
from textattack_re.runs.catalogue import BUILT_IN
from textattack_re.runs.pool import Request, Scorer, Session, as_example_error, run_pooled
from textattack_re.runs.recipes import SearchPlan, edit_source, start_search
from textattack_re.runs.records import ERROR, FAILED, SKIPPED, SUCCESS, Record, prediction, record
from textattack_re.runs.settings import Settings
from textattack_re.search.goal import Aim, Goal
from textattack_re.search.problem import NOTHING_TO_CHANGE, PROVEN
from textattack_re.victims.engines import EXACT, build_engine
from textattack_re.victims.model import Model

Entries = Iterable[tuple[int, Example | BadRow]]
_MAX_REMEMBERED = 256  # scores for one example


@dataclass
class Job:
    """Scores the originals and nothing more. Attacks add `attack`."""

    model: Model
    settings: Settings

    def __post_init__(self) -> None:
        settings = self.settings
        self.goal = Goal(self.model.labels, settings.goal, settings.target_label, settings.no_relation_label)
        self.stand_ins: list[str] = []

    def __call__(self, entries: Entries) -> Iterator[Record]:
        return run_pooled((self.session(index, entry) for index, entry in entries), self.model.batch_size or 1)

    def warnings(self) -> list[str]:
        return []

    def session(self, index: int, example: Example | BadRow) -> Session:
        if isinstance(example, BadRow):
            return record(index, ERROR, example.message)
        before = None
        try:
            probabilities = (yield Request([example], self.model))[0].copy()
            before, label = prediction(self.model.labels, probabilities), self.model.labels.index(str(example.label))
            if before[0] != example.label:
                return record(index, SKIPPED, "already misclassified", example, before)
            if (aim := self.goal.aim(label)) is None:
                return record(index, SKIPPED, "the goal does not apply to this label", example, before)
            return (yield from self.attack(index, example, aim, probabilities))
        except ExampleError as error:
            return record(index, ERROR, str(error), example, before)

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        yield from ()
        return record(index, FAILED, "not attacked", example, prediction(self.model.labels, probabilities))

    def conclude(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray, found: "Found") -> Session:
        """The final check, which is free: the full-precision model is asked again about the very text recorded."""
        perturbed = found.perturbed or example.apply(found.edits)
        final = (yield Request([perturbed], self.model)) if found.edits else probabilities[None]
        success = bool(aim.judge(final).success[0])
        reason = "the success did not hold when checked again" if found.success and not success else found.reason
        before, after = (prediction(self.model.labels, row) for row in (probabilities, final[0]))
        status, reason = (SUCCESS, "succeeded") if success else (FAILED, reason)
        return record(index, status, reason, example, before, after, found.edits, perturbed, **found.counts)


@dataclass
class Found:
    """What a search claims."""

    edits: EditSet
    success: bool
    reason: str
    counts: dict[str, Any]
    perturbed: Example | None = None


@dataclass
class SearchJob(Job):
    source: EditSource
    engine: str = EXACT
    sample: Sequence[Example] = ()  # to trace the model with, for an engine that needs that

    def __post_init__(self) -> None:
        super().__post_init__()
        self.plan = SearchPlan.of(self.settings)
        self.plan.check(self.model, self.model.clusters)
        self._steer: Scorer = self.model
        if self.engine != EXACT:
            self._steer = functools.partial(self.model.score, engine=build_engine(self.engine, self.model, self.sample))

    def __reduce__(self) -> Any:
        return type(self), (self.model, self.settings, self.source, self.engine, self.sample)

    def warnings(self) -> list[str]:
        needs_scores = self.model.hard_label and self.plan.name in ("fast", "greedy")
        return (
            ["the model gives only labels, which leaves this search blind; use re-hard-label"] if needs_scores else []
        )

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        problem = self.plan.problem(example, self.source.sites(example), aim, probabilities, self.model)
        steps = start_search(self.plan, self.source, problem, self.settings.query_budget or math.inf)
        known: dict[EditSet, Any] = {}
        passes = 1
        try:
            batch = next(steps)
            while True:
                # Only the ensembles ask twice for one candidate.
                fresh = [edits for edits in batch if edits not in known] if known else batch
                rows = (yield from self._score(list(map(example.apply, fresh)), aim)) if fresh else np.empty(0)
                passes += len(fresh)
                if self.plan.name in ("worst-case", "cluster-aware"):
                    answers = dict(zip(fresh, rows.copy(), strict=True))
                    rows = np.stack([answers[edits] if edits in answers else known[edits] for edits in batch])
                    if len(known) < _MAX_REMEMBERED:
                        known |= answers
                batch = steps.send(aim.judge(rows))
        except StopIteration as stop:
            outcome = stop.value
        except InputError:
            raise
        except Exception as error:
            if self.plan.name != "gradient":  # the one search that calls the model itself
                raise
            raise as_example_error(error) from error
        proof = outcome.reason in (PROVEN, NOTHING_TO_CHANGE) and self.engine == EXACT
        counts = {"queries": outcome.queries, "forward_passes": passes, "proof": proof, "search": self.plan.name}
        found = Found(outcome.edits, outcome.success, outcome.reason, counts | outcome.notes)
        return (yield from self.conclude(index, example, aim, probabilities, found))

    def _score(self, candidates: list[Example], aim: Aim) -> Generator[Request, np.ndarray, np.ndarray]:
        rows = yield Request(candidates, self._steer)
        if self._steer is not self.model and len(claimed := np.flatnonzero(aim.judge(rows).success)):
            rows[claimed] = yield Request([candidates[i] for i in claimed], self.model)  # lest a search stop too soon
        return rows


def attack_job(
    model: Model, settings: Settings, examples: Iterable[Example], engine: str = EXACT, sample: Sequence[Example] = ()
) -> Job:
    if settings.recipe not in BUILT_IN:
        return SearchJob(model, settings, edit_source(settings, examples), engine, sample)
    if engine != EXACT:
        raise InputError(f"--engine cannot be used with {settings.recipe}, which TextAttack runs")
    from textattack_re.ta.built_in_job import BuiltInJob

    return BuiltInJob(model, settings)
