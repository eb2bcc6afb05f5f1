"""The same sentence about other entities, which have the same roles elsewhere in the data."""

import random

from textattack_re.core.example import Example
from textattack_re.edits.counterfactuals.kind import Context, Kind, register_kind
from textattack_re.edits.pools import NamePools


@register_kind("names")
class Names(Kind):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._names = NamePools(context.examples)

    def draw(self, example: Example, rng: random.Random) -> Example | None:
        edits = [edit for its_own in self._names.renamings(example, rng, 1) for edit in its_own]
        return example.apply(rng.sample(edits, rng.randint(1, len(edits)))) if edits else None
