"""Runs a search within its limits and keeps its best result. Our runner and TextAttack's both drive this."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from textattack_re.core.edits import group
from textattack_re.core.example import EditSet, overlap
from textattack_re.core.goal import Scores
from textattack_re.core.problem import (
    BUDGET_SPENT,
    NO_CANDIDATES,
    NOTHING_TO_CHANGE,
    SUCCEEDED,
    TOLERANCE,
    Problem,
    first_best,
)
from textattack_re.core.search import Search

_FIRST_ASKED = 2


@dataclass
class Outcome:
    """The success with the fewest edits, or else the attempt that came closest."""

    edits: EditSet = ()
    success: bool = False
    score: float = -np.inf
    queries: int = 1  # the original counts, as in TextAttack
    reason: str = NOTHING_TO_CHANGE
    notes: dict[str, object] = field(default_factory=dict)

    def consider(self, batch: Sequence[EditSet], scores: Scores) -> None:
        if successes := list(compress(batch, scores.success.tolist())):
            edits = min(successes, key=len)
            if not self.success or len(edits) < len(self.edits):
                self.edits, self.success = edits, True
        elif not self.success and max(scores.score.tolist()) > self.score + TOLERANCE:
            best = first_best(scores.score)
            self.edits, self.score = batch[best], scores.score[best]


def supervise(search: Search, problem: Problem, budget: float) -> Generator[list[EditSet], Scores, Outcome]:
    """Yields only the candidates that the constraints allow and that fit the budget. Each of those is one query.

    As in TextAttack, an edit that a constraint refuses alone is never combined with others. For a search that
    `checks_constraints`, they are asked about successes alone: the first of a batch that they allow stands.
    """
    outcome = Outcome(score=problem.start.score[0], notes=problem.notes)
    allowed = None if search.checks_constraints else problem.allowed
    if allowed:
        singles = [(edit,) for site in problem.sites for edit in site]
        problem = replace(
            problem, sites=group(edit for (edit,), ok in zip(singles, allowed(singles), strict=True) if ok)
        )
    if not problem.sites:
        return outcome
    steps, limit = search(problem), problem.max_edits or len(problem.sites)
    try:
        batch = next(steps)
        while True:
            kept = [i for i, edits in enumerate(batch) if len(edits) <= limit and not overlap(edits)]
            if allowed and kept:
                kept = [i for i, ok in zip(kept, allowed([batch[i] for i in kept]), strict=True) if ok]
            if over_budget := outcome.queries + len(kept) > budget:
                kept = kept[: int(budget) - outcome.queries]
            asked = batch if len(kept) == len(batch) else [batch[i] for i in kept]
            scores = (yield asked) if asked else None
            if scores is not None:
                outcome.queries += len(asked)
                if search.checks_constraints and problem.allowed:
                    _keep_first_allowed(asked, scores, problem.allowed)
                outcome.consider(asked, scores)
            if over_budget:
                outcome.reason = BUDGET_SPENT
                break
            if scores is None or asked is not batch:
                scores = _spread(scores, kept, len(batch), len(problem.probabilities))
            batch = steps.send(scores)
    except StopIteration as stop:
        outcome.reason = stop.value or NO_CANDIDATES
    if outcome.success:
        outcome.reason = SUCCEEDED
    return outcome


def _keep_first_allowed(
    batch: list[EditSet], scores: Scores, allowed: Callable[[Sequence[EditSet]], list[bool]]
) -> None:
    """Constraints can be slow, so they are asked about a few successes at a time. The others become unscored."""
    successes, first, size = np.flatnonzero(scores.success).tolist(), None, _FIRST_ASKED
    waiting = successes
    while waiting and first is None:
        asked, waiting, size = waiting[:size], waiting[size:], 2 * size
        first = next(compress(asked, allowed([batch[row] for row in asked])), None)
    void = [row for row in successes if row != first]
    scores.score[void], scores.margin[void], scores.success[void] = -np.inf, -np.inf, False


def _spread(scores: Scores | None, kept: list[int], count: int, labels: int) -> Scores:
    spread = Scores(np.full(count, -np.inf), np.full(count, -np.inf), np.zeros(count, bool), np.zeros((count, labels)))
    for target, values in zip(spread, scores or (), strict=False):
        target[kept] = values
    return spread
