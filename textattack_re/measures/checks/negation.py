from collections.abc import Iterator
from itertools import islice

from textattack_re.core.check import AuditContext, Case, Check, register_check
from textattack_re.core.example import Example
from textattack_re.edits.denials import denied, denied_as_a_whole
from textattack_re.measures.wordings import DENYING_OPENINGS, NEGATORS

_CASES = 3


@register_check("negation")
class Negation(Check):
    """Does it drop the relation when the sentence denies it?"""

    assumption = "A label means that the sentence asserts the relation. Some corpora also label denied ones."
    failure = "keeps a relation that the sentence denies"
    advice = "Retrain with `train --counterfactual negation`."
    no_case = "No related pair that the model gets right is joined by words that can safely be denied."
    warn_above, fail_above = 0.1, 0.3
    needs_entities = True

    def __init__(self, context: AuditContext) -> None:
        super().__init__(context)
        if self.no_relation is None:
            self.allow_for_no_way_to_decline()

    def cases(self, example: Example) -> Iterator[Case]:
        if not self.is_related(example):
            return
        plain, *others = (*NEGATORS, *DENYING_OPENINGS)
        self.random(example).shuffle(others)
        made = ((self._denied(example, wording), wording) for wording in (plain, *others))
        yield from islice((Case(changed, "drop", wording) for changed, wording in made if changed), _CASES)

    def _denied(self, example: Example, wording: str) -> Example | None:
        return denied(example, wording) if wording in NEGATORS else denied_as_a_whole(example, wording)
