"""The plain objective: each example with its labels."""

import random
from collections.abc import Sequence

import torch

from textattack_re.training.objective import Objective


class Supervised(Objective):
    def loss(self, batch: Sequence[int], rng: random.Random) -> torch.Tensor:
        return self.mean_loss([self.examples[number] for number in batch])
