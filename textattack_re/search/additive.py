"""For a model that adds up its words' effects, such as naive Bayes, single edits tell what every combination does."""

from collections.abc import Generator

import numpy as np

from textattack_re.core.example import EditSet
from textattack_re.core.goal import Scores
from textattack_re.core.problem import NO_CANDIDATES, SUCCEEDED, Problem, Steps
from textattack_re.search.priors import Candidates
from textattack_re.search.undo import undo

_ROUNDING = 1e-4  # in log-odds, for a model that computes in single precision
_LEAST = 1e-30  # a smaller probability may have been rounded to nothing
_BATCH = 32


def _effects(problem: Problem, probabilities: np.ndarray) -> np.ndarray:
    """The change in each label's log-odds against the predicted one. Zero where there is no score."""
    logs = np.log(np.maximum(probabilities, _LEAST) / np.maximum(problem.probabilities, _LEAST))
    is_known = (probabilities > _LEAST) & (problem.probabilities > _LEAST)
    return np.where(is_known, logs - logs[:, [problem.aim.label]], 0)


def adds_up(problem: Problem, edits: EditSet, probabilities: np.ndarray) -> Generator[list[EditSet], Scores, bool]:
    """Whether two interleaved halves of some edits do in sum what all did together. That takes two queries."""
    together = _effects(problem, probabilities[None])[0]
    if len(edits) < 2 or np.abs(together).max() < _ROUNDING:
        return False
    halves = (yield [edits[::2], edits[1::2]]).probabilities
    is_known = (halves > _LEAST).all(axis=0) & (probabilities > _LEAST)
    residual = _effects(problem, halves).sum(axis=0) - together
    return is_known.sum() > 1 and np.abs(residual[is_known]).max() < _ROUNDING


def by_sums(problem: Problem, candidates: Candidates, order: np.ndarray) -> Steps:
    """Asks about the edits singly, in this order, until the sum of the best promises a success."""
    effects = np.zeros((len(candidates.edits) + 1, len(problem.probabilities)))
    tried: dict[EditSet, bool] = {}

    def succeeds(chosen: list[int]) -> Generator[list[EditSet], Scores, bool]:
        if (edits := tuple(candidates.edits[i] for i in sorted(chosen))) not in tried:
            tried[edits] = bool((yield [edits]).success[0])
        return tried[edits]

    for start in range(0, len(order), _BATCH):
        singles = order[start : start + _BATCH]
        scores = yield [(candidates.edits[i],) for i in singles]
        if scores.success.any():
            return SUCCEEDED
        effects[singles] = _effects(problem, scores.probabilities)
        if (chosen := _promising(problem, candidates, effects)) and (yield from succeeds(chosen)):
            yield from undo(chosen, succeeds)
            return SUCCEEDED
    return NO_CANDIDATES


def _promising(problem: Problem, candidates: Candidates, effects: np.ndarray) -> list[int]:
    """The edits that favour one rival label most, strongest first, if their sum puts it ahead."""
    label, target, also_true = problem.aim
    by_site = effects[candidates.table]  # (sites, candidates, labels)
    gains = -np.sort(-by_site.max(axis=1).clip(0), axis=0)[: problem.max_edits]
    logs = np.log(np.maximum(problem.probabilities, _LEAST))
    leads = logs - logs[label] + gains.sum(axis=0)
    leads[[label, *also_true]] = -np.inf
    rival = int(leads.argmax()) if target is None else target
    if leads[rival] <= 0:
        return []
    best = candidates.table[np.arange(len(by_site)), by_site[:, :, rival].argmax(axis=1)]
    best = best[np.argsort(-effects[best, rival], kind="stable")]
    best = best[effects[best, rival] > 0][: problem.max_edits]
    return best[np.isin(best, candidates.compatible(best))].tolist()
