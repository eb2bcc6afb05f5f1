"""The adversarial objective: each example beside the hardest of its variants, with their logits pulled together."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from textattack_re.core.example import Example
from textattack_re.core.progress import track
from textattack_re.core.settings import Settings
from textattack_re.engine.jobs import Job
from textattack_re.engine.plan import Plan, make_plan
from textattack_re.engine.running import stop_if_broken
from textattack_re.formats.opennre import from_row, to_row
from textattack_re.training.harmful_edits import HarmfulEdits
from textattack_re.training.objective import Objective, Trainable
from textattack_re.victims.model import Model

_LOGIT_PAIRING = 1.0  # more trades clean accuracy for robustness
_ATTACKS = "lessons"  # the key in released checkpoints


class Adversarial(Objective):
    """The variants are an example's latest attack by `job`, and a fresh edit at every position.

    The edits come from the job's recipe, and from those that the model's clusters were built against.
    """

    def __init__(
        self, network: Trainable, examples: Sequence[Example], model: Model, job: Job | None, share: float, seed: int
    ) -> None:
        super().__init__(network, examples, model.clusters)
        self._job, self._share = job, share
        self._attacks: dict[int, Example] = {}
        against = model.clusters.settings["against"] if model.clusters else ()
        plans = [getattr(job, "plan", None), *(make_plan(name, Settings()) for name in against)]
        listing = [plan for plan in plans if isinstance(plan, Plan)]
        self._edits = HarmfulEdits(listing, examples, network, model, seed) if listing else None

    def start_epoch(self, epoch: int) -> None:
        """Attack the next share of the examples. The closest attempt is kept even if it failed."""
        if self._job is None or not epoch:  # an untrained model has nothing to attack
            return
        count = max(1, round(self._share * len(self.examples)))
        numbers = [((epoch - 1) * count + step) % len(self.examples) for step in range(count)]
        records = stop_if_broken(self._job((number, self.examples[number]) for number in numbers))
        for record in track(records, "attacking", count):
            if record["edits"]:
                self._keep_attack(record["index"], record["perturbed"])

    def _keep_attack(self, number: int, row: dict[str, Any]) -> None:
        self._attacks[number] = replace(from_row(row), other_labels=self.examples[number].other_labels)

    def loss(self, batch: Sequence[int], rng: random.Random) -> torch.Tensor:
        examples = [self.examples[number] for number in batch]
        self.network.eval()
        variants = self.variants(batch, rng)
        hardest = self._hardest(examples, variants)
        self.network.train()
        return self._paired_loss(examples, hardest) if any(variants) else self.mean_loss(examples)

    def variants(self, batch: Sequence[int], rng: random.Random) -> list[list[Example]]:
        drawn = self._edits.draw(batch, rng) if self._edits else {}
        readable = set(self.readable(list(drawn.values())))
        drawn = {number: variant for number, variant in drawn.items() if variant in readable}
        return [[source[number] for source in (self._attacks, drawn) if number in source] for number in batch]

    def _hardest(self, examples: Sequence[Example], variants: Sequence[list[Example]]) -> list[Example]:
        """An example without variants stands for itself."""
        losses: dict[Example, float] = {}
        if contested := [variant for its_own in variants if len(its_own) > 1 for variant in its_own]:
            with torch.no_grad():
                found = self.label_losses(self.network.logits(self.encoded(contested)), contested)
            losses = dict(zip(contested, found.tolist(), strict=True))
        return [
            max(its_own, key=lambda variant: losses.get(variant, 0), default=example)
            for example, its_own in zip(examples, variants, strict=True)
        ]

    def _paired_loss(self, examples: Sequence[Example], variants: Sequence[Example]) -> torch.Tensor:
        """Once the training set is learned by heart its losses vanish, but the logits' difference still teaches."""
        seed, logits = int(torch.randint(2**31, ())), []
        for batch in (examples, variants):
            # One dropout mask for both makes the difference the edits' alone. That presses harder, which costs more
            # clean accuracy than clusters without an adversary can spare.
            if self._job:
                torch.manual_seed(seed)
            logits.append(self.network.logits(self.encoded(batch)))
        difference = (logits[0] - logits[1]).var(dim=1).mean()
        return self.label_losses(torch.cat(logits), [*examples, *variants]).mean() + _LOGIT_PAIRING * difference

    def state(self) -> dict[str, Any]:
        return {_ATTACKS: {number: to_row(example) for number, example in self._attacks.items()}}

    def restore(self, state: dict[str, Any]) -> None:
        for number, row in state[_ATTACKS].items():
            self._keep_attack(int(number), row)
