"""The training loop: one epoch at a time, with state that can be saved between epochs."""

import json
import math
import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import torch

from textattack_re.core.example import Example
from textattack_re.core.progress import track
from textattack_re.training.objective import Objective, Trainable

_SORTED_BATCHES = 8  # batches whose examples are sorted by length together, to save padding
_WARM_UP = 0.1


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int
    hardening: bool = False  # against an adversary, for which a network may decay its weights faster


class Trainer:
    def __init__(
        self, network: Trainable, examples: Sequence[Example], objectives: Sequence[Objective], schedule: Schedule
    ) -> None:
        self._network, self._examples, self._objectives, self._schedule = network, examples, objectives, schedule
        self.epochs_done = 0
        epoch_steps = math.ceil(len(examples) / schedule.batch_size)
        groups = network.parameter_groups(schedule.learning_rate, epoch_steps, schedule.hardening)
        self._optimizer = torch.optim.AdamW(groups, fused=True)
        steps = schedule.epochs * epoch_steps
        self._rates = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer,
            lambda step: min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps)),
        )

    def run_epoch(self) -> float:
        """The mean loss. Each epoch is seeded apart, so a resumed training ends as an unbroken one does."""
        for objective in self._objectives:
            objective.start_epoch(self.epochs_done)
        rng = random.Random(f"{self._schedule.seed} {self.epochs_done}")
        torch.manual_seed(rng.getrandbits(32))
        self._network.train()
        losses = [self._step(batch, rng) for batch in track(self._batches(rng), f"epoch {self.epochs_done + 1}")]
        self._network.eval()
        self.epochs_done += 1
        return fmean(losses)

    def _batches(self, rng: random.Random) -> list[list[int]]:
        examples, size = self._examples, self._schedule.batch_size
        order = rng.sample(range(len(examples)), len(examples))
        batches = []
        for start in range(0, len(order), size * _SORTED_BATCHES):
            pool = sorted(order[start : start + size * _SORTED_BATCHES], key=lambda i: len(examples[i].tokens))
            batches += [pool[offset : offset + size] for offset in range(0, len(pool), size)]
        rng.shuffle(batches)
        return batches

    def _step(self, batch: Sequence[int], rng: random.Random) -> float:
        loss = torch.stack([objective.loss(batch, rng) for objective in self._objectives]).sum()
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._optimizer.step()
        self._rates.step()
        return loss.item()

    def state(self) -> dict[str, Any]:
        of_objectives = {key: json.dumps(value) for each in self._objectives for key, value in each.state().items()}
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        return {"epochs": self.epochs_done, "trainer": parts, **of_objectives}

    def restore(self, state: dict[str, Any]) -> None:
        self.epochs_done = state["epochs"]
        for name, part in self._parts().items():
            part.load_state_dict(state["trainer"][name])
        for objective in self._objectives:
            objective.restore({key: json.loads(state[key]) for key in objective.state()})

    def _parts(self) -> dict[str, Any]:
        return {"network": self._network, "optimizer": self._optimizer, "schedule": self._rates}
