from collections.abc import Iterator
from itertools import islice

from textattack_re.core.check import AuditContext, Case, Check, register_check
from textattack_re.core.example import Example
from textattack_re.edits.frames import in_frame
from textattack_re.measures.wordings import FRAMES

_CASES = 2


@register_check("co-occurrence")
class CoOccurrence(Check):
    """Does it drop the relation when the two entities merely occur in the same sentence?"""

    assumption = "A label means that this sentence states the relation, not that the relation is true of the world."
    failure = "finds a relation between entities that merely co-occur"
    advice = "Retrain with `train --counterfactual co-occurrence`, and with unrelated pairs in the training data."
    warn_above, fail_above = 0.1, 0.3
    unrelated_per_related = 1
    needs_entities = True

    def __init__(self, context: AuditContext) -> None:
        super().__init__(context)
        if self.no_relation is None:
            self.allow_for_no_way_to_decline()

    def cases(self, example: Example) -> Iterator[Case]:
        rng = self.random(example)
        if self.is_related(example):
            made = ((in_frame(example, frame), frame) for frame in rng.sample(FRAMES, len(FRAMES)))
            found = (Case(framed, "drop", frame.format("X", "Y")) for framed, frame in made if framed)
            yield from islice(found, _CASES)
        elif example.entities and self.takes(example):
            yield Case(example, "unrelated", "the corpus's own unrelated pairs")
