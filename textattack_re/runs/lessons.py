"""What a model is shown in each epoch: the examples, encoded if it is defended, and the variants it must withstand."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textattack_re.data.example import Example, Sites
from textattack_re.data.opennre import from_row, to_row
from textattack_re.defense.clusters import Clusters, distinct_edits
from textattack_re.language.source import EditSource, Union
from textattack_re.language.strict import Strict
from textattack_re.runs.attack import stop_if_broken
from textattack_re.runs.augment import random_edits
from textattack_re.runs.catalogue import BUILT_IN
from textattack_re.runs.jobs import attack_job
from textattack_re.runs.progress import track
from textattack_re.runs.recipes import edit_source, for_enumeration
from textattack_re.runs.settings import Settings
from textattack_re.victims.fit import Lesson
from textattack_re.victims.model import Model

_KEPT_PER_SITE = 64  # bounds memory; typos have hundreds


class Lessons:
    def __init__(
        self, examples: Sequence[Example], model: Model, adversary: Settings | None, share: float, seed: int
    ) -> None:
        self._examples, self._model, self._share = examples, model, share
        self._job = attack_job(model, adversary, examples) if adversary else None
        self._attacks: dict[int, Example] = {}
        sources = [edit_source(adversary, examples)] if adversary and adversary.recipe not in BUILT_IN else []
        against = model.clusters.settings["against"] if model.clusters else ()
        sources += [edit_source(Settings(name)) for name in against if name not in BUILT_IN]
        rng = random.Random(seed)
        self._sites = (
            [_sites(sources, example, model.clusters, rng) for example in track(examples, "listing edits")]
            if sources
            else []
        )

    def attack(self, epoch: int) -> None:
        """Attack the next share of the examples. The closest attempt is kept even if it failed."""
        if self._job is None or not epoch:  # an untrained model has nothing to attack
            return
        count = max(1, round(self._share * len(self._examples)))
        numbers = [((epoch - 1) * count + step) % len(self._examples) for step in range(count)]
        records = stop_if_broken(self._job((number, self._examples[number]) for number in numbers))
        for record in track(records, "attacking", count):
            if record["edits"]:
                self._attacks[record["index"]] = from_row(record["perturbed"])

    def lesson(self, number: int, rng: random.Random) -> Lesson:
        example, clusters = self._examples[number], self._model.clusters
        variants = [self._attacks[number]] if number in self._attacks else []
        if sites := self._sites[number] if self._sites else None:
            # The attack supplies one variant to choose from; without it, two are drawn.
            counts = (rng.randint((len(sites) + 1) // 2, len(sites)) for _ in range(1 if self._job else 2))
            variants += [example.apply(random_edits(sites, count, rng)) for count in counts]
        return (
            Lesson(clusters.encode(example), list(map(clusters.encode, variants)))
            if clusters
            else Lesson(example, variants)
        )

    def state(self) -> dict[int, Any]:
        return {number: to_row(example) for number, example in self._attacks.items()}

    def restore(self, state: dict[int, Any]) -> None:
        self._attacks = {number: from_row(row) for number, row in state.items()}


def _sites(sources: Sequence[EditSource], example: Example, clusters: Clusters | None, rng: random.Random) -> Sites:
    # Judging each sentence's context would take longer than the training, so re-strict's wider list stands in.
    wider = Union(replace(s, in_context=False) if isinstance(s, Strict) else s for s in sources)
    sites = for_enumeration(wider, clusters).sites(example)
    sites = distinct_edits(clusters, example, sites) if clusters else sites
    return [site if len(site) <= _KEPT_PER_SITE else rng.sample(site, _KEPT_PER_SITE) for site in sites]
