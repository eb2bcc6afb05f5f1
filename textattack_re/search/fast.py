"""Learns which candidates harm the model while it changes many positions in each query.

Each query takes, at every position, the candidate whose effect could be the largest.
"""

from collections.abc import Generator

import numpy as np

from textattack_re.core.example import EditSet
from textattack_re.core.goal import Scores
from textattack_re.core.problem import HOPELESS, NO_CANDIDATES, SUCCEEDED, Problem, Steps
from textattack_re.core.search import register_search
from textattack_re.search.additive import adds_up, by_sums
from textattack_re.search.belief import Belief
from textattack_re.search.priors import Candidates, gather, label_vectors
from textattack_re.search.undo import undo

# These and the priors were chosen on Wiki80's validation examples 2,001 to 3,000, which no benchmark attacks.
_USUAL_HARM, _UNLIKE_ORIGINAL, _LIKE_RIVAL, _NEW_ARTICLE = 0.2, 0.3, 2.0, -0.1
_LEAST_QUERIES, _FURTHER_QUERIES = 14, 160
_SHRINKING_QUERIES = 14


def word_hints(problem: Problem, candidates: Candidates) -> np.ndarray:
    """Expected effects: more from words unlike the original, and from words like the name of a rival label."""
    hints = _USUAL_HARM + _UNLIKE_ORIGINAL * (0.5 - (candidates.new * candidates.old).sum(axis=1))
    hints += _NEW_ARTICLE * np.array(
        [edit.end - edit.start > 1 for edit in candidates.edits]
    )  # a new article is one more change
    if not problem.labels:
        return hints
    label, target, _ = problem.aim
    rivals = np.sqrt(problem.probabilities) if target is None else np.eye(len(problem.labels))[target]
    rivals[label] = 0
    names = label_vectors(tuple(problem.labels))
    return hints + _LIKE_RIVAL * (candidates.new - candidates.old) @ (
        rivals @ names / max(rivals.sum(), 1e-30) - names[label]
    )


class _Climb:
    def __init__(self, problem: Problem, candidates: Candidates, hints: np.ndarray) -> None:
        self.candidates, self.belief = candidates, Belief(candidates, hints)
        self.start = self.best = float(problem.start.margin[0])
        self.most = problem.max_edits or len(candidates.table)
        self.tried: dict[bytes, bool] = {}
        self.widest: tuple[EditSet, np.ndarray] = (
            (),
            problem.probabilities,
        )  # the query with most edits, and its answer
        self._hope = np.full(len(candidates.edits) + 1, -np.inf)  # the last is for the table's padding
        self._firsts, self._of_edits = candidates.table[:, 0].copy(), self._hope[:-1]

    def propose(self) -> np.ndarray | None:
        """The most promising untried set of edits."""
        hope, table, deviation = self._hope, self.candidates.table, np.sqrt(self.belief.variance)
        for step in range(8):
            np.add(self.belief.mean, 1.5**step * deviation if step else deviation, out=self._of_edits)
            chosen = self._firsts + hope.take(table).argmax(axis=1)
            if min(hope.take(chosen).tolist()) <= 0:
                chosen = chosen[hope[chosen] > 0]
            if len(chosen) > self.most:
                chosen = np.sort(chosen[np.argsort(-hope[chosen], kind="stable")[: self.most]])
            if self.candidates.can_clash:
                chosen = self.candidates.compatible(chosen[np.argsort(-hope[chosen], kind="stable")])
            if len(chosen) and chosen.tobytes() not in self.tried:
                return chosen
        return None

    def query(self, chosen: np.ndarray) -> Generator[list[EditSet], Scores, bool]:
        key = chosen.tobytes()
        if key not in self.tried:
            edits = tuple([self.candidates.edits[i] for i in chosen.tolist()])
            scores = yield [edits]
            margin, self.tried[key] = scores.margin.item(), scores.success.item()
            if margin == -np.inf:  # a constraint refused it, so ask for less
                self.most = max(len(chosen) - 1, 1)
            elif len(edits) > len(self.widest[0]):
                self.widest = edits, scores.probabilities[0].copy()
            self.belief.observe(chosen, None if margin == -np.inf else margin - self.start)
            self.best = max(self.best, margin)
        return self.tried[key]

    def shrink(self, chosen: np.ndarray) -> Steps:
        """Undo the edits that a success does not need, then look for a smaller one with other words."""
        while True:
            order = chosen[np.argsort(-self.belief.mean[chosen], kind="stable")].tolist()
            chosen = np.sort((yield from undo(order, lambda kept: self.query(np.sort(kept)))))
            self.most = len(chosen) - 1
            for _ in range(_SHRINKING_QUERIES if self.most else 0):
                if (proposal := self.propose()) is None or self.start + self._hope[proposal].sum() < self.start / 5:
                    return SUCCEEDED
                if (yield from self.query(chosen := proposal)):
                    break
            else:
                return SUCCEEDED


def climb(
    problem: Problem, candidates: Candidates, hints: np.ndarray, patience: float, tries_sums: bool = False
) -> Steps:
    search, reason = _Climb(problem, candidates, hints), HOPELESS
    while len(search.tried) < patience * _allowance(search.start, search.best):
        if (proposal := search.propose()) is None:
            reason = NO_CANDIDATES
            break
        if (yield from search.query(proposal)):
            return (yield from search.shrink(proposal))
    is_whole = len(candidates.edits) == sum(map(len, problem.sites))  # or else too many to ask about singly
    if tries_sums and is_whole and (yield from adds_up(problem, *search.widest)):
        return (yield from by_sums(problem, candidates, np.argsort(-search.belief.mean, kind="stable")))
    return reason


def _allowance(start: float, best: float) -> float:
    """The queries that a sentence deserves, by the share of its margin that is gone. A thin margin counts too."""
    progress = (best - start + 1) / (1 - start)
    return _LEAST_QUERIES + _FURTHER_QUERIES * progress**3


@register_search("fast", needs_scores=True)
def fast(problem: Problem) -> Steps:
    """Changes many positions in each query, and learns each candidate's effect."""
    return (yield from from_word_hints(problem, tries_sums=True))


def from_word_hints(problem: Problem, patience: float = 1.0, tries_sums: bool = False) -> Steps:
    candidates = gather(problem)
    return (yield from climb(problem, candidates, word_hints(problem, candidates), patience, tries_sums))
