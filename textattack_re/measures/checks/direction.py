from collections.abc import Iterator

from textattack_re.core.check import AuditContext, Case, Check, NotApplicable, register_check
from textattack_re.core.example import Example
from textattack_re.core.goal import reversed_label
from textattack_re.edits.roles import exchanged
from textattack_re.language.relations import marks_only_order, symmetric_labels


@register_check("direction")
class Direction(Check):
    """Does it reverse or drop the relation when head and tail are exchanged?"""

    assumption = "A relation does not hold in both directions, unless it is symmetric."
    failure = "gives the same answer with head and tail exchanged"
    advice = "Retrain with `train --counterfactual direction`. Name relations that hold both ways with `--symmetric`."
    warn_above, fail_above = 0.1, 0.3
    needs_entities = reads_symmetric = True

    def __init__(self, context: AuditContext) -> None:
        super().__init__(context)
        if marks_only_order(self.labels, context.examples):
            raise NotApplicable("The head always comes first and no label has a direction, so the data shows no roles.")
        relations = set(self.labels) - {self.no_relation}
        self._symmetric = relations & {*context.symmetric, *symmetric_labels(self.labels, context.examples)}
        if self._symmetric == relations:
            raise NotApplicable("Every relation is symmetric.")
        if self._symmetric:
            self.assumption += f" Left out as symmetric: {', '.join(sorted(self._symmetric))}."
        if self.no_relation is None:
            self.assumption += " There is no label for no relation, so any other answer passes."
            if not any(reversed_label(label, self.labels) for label in self.labels):
                self.advise_a_way_to_decline()

    def cases(self, example: Example) -> Iterator[Case]:
        if self.is_related(example) and self._symmetric.isdisjoint(example.labels):
            head, tail = (example.surface(entity).lower() for entity in example.entities)
            if head != tail:
                yield Case(exchanged(example), "reverse", "roles exchanged")
