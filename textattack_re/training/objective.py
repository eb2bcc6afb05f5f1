"""The contract of a term of the training loss, and what the terms share."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import torch

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.defense.clusters import Clusters

if TYPE_CHECKING:
    from textattack_re.victims.bert import Bert
    from textattack_re.victims.pcnn import Pcnn

Trainable: TypeAlias = "Bert | Pcnn"


class Objective(ABC):
    """One term of the loss. The loop adds up the terms of all its objectives."""

    def __init__(self, network: Trainable, examples: Sequence[Example], clusters: Clusters | None) -> None:
        self.network, self.examples, self.clusters = network, examples, clusters
        self.label_numbers = {label: number for number, label in enumerate(network.labels)}

    @abstractmethod
    def loss(self, batch: Sequence[int], rng: random.Random) -> torch.Tensor:
        """For the examples with these numbers. The network is in training mode."""

    def start_epoch(self, epoch: int) -> None:  # noqa: B027
        """The network is in evaluation mode."""

    def state(self) -> dict[str, Any]:
        """What a resumed training needs, as JSON. No two objectives use the same key."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Take up what `state` returned."""

    def encoded(self, examples: Sequence[Example]) -> list[Example]:
        """As the network sees them."""
        return list(map(self.clusters.encode, examples) if self.clusters else examples)

    def label_losses(self, logits: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
        """The cross-entropy of each example. Any of its labels is right, so their probabilities are added up."""
        rows = [row for row, example in enumerate(examples) for _ in example.labels]
        columns = [self.label_numbers[label] for example in examples for label in example.labels]
        is_wrong = torch.ones_like(logits, dtype=torch.bool)
        is_wrong[rows, columns] = False
        return -logits.log_softmax(dim=1).masked_fill(is_wrong, -torch.inf).logsumexp(dim=1)

    def mean_loss(self, examples: Sequence[Example]) -> torch.Tensor:
        return self.label_losses(self.network.logits(self.encoded(examples)), examples).mean()

    def readable(self, examples: Sequence[Example]) -> list[Example]:
        """Added words can push two entities further apart than the network reads."""
        try:
            if examples:
                self.network.prepare(self.encoded(examples))
        except ExampleError:
            return [] if len(examples) == 1 else [example for example in examples if self.readable([example])]
        return list(examples)
