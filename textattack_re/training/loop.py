"""The training loop: one epoch at a time, with state that can be saved between epochs."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import torch
from torch.nn.functional import cross_entropy

from textattack_re.core.example import Example

if TYPE_CHECKING:
    from textattack_re.victims.bert import Bert
    from textattack_re.victims.pcnn import Pcnn

_SORTED_BATCHES = 8  # batches whose examples are sorted by length together, to save padding
_WARM_UP = 0.1
_LOGIT_PAIRING = 1.0  # more trades clean accuracy for robustness


@dataclass(frozen=True)
class Lesson:
    """Forms of one training example. The model learns the first, and the one of the others that it finds hardest."""

    example: Example
    variants: Sequence[Example] = ()


class Trainer:
    def __init__(
        self, network: "Bert | Pcnn", examples: int, epochs: int, batch_size: int, learning_rate: float, hardening: bool
    ) -> None:
        """`hardening` presses harder against the variants, which costs more clean accuracy than clusters can spare."""
        self.network, self._batch_size, self._hardening = network, batch_size, hardening
        self._label_ids = {label: number for number, label in enumerate(network.labels)}
        epoch_steps = math.ceil(examples / batch_size)
        self._optimizer = torch.optim.AdamW(network.parameter_groups(learning_rate, epoch_steps, hardening), fused=True)
        steps = epochs * epoch_steps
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
        examples = [lesson.example for lesson in lessons]
        if hardest:
            loss = self._paired_loss(examples, hardest)
        else:
            loss = self._losses(self.network.logits(examples), examples).mean()
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self._optimizer.step()
        self._schedule.step()
        self.network.eval()
        return loss.item()

    def _paired_loss(self, examples: Sequence[Example], variants: Sequence[Example]) -> torch.Tensor:
        """Once the training set is learned by heart its losses vanish, but the logits' difference still teaches."""
        seed, logits = int(torch.randint(2**31, ())), []
        for batch in (examples, variants):
            if self._hardening:
                torch.manual_seed(seed)  # one dropout mask for both, so that the difference is the edits' alone
            logits.append(self.network.logits(batch))
        difference = (logits[0] - logits[1]).var(dim=1).mean()
        return self._losses(torch.cat(logits), [*examples, *variants]).mean() + _LOGIT_PAIRING * difference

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
