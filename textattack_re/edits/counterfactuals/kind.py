"""The contract of a kind of counterfactual."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, TypeVar

from textattack_re.core.check import AuditContext, NotApplicable
from textattack_re.core.example import Example
from textattack_re.core.registry import Registry

Use = Literal["training", "rows", "documents"]  # the last two are what `augment` writes


@dataclass(frozen=True)
class Context(AuditContext):
    use: Use


class Kind(ABC):
    weight: ClassVar[float] = 1  # how often it is drawn, among the kinds that fit an example

    def __init__(self, context: Context) -> None:
        """A subclass may read the data here, or raise `NotApplicable`."""
        self.no_relation = context.no_relation

    @abstractmethod
    def draw(self, example: Example, rng: random.Random) -> Example | None:
        """One changed example, with the labels that are right for it. None if this draw does not fit the sentence."""

    def require_no_relation(self) -> None:
        if self.no_relation is None:
            raise NotApplicable("No label means no relation; if one does, name it with --no-relation-label.")

    def is_related(self, example: Example) -> bool:
        return self.no_relation not in example.labels

    def unrelated(self, example: Example | None) -> Example | None:
        return example and replace(example, label=self.no_relation, other_labels=())


KINDS = Registry[type[Kind]]("counterfactual", "textattack_re.edits.counterfactuals", "textattack_re.counterfactuals")

KindClass = TypeVar("KindClass", bound=type[Kind])


def register_kind(check: str) -> Callable[[KindClass], KindClass]:
    """Under the name of the check that it answers."""

    def register(kind: KindClass) -> KindClass:
        KINDS.add(check, kind)
        return kind

    return register
