"""Draws an example's counterfactuals from the chosen kinds."""

import random
from collections.abc import Iterable, Sequence

from textattack_re.core.check import NotApplicable
from textattack_re.core.errors import InputError, log, reject_unused, unknown
from textattack_re.core.example import Example
from textattack_re.core.goal import no_relation_label, undirected
from textattack_re.edits.counterfactuals.kind import KINDS, Context, Kind, Use

Choice = bool | str | Sequence[str]  # True for all the kinds that apply

_TRIES = 6  # for each case wanted


def kinds_named(choice: Choice, symmetric: Sequence[str], no_relation: str | None) -> list[str]:
    """Checks the settings before any data is read. Empty for True."""
    if not choice:
        reject_unused("without --counterfactual", symmetric=symmetric, no_relation_label=no_relation)
    names = [] if isinstance(choice, bool) else [choice] if isinstance(choice, str) else sorted(set(choice))
    for name in names:
        KINDS.get(name)
    if names and "direction" not in names:
        reject_unused("without the counterfactual direction", symmetric=symmetric)
    return names


class Mixture:
    def __init__(
        self,
        names: Sequence[str],
        examples: Iterable[Example],
        no_relation: str | None,
        symmetric: Sequence[str],
        seed: int,
        use: Use = "training",
    ) -> None:
        """Without `names`, it has all the kinds that apply. `examples` is read several times."""
        if not any(example.entities for example in examples):
            raise InputError("--counterfactual needs data with entities")
        labels = sorted({label for example in examples for label in example.labels})
        for name in symmetric:
            if name not in (*labels, *map(undirected, labels)):
                raise unknown("symmetric label", name, labels)
        mutual = [label for label in labels if label in symmetric or undirected(label) in symmetric]
        context = Context(examples, labels, no_relation_label(labels, no_relation), mutual, seed, use)
        self._seed, self.no_relation = seed, context.no_relation
        self.kinds: dict[str, Kind] = {}
        for name in names or KINDS.all():
            try:
                self.kinds[name] = KINDS.get(name)(context)
            except NotApplicable as reason:
                message = InputError(f"--counterfactual {name} does not apply to this data. {reason}")
                if names:
                    raise message from None
                log.warning("%s", message)

    def cases(self, example: Example, count: int, turn: int = 0) -> list[Example]:
        """Up to `count` different ones, the same in any order of rows. Each `turn` gives others."""
        if not example.entities:
            return []
        rng = random.Random(f"{self._seed} {turn} {example.fingerprint}")
        kinds, found = list(self.kinds.values()), list[Example]()
        for kind in rng.choices(kinds, [kind.weight for kind in kinds], k=_TRIES * count):
            case = kind.draw(example, rng)
            if case and case != example and case not in found:
                found.append(case)
            if len(found) == count:
                break
        return found
