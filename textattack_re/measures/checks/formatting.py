from collections.abc import Iterator
from itertools import islice

from textattack_re.core.check import Case, Check, register_check
from textattack_re.core.example import Example
from textattack_re.edits import formatting

_CASES = 3


@register_check("formatting")
class Formatting(Check):
    """Does it keep its answer when only spacing, quotes, the final stop or a contraction differ?"""

    assumption = "These are the same words, written another way. A model that reads tokens never sees spacing."
    failure = "changes its answer for the way that the text is typed"
    advice = "Normalise spacing and quotes in the same way before training and before each prediction."
    warn_above, fail_above = 0.02, 0.1
    unrelated_per_related = 0.25

    def cases(self, example: Example) -> Iterator[Case]:
        if not self.takes(example):
            return
        changes = [formatting.punctuation_spacing, formatting.white_space]
        self.random(example).shuffle(changes)
        changes = [formatting.contractions, formatting.quotes, formatting.final_stop, *changes]
        made = ((change(example), change.__name__.replace("_", " ")) for change in changes)
        yield from islice((Case(changed, "keep", kind) for changed, kind in made if changed), _CASES)
