"""Attacks each example with a recipe's own search."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.example import EditSet, Example
from textattack_re.core.goal import Aim
from textattack_re.core.problem import MAX_COMBINATIONS, NOTHING_TO_CHANGE, PROVEN, Problem
from textattack_re.core.protocols import Scorer
from textattack_re.engine.jobs import Found, Job
from textattack_re.engine.plan import Plan, check_search
from textattack_re.engine.pool import Request, Session, as_example_error
from textattack_re.search.priors import bytes_held
from textattack_re.victims.engines import EXACT, build_engine
from textattack_re.victims.model import Model

_MAX_REMEMBERED = 256  # scores for one example
_OPEN_WHEN_SLOW = 8
_USUAL_MOST_QUERIES = 250  # of the searches that do not try every edit


class SearchJob(Job):
    def __init__(self, model: Model, plan: Plan, engine: str = EXACT, sample: Sequence[Example] = ()) -> None:
        """`sample` is to trace the model with, for an engine that needs that."""
        super().__init__(model, plan.goal)
        check_search(plan.search, model, model.clusters)
        self.plan, self.engine, self._sample = plan, engine, sample
        self.files, self.is_identified, self.proves = plan.files, plan.is_ours, plan.search.enumerates
        if any(part.edits.is_slow for part in plan.parts):
            self.max_open = _OPEN_WHEN_SLOW
        self._steer: Scorer = model if engine == EXACT else model.scorer(build_engine(engine, model, sample))

    def __reduce__(self) -> Any:
        return type(self), (self.model, self.plan, self.engine, self._sample)

    def warnings(self) -> list[str]:
        found = super().warnings()
        if self.model.usage.hard_label and self.plan.search.needs_scores:
            found.append("the model gives only labels, which leaves this search blind; use re-hard-label")
        return found

    def most_calls(self, sample: Sequence[Example]) -> int | None:
        settings = self.plan.settings
        if settings.query_budget:
            return settings.query_budget + 1  # with the final check
        singles = max((sum(map(len, self.plan.sites(example))) for example in sample), default=0)
        combinations = settings.max_combinations or MAX_COMBINATIONS
        return max(singles, _USUAL_MOST_QUERIES) + (combinations if self.plan.search.enumerates else 0)

    def problem(self, example: Example, aim: Aim, probabilities: np.ndarray) -> Problem:
        return self.plan.problem(example, aim, probabilities, self.model)

    def attack(self, index: int, example: Example, aim: Aim, probabilities: np.ndarray) -> Session:
        problem, search = self.problem(example, aim, probabilities), self.plan.search
        steps = self.plan.start(problem)
        known: dict[EditSet, np.ndarray] = {}
        passes, abstained, held = 1, 0, bytes_held(problem)
        batch = self._advance(steps, None)
        while isinstance(batch, list):
            fresh = [edits for edits in batch if edits not in known] if known else batch
            rows = (yield from self._score(list(map(example.apply, fresh)), aim, held)) if fresh else np.empty(0)
            passes += len(fresh)
            if search.repeats:
                answers = dict(zip(fresh, rows.copy(), strict=True))
                rows = np.stack([answers[edits] if edits in answers else known[edits] for edits in batch])
                if len(known) < _MAX_REMEMBERED:
                    known |= answers
            scores = aim.judge(rows)
            abstained += scores.score.tolist().count(-np.inf)
            batch = self._advance(steps, scores)
        outcome = batch
        # Behind a defence one edit stands for many, and a constraint that refuses it might allow another of them.
        is_exact = self.engine == EXACT and not (problem.allowed and problem.defense and outcome.reason == PROVEN)
        proof = outcome.reason in (PROVEN, NOTHING_TO_CHANGE) and is_exact and not abstained
        counts = {"queries": outcome.queries, "forward_passes": passes, "proof": proof, "search": search.name}
        if abstained:
            counts["abstained_queries"] = abstained
        found = Found(outcome.edits, outcome.success, outcome.reason, counts | outcome.notes)
        return (yield from self.conclude(index, example, aim, probabilities, found))

    def _advance(self, steps: Generator[list[EditSet], Any, Any], scores: Any) -> Any:
        """The search's next batch, or its outcome."""
        try:
            return steps.send(scores)
        except StopIteration as stop:
            return stop.value
        except InputError:
            raise
        except Exception as error:
            if self.plan.search.needs_gradients:  # it calls the model itself
                raise as_example_error(error) from error
            if not self.plan.is_ours:
                raise InputError(f"the search {self.plan.search.name} failed: {first_line(error)}") from error
            raise

    def _score(self, candidates: list[Example], aim: Aim, held: int) -> Generator[Request, np.ndarray, np.ndarray]:
        rows = yield Request(candidates, self._steer, held)
        if self._steer is not self.model and len(claimed := np.flatnonzero(aim.judge(rows).success)):
            rows[claimed] = yield Request([candidates[i] for i in claimed], self.model)  # lest a search stop too soon
        return rows
