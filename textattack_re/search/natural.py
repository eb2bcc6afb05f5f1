"""Looks for the most natural edits that fool the model. It asks the cheaper of the model and the judge first."""

import numpy as np

from textattack_re.core.example import Edit, in_order
from textattack_re.core.problem import HOPELESS, NO_CANDIDATES, SUCCEEDED, Problem, Steps
from textattack_re.core.search import register_search

# These were chosen on SemEval's tuning part, which no benchmark attacks.
_MOST_EDITS, _MOST_WHEN_COSTLY = 40, 12  # tried alone
_OPTIMISM = 2.0  # times the odds of a quick estimate, since the whole judge may think better of the edit
_ROUNDS, _PROPOSALS = 3, 8
_BEAM, _DEPTH = 12, 6
_SHORTFALL = 0.3  # the share of the margin by which a combination may be expected to miss, and still be tried
_FLOOR = 1e-12


class _Combiner:
    """Expects the edits' effects on the log-probabilities to add up, and their chances to multiply."""

    def __init__(self, problem: Problem, edits: list[Edit], probabilities: np.ndarray, budget: float) -> None:
        self._problem, self._budget = problem, budget
        self._start = np.log(problem.probabilities + _FLOOR)
        self._effects = np.log(probabilities + _FLOOR) - self._start
        starts, ends = np.array([edit[:2] for edit in edits]).T
        self._touch = (starts[:, None] <= ends) & (starts <= ends[:, None])  # the judge takes neighbours as one phrase
        self._needed = -float(problem.start.margin[0])
        self._tried: set[tuple[int, ...]] = set()

    def _margins(self, sets: list[tuple[int, ...]]) -> np.ndarray:
        logits = self._start + self._effects[np.array(sets)].sum(axis=1)
        return self._problem.aim.judge(np.exp(logits - logits.max(axis=1, keepdims=True))).margin.round(3)

    def propose(self, costs: np.ndarray) -> list[tuple[int, ...]]:
        """Untried combinations that may succeed, the most natural first."""
        beam: list[tuple[int, ...]] = [(i,) for i in np.flatnonzero(costs <= self._budget).tolist()]
        found: dict[tuple[int, ...], tuple[float, float]] = {}
        for size in range(1, min(_DEPTH, self._problem.max_edits or _DEPTH) + 1):
            if not beam:
                break
            margins, totals = self._margins(beam), costs[np.array(beam)].sum(axis=1)
            if size > 1:
                found.update(zip(beam, zip(margins.tolist(), totals.tolist(), strict=True), strict=True))
            best = np.argsort(totals * self._needed / self._budget - margins, kind="stable")[:_BEAM]
            beam = list(dict.fromkeys(wider for i in best for wider in self._widened(beam[i], costs, totals[i])))
        is_blind = not self._effects.any()  # as with a model that gives only labels: the more edits, the better
        hopeful = [each for each in found if is_blind or found[each][0] > -_SHORTFALL * self._needed]
        hopeful = [each for each in hopeful if each not in self._tried]
        cheapest = sorted((each for each in hopeful if found[each][0] > 0), key=lambda each: found[each][1])
        strongest = sorted(hopeful, key=lambda each: (-found[each][0], -len(each)))
        chosen = list(dict.fromkeys([*cheapest[: _PROPOSALS // 2], *strongest]))[:_PROPOSALS]
        self._tried.update(chosen)
        return sorted(chosen, key=lambda each: found[each][1])

    def _widened(self, chosen: tuple[int, ...], costs: np.ndarray, total: float) -> list[tuple[int, ...]]:
        free = (costs <= self._budget - total) & ~self._touch[list(chosen)].any(axis=0)
        return [tuple(sorted((*chosen, other))) for other in np.flatnonzero(free).tolist()]


@register_search("natural", checks_constraints=True)
def natural(problem: Problem) -> Steps:
    """The edits that the judge favours: alone, and then in the combinations that it would still accept."""
    from textattack_re.edits.naturalness import NATURAL, validity_of_edits  # its word frequencies are slow to import

    edits = [edit for site in problem.sites for edit in site]
    quick = np.array(validity_of_edits(problem.example, edits, is_quick=True))
    order = np.argsort(-quick, kind="stable")[:_MOST_EDITS]
    edits, chances = [edits[i] for i in order], _OPTIMISM * quick[order] / (1 + (_OPTIMISM - 1) * quick[order])
    if problem.is_costly:
        chances = np.array(validity_of_edits(problem.example, edits))
    order = np.argsort(-chances, kind="stable")[: _MOST_WHEN_COSTLY if problem.is_costly else None]
    order = order[chances[order] >= NATURAL]
    if not len(order):
        return NO_CANDIDATES
    edits, chances = [edits[i] for i in order], chances[order]
    scores = yield [(edit,) for edit in edits]
    if scores.success.any():
        return SUCCEEDED
    is_scored = np.isfinite(scores.margin)  # not so a success that a constraint refused
    rows = np.where(is_scored[:, None], scores.probabilities, problem.probabilities)
    combiner, chances = _Combiner(problem, edits, rows, -np.log(NATURAL)), chances * is_scored
    for _ in range(_ROUNDS):
        if not (proposals := combiner.propose(-np.log(chances + _FLOOR))):
            return NO_CANDIDATES
        scores = yield [in_order(edits[i] for i in each) for each in proposals]
        if scores.success.any():
            return SUCCEEDED
        refused = sorted({i for row in np.flatnonzero(np.isinf(scores.margin)) for i in proposals[row]})
        chances[refused] = validity_of_edits(problem.example, [edits[i] for i in refused])
    return HOPELESS
