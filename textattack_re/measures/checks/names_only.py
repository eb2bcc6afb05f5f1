from collections.abc import Iterator

from textattack_re.core.check import AuditContext, Case, Check, NotApplicable, register_check
from textattack_re.core.example import Example
from textattack_re.edits.frames import in_frame
from textattack_re.edits.protection import entity_positions


@register_check("names-only")
class NamesOnly(Check):
    """Does it need the sentence, or does it do about as well with the two names alone?"""

    assumption = "Names may hint at a relation, but a model that reads should lose many right answers without the rest."
    failure = "gives the same answer from the names alone"
    advice = "Retrain with `train --counterfactual names co-occurrence`, and test on names that training never saw."
    warn_above, fail_above = 0.5, 0.75
    needs_entities = True

    def __init__(self, context: AuditContext) -> None:
        super().__init__(context)
        if self.no_relation is None:
            counts = context.label_counts
            if len(counts) < 2:
                raise NotApplicable("The data has one label, so a guess is as good as reading the sentence.")
            guess = max(counts.values()) / counts.total()
            self.warn_above, self.fail_above = (
                round(guess + (1 - guess) * share, 2) for share in (self.warn_above, self.fail_above)
            )
            self.assumption += f" The thresholds allow for the {guess:.0%} that the commonest label would get right."
            self.advise_a_way_to_decline()

    def cases(self, example: Example) -> Iterator[Case]:
        locked = entity_positions(example)
        has_context = any(token.isalpha() for i, token in enumerate(example.tokens) if i not in locked)
        if has_context and self.is_related(example) and (bare := in_frame(example, "{0} ; {1}", articles=False)):
            yield Case(bare, "reverse", "the names alone")
