"""Learns which candidates harm the model while it changes many positions in each query.

The margin is modelled as a sum of one effect for each edit, with a Gaussian prior under which similar words have
similar effects. Each query takes, at every position, the candidate whose effect could be the largest.
"""

import numpy as np

from textattack_re.search.priors import Candidates, gather, label_vectors
from textattack_re.search.problem import HOPELESS, NO_CANDIDATES, Problem, Steps
from textattack_re.search.undo import undo

P = dict(scale=0.6, site=0.3, sim=0.5, cross=0.3, own=0.2, noise=0.03, beta=1.0, mean=0.2, dist=0.3, lab=1.0, temp=0.5, t0=8, t1=100, pw=2.0, rel=0.0, grad=0.7, gap=0.0)


class _Belief:
    """The posterior over every edit's effect on the margin."""

    def __init__(self, candidates: Candidates, hints: np.ndarray) -> None:
        spread = (P["scale"] * candidates.weight).astype(np.float32)
        alike = candidates.new @ candidates.new.T
        same_site = candidates.site[:, None] == candidates.site
        self._prior = np.where(same_site, P["site"] + (P["sim"] + P["cross"]) * alike, P["cross"] * alike)
        self._prior[np.diag_indices(len(spread))] += P["own"]
        self._prior *= spread[:, None] * spread
        self._learned = np.zeros((16, len(spread)))  # the posterior covariance is the prior minus learned.T @ learned
        self._count = 0
        self.mean = spread * hints.astype(np.float64)
        self.variance = self._prior.diagonal().astype(np.float64)

    def observe(self, chosen: np.ndarray, gain: float | None) -> None:
        """A `gain` of None only marks the candidates as tried."""
        learned = self._learned[: self._count]
        covariance = self._prior[chosen].sum(axis=0) - learned[:, chosen].sum(axis=1) @ learned
        deviation = np.sqrt(max(covariance[chosen].sum(), 0) + P["noise"])
        direction = covariance / deviation
        if gain is not None:
            self.mean += direction * ((gain - self.mean[chosen].sum()) / deviation)
        self.variance = np.maximum(self.variance - direction**2, 0)
        if self._count == len(self._learned):
            self._learned = np.concatenate([self._learned, self._learned])
        self._learned[self._count] = direction
        self._count += 1


def word_hints(problem: Problem, candidates: Candidates) -> np.ndarray:
    """Expected effects: more from words unlike the original, and from words like the name of a rival label."""
    hints = P["mean"] + P["dist"] * (0.5 - (candidates.new * candidates.old).sum(axis=1))
    if not problem.labels:
        return hints
    label, target = problem.aim
    rivals = problem.probabilities ** P["temp"] if target is None else np.eye(len(problem.labels))[target]
    rivals[label] = 0
    names = label_vectors(tuple(problem.labels))
    return hints + P["lab"] * (candidates.new - candidates.old) @ (rivals @ names / max(rivals.sum(), 1e-30) - names[label])


def climb(problem: Problem, candidates: Candidates, hints: np.ndarray, patience: float = 1.0) -> Steps:
    belief, start = _Belief(candidates, hints), float(problem.start.margin[0])
    rows, hope = np.arange(len(candidates.table)), np.full(len(candidates.edits) + 1, -np.inf)
    tried: set[bytes] = set()
    best, most = start, problem.max_edits or len(rows)
    while len(tried) < patience * _allowance(start, best):
        deviation = np.sqrt(belief.variance)
        for optimism in P["beta"] * 1.5 ** np.arange(8):
            hope[:-1] = belief.mean + optimism * deviation
            chosen = candidates.table[rows, hope[candidates.table].argmax(axis=1)]
            chosen = chosen[hope[chosen] > 0]
            if len(chosen) > most:
                chosen = np.sort(chosen[np.argsort(-hope[chosen], kind="stable")[:most]])
            if len(chosen) and chosen.tobytes() not in tried:
                break
        else:
            return NO_CANDIDATES
        tried.add(chosen.tobytes())
        scores = yield [tuple([candidates.edits[i] for i in chosen])]
        margin = float(scores.margin[0])
        if margin == -np.inf:  # a constraint refused it, so ask for less
            most = max(len(chosen) - 1, 1)
            belief.observe(chosen, None)
            continue
        belief.observe(chosen, margin - start)
        if scores.success[0]:
            return (yield from undo([candidates.edits[i] for i in chosen[np.argsort(-belief.mean[chosen], kind="stable")]]))
        best = max(best, margin)
    return HOPELESS


def _allowance(start: float, best: float) -> float:
    """How many queries a sentence deserves, given the share of its margin that is gone."""
    progress = (best - start + P["gap"]) / (max(-start, 1e-9) + P["gap"])
    return P["t0"] + P["t1"] * progress ** P["pw"]


def fast(problem: Problem, patience: float = 1.0) -> Steps:
    candidates = gather(problem)
    return (yield from climb(problem, candidates, word_hints(problem, candidates), patience))
