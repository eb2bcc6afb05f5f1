from collections.abc import Iterator

from textattack_re.core.check import Case, Check, register_check
from textattack_re.core.example import Example
from textattack_re.edits import asides
from textattack_re.language.sentence import read
from textattack_re.measures.wordings import ASIDES

# One case from each group.
_PLACES: tuple[dict[str, asides.Placement], ...] = (
    {"a clause between": asides.between, "brackets between": asides.in_brackets, "an age": asides.age},
    {"a clause before": asides.opening, "a sentence before": asides.sentence_before},
    {"a clause after": asides.closing, "a sentence after": asides.sentence_after},
)


@register_check("asides")
class Asides(Check):
    """Does it keep its answer when irrelevant words are added before, between or after the entities?"""

    assumption = "A remark, a date, an age or a neighbouring sentence that names neither entity changes no relation."
    failure = "is distracted by an irrelevant remark"
    advice = "Retrain with `train --counterfactual asides`."
    unrelated_per_related = 0.25
    needs_entities = True

    def cases(self, example: Example) -> Iterator[Case]:
        sentence, rng = read(example), self.random(example)
        if not sentence or not self.takes(example):
            return
        for places in _PLACES:
            for kind in rng.sample(list(places), len(places)):
                if edit := places[kind](sentence, rng.choice(ASIDES[places[kind]])):
                    yield Case(example.apply([edit]), "keep", kind)
                    break
