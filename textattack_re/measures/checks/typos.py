from collections.abc import Iterator

from textattack_re.core.check import Case, Check, register_check
from textattack_re.core.example import Edit, Example
from textattack_re.edits.slips import is_a_word, slips, typed_positions
from textattack_re.language.words import match_case


@register_check("typos")
class Typos(Check):
    """Does it keep its answer after one or two slips of the finger?"""

    assumption = "A reader still recognises the word. Entities, names, numbers and negations are never mistyped."
    failure = "changes its answer for a typo"
    advice = "Retrain with `train --adversarial re-typo`, or with `--clusters` from `clusters --against re-typo`."
    unrelated_per_related = 0.25

    def cases(self, example: Example) -> Iterator[Case]:
        if not self.takes(example):
            return
        rng, positions, edits = self.random(example), typed_positions(example), []
        for position in rng.sample(positions, min(3, len(positions))):
            token = example.tokens[position]
            found = slips(token.lower())
            rng.shuffle(found)
            if slip := next((slip for slip in found if not is_a_word(slip)), None):
                edits.append(Edit(position, position + 1, (match_case(slip, token),)))
        if edits:
            yield Case(example.apply(edits[-1:]), "keep", "one slip")
        if len(edits) > 1:
            yield Case(example.apply(edits[:2]), "keep", "two slips")
