"""The training loop: one epoch at a time, with state that can be saved between epochs."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import torch
from torch.nn.functional import cross_entropy

from textattack_re.data.example import Example

if TYPE_CHECKING:
    from textattack_re.victims.bert import Bert
    from textattack_re.victims.pcnn import Pcnn

_SORTED_BATCHES = 8  # batches whose examples are sorted by length together, to save padding
_WARM_UP = 0.1


@dataclass(frozen=True)
class Lesson:
    """Forms of one training example. The model learns the first, and the one of the others that it finds hardest."""

    example: Example
    variants: Sequence[Example] = ()


class Trainer:
    def __init__(
        self,
        network: "Bert | Pcnn",
        examples: int,
        epochs: int,
        batch_size: int,
        learning_rate: float,
        pairing: float,
    ) -> None:
        self.network, self._batch_size, self._pairing = network, batch_size, pairing
        self._label_ids = {label: number for number, label in enumerate(network.labels)}
        self._optimizer = torch.optim.AdamW(network.parameter_groups(learning_rate), fused=True)
        steps = epochs * math.ceil(examples / batch_size)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer,
            lambda step: min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps)),
        )

    def batches(self, examples: Sequence[Example], rng: random.Random) -> list[list[int]]:
        order, size = rng.sample(range(len(examples)), len(examples)), self._batch_size
        batches = []
        for start in range(0, len(order), size * _SORTED_BATCHES):
            pool = sorted(order[start : start + size * _SORTED_BATCHES], key=lambda i: len(examples[i].tokens))
            batches += [pool[offset : offset + size] for offset in range(0, len(pool), size)]
        rng.shuffle(batches)
        return batches

    def step(self, lessons: Sequence[Lesson]) -> float:
        hardest = self._hardest(lessons)
        self.network.train()
        examples = [lesson.example for lesson in lessons] + hardest
        logits = self.network.logits(examples)
        loss = self._losses(logits, examples).mean()
        if hardest and self._pairing:
            # Once the training set is learned by heart its losses vanish, but this still teaches to ignore the edits.
            difference = logits[: len(lessons)] - logits[len(lessons) :]
            loss = loss + self._pairing * difference.var(dim=1).mean()
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._optimizer.step()
        self._schedule.step()
        self.network.eval()
        return loss.item()

    def _losses(self, logits: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
        labels = torch.tensor([self._label_ids[str(example.label)] for example in examples], device=logits.device)
        return cross_entropy(logits, labels, reduction="none")

    def _hardest(self, lessons: Sequence[Lesson]) -> list[Example]:
        if not any(lesson.variants for lesson in lessons):
            return []
        contested = [variant for lesson in lessons if len(lesson.variants) > 1 for variant in lesson.variants]
        with torch.no_grad():
            losses = iter(self._losses(self.network.logits(contested), contested).tolist() if contested else [])
        return [
            max(lesson.variants, key=lambda _: next(losses))
            if len(lesson.variants) > 1
            else (*lesson.variants, lesson.example)[0]
            for lesson in lessons
        ]

    def state(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def restore(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {"network": self.network, "optimizer": self._optimizer, "schedule": self._schedule}
