"""A running estimate of each edit's effect on the margin, taken as a sum of one effect for each edit."""

import numpy as np

from textattack_re.search.priors import Candidates

_SCALE = 0.6  # of an effect at an important position, in log-odds
# What two effects share: their position, their words' likeness there, and that likeness at any position.
_POSITION, _LIKENESS_HERE, _LIKENESS = 0.3, 0.5, 0.3
_OWN = 0.8  # what no other word tells; in a model without word vectors, that is all there is
_NOISE = 0.03  # for what a sum leaves out
_sum = np.add.reduce  # without the wrapper of `ndarray.sum`, which takes as long as these small sums


class Belief:
    """A Gaussian posterior, under a prior in which similar words have similar effects."""

    def __init__(self, candidates: Candidates, hints: np.ndarray) -> None:
        spread = (_SCALE * candidates.weight).astype(np.float32)
        alike = candidates.new @ candidates.new.T
        self._prior = _LIKENESS * alike
        for start, end in zip(candidates.table[:, 0], [*candidates.table[1:, 0], len(spread)], strict=True):
            self._prior[start:end, start:end] += _POSITION + _LIKENESS_HERE * alike[start:end, start:end]
        self._prior.flat[:: len(spread) + 1] += _OWN
        self._prior *= spread
        self._prior *= spread[:, None]
        self._learned = np.zeros((16, len(spread)))  # the posterior covariance is the prior minus learned.T @ learned
        self._count = 0
        self.mean = spread * hints.astype(np.float64)
        self.variance = self._prior.diagonal().astype(np.float64)

    def observe(self, chosen: np.ndarray, gain: float | None) -> None:
        """Learn from what the `chosen` edits did together. A `gain` of None only marks them as tried."""
        learned = self._learned[: self._count]
        covariance = _sum(self._prior.take(chosen, 0), 0) - _sum(learned.take(chosen, 1), 1) @ learned
        deviation = (max(sum(covariance.take(chosen).tolist()), 0) + _NOISE) ** 0.5
        direction = covariance / deviation
        if gain is not None:
            self.mean += direction * ((gain - sum(self.mean.take(chosen).tolist())) / deviation)
        self.variance = np.maximum(self.variance - direction * direction, 0)
        if self._count == len(self._learned):
            self._learned = np.concatenate([self._learned, self._learned])
        self._learned[self._count] = direction
        self._count += 1
