from collections.abc import Iterator

from textattack_re.core.check import Case, Check, register_check
from textattack_re.core.example import Example
from textattack_re.edits.fitting_names import renamed

_CASES = 2


@register_check("names")
class Names(Check):
    """Does it keep its answer when the entities have other names of the same kind?"""

    assumption = "The sentence states the relation, so it holds for other names too, whatever is true of the world."
    failure = "changes its answer for other names"
    advice = "Retrain with `train --counterfactual names`, or add the sentences of `augment --recipe re-recombine`."
    no_case = "No entity of a sentence that the model gets right has a name of a known kind. Masked ones have none."
    warn_above, fail_above = 0.1, 0.2
    unrelated_per_related = 0.25
    needs_entities = True

    def cases(self, example: Example) -> Iterator[Case]:
        if not self.takes(example):
            return
        rng = self.random(example)
        for changed in dict.fromkeys(renamed(example, rng) for _ in range(_CASES)):
            if changed:
                pairs = zip(example.entities, changed.entities, strict=True)
                head, tail = (example.surface(old) != changed.surface(new) for old, new in pairs)
                yield Case(changed, "keep", "both names" if head and tail else "the head" if head else "the tail")
