"""What a model is shown in each epoch: the examples, encoded if it is defended, and the variants it must withstand."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from textattack_re.data.example import Edit, Example, Sites
from textattack_re.data.opennre import from_row, to_row
from textattack_re.defense.clusters import Clusters, distinct_edits
from textattack_re.language.source import EditSource, Union
from textattack_re.language.strict import Strict
from textattack_re.runs.attack import stop_if_broken
from textattack_re.runs.catalogue import BUILT_IN
from textattack_re.runs.jobs import attack_job
from textattack_re.runs.progress import track
from textattack_re.runs.recipes import edit_source, for_enumeration
from textattack_re.runs.settings import Settings
from textattack_re.victims.fit import Lesson
from textattack_re.victims.model import Model

if TYPE_CHECKING:
    from textattack_re.victims.bert import Bert
    from textattack_re.victims.pcnn import Pcnn

_TEMPERATURE = 0.5  # in standard deviations of the harm expected at one position
_KEPT_PER_SITE = 64  # bounds memory; typos have hundreds


class Lessons:
    def __init__(
        self,
        examples: Sequence[Example],
        network: "Bert | Pcnn",
        model: Model,
        adversary: Settings | None,
        share: float,
        seed: int,
    ) -> None:
        self._examples, self._network, self._model, self._share = examples, network, model, share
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

    def batch(self, numbers: Sequence[int], rng: random.Random) -> list[Lesson]:
        """Each example with its latest attack, and with a fresh edit at every position."""
        clusters = self._model.clusters
        encode: Callable[[Example], Example] = clusters.encode if clusters else lambda example: example
        seen = {number: encode(self._examples[number]) for number in numbers}
        variants = {number: [self._attacks[number]] if number in self._attacks else [] for number in numbers}
        if editable := [number for number in numbers if self._sites and self._sites[number]]:
            labels = [self._model.labels.index(str(seen[number].label)) for number in editable]
            slopes = self._network.batch_gradients([seen[number] for number in editable], labels)
            chosen = self._harmful_edits([self._sites[number] for number in editable], slopes, rng)
            for number, edits in zip(editable, chosen, strict=True):
                variants[number].append(self._examples[number].apply(edits))
        return [Lesson(seen[number], list(map(encode, variants[number]))) for number in numbers]

    def _harmful_edits(
        self, batch: Sequence[Sites], slopes: Sequence[np.ndarray], rng: random.Random
    ) -> Iterator[list[Edit]]:
        """For each position, a draw that favours the edits which the gradient expects to lower the label's odds."""
        vectors = self._model.word_vectors([edit.new[-1] for sites in batch for site in sites for edit in site])
        noise, row = _TEMPERATURE * np.random.default_rng(rng.getrandbits(32)).gumbel(size=len(vectors)), 0
        for sites, slope in zip(batch, slopes, strict=True):
            edits: list[Edit] = []
            for site in sites:
                rows, row = slice(row, row + len(site)), row + len(site)
                harm = -vectors[rows] @ slope[site[0].end - 1]
                edit = site[int((harm / (harm.std() + 1e-9) + noise[rows]).argmax())]
                if not edits or edits[-1].end <= edit.start:  # two edits can want the same article
                    edits.append(edit)
            yield edits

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
