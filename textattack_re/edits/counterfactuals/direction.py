"""The same sentence with head and tail exchanged."""

import random
from collections import defaultdict
from dataclasses import replace

from textattack_re.core.check import NotApplicable
from textattack_re.core.example import Example
from textattack_re.core.goal import reversed_label, undirected
from textattack_re.edits.counterfactuals.kind import Context, Kind, register_kind
from textattack_re.edits.roles import exchanged
from textattack_re.language.relations import symmetric_labels


@register_kind("direction")
class Direction(Kind):
    weight = 2

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        if context.use == "documents":
            raise NotApplicable("Its documents already say which way each relation points.")
        self._labels, self._needs_one_label = context.labels, context.use != "training"
        self._symmetric = {*context.symmetric, *symmetric_labels(context.labels, context.examples)}
        relations = set(context.labels) - {self.no_relation}
        if relations <= self._symmetric:
            raise NotApplicable("No relation has a direction.")
        directed = relations - self._symmetric
        self._opposites = {label: reversed_label(label, context.labels) for label in directed}
        self._spells_directions = all(undirected(label) != label for label in directed)
        self._between_types: dict[tuple[str | None, ...], set[str]] = defaultdict(set)
        for example in context.examples:
            self._between_types[_types(example)].update(example.labels)
        if not any(self._labels_after(exchanged(example)) for example in context.examples if self.is_related(example)):
            raise NotApplicable("It does not say which label a pair has the other way round.")

    def draw(self, example: Example, rng: random.Random) -> Example | None:
        head, tail = (example.surface(entity).lower() for entity in example.entities)
        case = exchanged(example)
        labels = self._labels_after(case) if head != tail else []
        return replace(case, label=labels[0], other_labels=tuple(labels[1:])) if labels else None

    def _labels_after(self, case: Example) -> list[str]:
        """Several, where all that is known is that the old answer is now wrong: "parent" may turn into "child"."""
        if self._spells_directions:
            return list(filter(None, (self._opposites.get(label, label) for label in case.labels)))
        if not self.is_related(case):  # the other way round, the pair may be related
            return []
        if mutual := [label for label in case.labels if label in self._symmetric]:
            return mutual
        possible = {*self._between_types.get(_types(case), ()), self.no_relation} if self.no_relation else self._labels
        others = sorted(set(possible) - set(case.labels))
        return [] if self._needs_one_label and others != [self.no_relation] else others


def _types(example: Example) -> tuple[str | None, ...]:
    return tuple(entity.type for entity in example.entities)
