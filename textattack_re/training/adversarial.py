"""What a model is shown in each epoch: the examples, encoded if it is defended, and the variants it must withstand."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from textattack_re.core.edits import group
from textattack_re.core.example import Edit, Example, Sites, overlap
from textattack_re.core.progress import track
from textattack_re.core.settings import Settings
from textattack_re.defense.clusters import Clusters
from textattack_re.engine.jobs import Job
from textattack_re.engine.plan import Part, Plan, make_plan
from textattack_re.engine.running import stop_if_broken
from textattack_re.formats.opennre import from_row, to_row
from textattack_re.search.priors import anchor
from textattack_re.training.loop import Lesson
from textattack_re.victims.model import Model

if TYPE_CHECKING:
    from textattack_re.victims.bert import Bert
    from textattack_re.victims.pcnn import Pcnn

_TEMPERATURE = 0.5  # in standard deviations of the harm expected at one position
_KEPT_PER_SITE = 64  # bounds memory; typos have hundreds


class AdversarialSampler:
    def __init__(
        self,
        examples: Sequence[Example],
        network: "Bert | Pcnn",
        model: Model,
        job: Job | None,
        share: float,
        seed: int,
    ) -> None:
        """`job` attacks the model. The edits come from its recipe, and from those that the clusters were built on."""
        self._examples, self._network, self._model, self._share, self._job = examples, network, model, share, job
        self._attacks: dict[int, Example] = {}
        against = model.clusters.settings["against"] if model.clusters else ()
        plans = [getattr(job, "plan", None), *(make_plan(name, Settings()) for name in against)]
        self._plan = _together([plan for plan in plans if isinstance(plan, Plan)], model.clusters)
        self._sites: list[Sites] = []
        if self._plan:
            rng = random.Random(seed)
            self._sites = [_sites(self._plan, each, model.clusters, rng) for each in track(examples, "listing edits")]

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
                variants[number].append(self._within_constraints(self._examples[number], edits, rng))
        return [Lesson(seen[number], list(map(encode, variants[number]))) for number in numbers]

    def _within_constraints(self, example: Example, edits: list[Edit], rng: random.Random) -> Example:
        allowed = self._plan.constraint_check(example) if self._plan else None
        while len(edits) > 1 and (not example.apply(edits).tokens or (allowed and not allowed([tuple(edits)])[0])):
            edits = [edits[i] for i in sorted(rng.sample(range(len(edits)), len(edits) // 2))]
        return example.apply(edits)

    def _harmful_edits(
        self, batch: Sequence[Sites], slopes: Sequence[np.ndarray], rng: random.Random
    ) -> Iterator[list[Edit]]:
        """For each position, a draw that favours the edits which the gradient expects to lower the label's odds."""
        vectors = self._model.word_vectors(
            [edit.new[-1] if edit.new else "" for sites in batch for site in sites for edit in site]
        )
        noise, row = _TEMPERATURE * np.random.default_rng(rng.getrandbits(32)).gumbel(size=len(vectors)), 0
        for sites, slope in zip(batch, slopes, strict=True):
            edits: list[Edit] = []
            for site in sites:
                rows, row = slice(row, row + len(site)), row + len(site)
                harm = -vectors[rows] @ slope[anchor(site[0])]
                edit = site[int((harm / (harm.std() + 1e-9) + noise[rows]).argmax())]
                if not overlap([*edits[-1:], edit]):
                    edits.append(edit)
            yield edits

    def state(self) -> dict[int, Any]:
        return {number: to_row(example) for number, example in self._attacks.items()}

    def restore(self, state: dict[int, Any]) -> None:
        self._attacks = {number: from_row(row) for number, row in state.items()}


def _together(plans: Sequence[Plan], clusters: Clusters | None) -> Plan | None:
    parts = []
    for edits, constraints in (part for plan in plans for part in plan.parts):
        edits = edits.for_training().for_encoder(clusters.encode_word) if clusters else edits.for_training()
        parts.append(Part(edits, [each for each in constraints if getattr(each, "applies_in_training", True)]))
    return replace(plans[0], parts=tuple(parts)) if plans else None


def _sites(plan: Plan, example: Example, clusters: Clusters | None, rng: random.Random) -> Sites:
    sites = plan.sites(example)
    if allowed := plan.constraint_check(example):
        singles = [(edit,) for site in sites for edit in site]
        sites = group(edit for (edit,), ok in zip(singles, allowed(singles), strict=True) if ok)
    sites = clusters.distinct_edits(example, sites) if clusters else sites
    return [site if len(site) <= _KEPT_PER_SITE else rng.sample(site, _KEPT_PER_SITE) for site in sites]
