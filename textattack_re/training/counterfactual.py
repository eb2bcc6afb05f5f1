"""The counterfactual objective: in each epoch, a new changed sentence for each example, with its own label."""

import random
from collections import Counter
from collections.abc import Sequence
from statistics import median

import torch

from textattack_re.core.errors import log
from textattack_re.core.example import Example
from textattack_re.core.progress import track
from textattack_re.defense.clusters import Clusters
from textattack_re.edits.counterfactuals.mixture import Mixture
from textattack_re.training.objective import Objective, Trainable

_WEIGHT = 1.0  # beside the loss on the unchanged examples
_FEW = 100  # examples of a label; with fewer, a model learns to deny every wording that it has not met
_EPOCHS_AT_ONCE = 5  # a sentence is analysed once for the cases of so many epochs


class Counterfactual(Objective):
    def __init__(
        self, network: Trainable, examples: Sequence[Example], clusters: Clusters | None, mixture: Mixture
    ) -> None:
        super().__init__(network, examples, clusters)
        self._mixture, self._turn, self._step = mixture, -1, 0
        self._cases: list[list[Example]] = []
        unrelated = sum(mixture.no_relation in example.labels for example in examples)
        self._repeats_related = 2 * unrelated > len(examples)
        if (usual := median(Counter(example.label for example in examples).values())) < _FEW:
            log.warning("with about %d examples of each label, counterfactuals can cost much accuracy; check it", usual)

    def start_epoch(self, epoch: int) -> None:
        turn, self._step = divmod(epoch, _EPOCHS_AT_ONCE)
        if turn != self._turn:
            examples = track(self.examples, "drawing counterfactuals")
            self._turn, self._cases = turn, [self._mixture.cases(each, _EPOCHS_AT_ONCE, turn) for each in examples]

    def loss(self, batch: Sequence[int], rng: random.Random) -> torch.Tensor:
        drawn = (self._cases[number] for number in batch)
        cases = self.readable([its_own[self._step % len(its_own)] for its_own in drawn if its_own])
        if self._repeats_related:  # where most pairs are unrelated already, yet more of them would cost recall
            cases += [self.examples[i] for i in batch if self._mixture.no_relation not in self.examples[i].labels]
        if not cases:
            return torch.zeros((), device=next(self.network.parameters()).device)
        return _WEIGHT * len(cases) / len(batch) * self.mean_loss(cases)
