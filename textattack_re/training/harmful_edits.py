"""Draws an edit at every position of a training example, guided by the gradient."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from textattack_re.core.edits import group
from textattack_re.core.errors import log
from textattack_re.core.example import Edit, Example, Sites, overlap
from textattack_re.core.progress import track
from textattack_re.defense.clusters import Clusters
from textattack_re.engine.plan import Part, Plan
from textattack_re.search.priors import anchor
from textattack_re.training.objective import Trainable
from textattack_re.victims.model import Model

_TEMPERATURE = 0.5  # in standard deviations of the harm expected at one position
_KEPT_PER_SITE = 64  # bounds memory; typos have hundreds


class HarmfulEdits:
    def __init__(
        self, plans: Sequence[Plan], examples: Sequence[Example], network: Trainable, model: Model, seed: int
    ) -> None:
        """`model` is `network`, behind its clusters if it has any. The edits of all `plans` are listed once, here."""
        self._examples, self._network, self._model = examples, network, model
        self._plan = _together(plans, model.clusters)
        rng = random.Random(seed)
        self._sites = [_sites(self._plan, each, model.clusters, rng) for each in track(examples, "listing edits")]
        if not any(self._sites) and not model.clusters:
            log.warning("%s has no edit for any training example, so it hardens nothing", self._plan.name)

    def draw(self, batch: Sequence[int], rng: random.Random) -> dict[int, Example]:
        """A variant for the number of each example that has edits."""
        editable = [number for number in batch if self._sites[number]]
        if not editable:
            return {}
        examples, clusters = [self._examples[number] for number in editable], self._model.clusters
        labels = [self._model.labels.index(example.labels[0]) for example in examples]
        slopes = self._network.batch_gradients(list(map(clusters.encode, examples)) if clusters else examples, labels)
        chosen = self._choose([self._sites[number] for number in editable], slopes, rng)
        return {
            number: self._within_constraints(example, edits, rng)
            for number, example, edits in zip(editable, examples, chosen, strict=True)
        }

    def _choose(self, batch: Sequence[Sites], slopes: Sequence[np.ndarray], rng: random.Random) -> Iterator[list[Edit]]:
        """For each position, a draw that favours the edits which the gradient expects to lower the label's odds."""
        vectors = self._model.word_vectors(
            [edit.new[-1] if edit.new else "" for sites in batch for site in sites for edit in site]
        )
        noise = _TEMPERATURE * np.random.default_rng(rng.getrandbits(32)).gumbel(size=len(vectors))
        row = 0
        for sites, slope in zip(batch, slopes, strict=True):
            edits: list[Edit] = []
            for site in sites:
                rows = slice(row, row + len(site))
                row = rows.stop
                harm = -vectors[rows] @ slope[anchor(site[0])]
                edit = site[int((harm / (harm.std() + 1e-9) + noise[rows]).argmax())]
                if not overlap([*edits[-1:], edit]):
                    edits.append(edit)
            yield edits

    def _within_constraints(self, example: Example, edits: list[Edit], rng: random.Random) -> Example:
        """Halves the edits until they are allowed, and leave some of each text."""
        allowed = self._plan.constraint_check(example)
        while edits:
            variant = example.apply(edits)
            has_text = bool(variant.tokens) and variant.pair_start not in (0, len(variant.tokens))
            if has_text and (allowed is None or len(edits) == 1 or allowed([tuple(edits)])[0]):
                return variant
            edits = [edits[i] for i in sorted(rng.sample(range(len(edits)), len(edits) // 2))]
        return example


def _together(plans: Sequence[Plan], clusters: Clusters | None) -> Plan:
    parts = []
    for edits, constraints in (part for plan in plans for part in plan.parts):
        edits = edits.for_training().for_encoder(clusters.encode_word) if clusters else edits.for_training()
        parts.append(Part(edits, [each for each in constraints if getattr(each, "applies_in_training", True)]))
    return replace(plans[0], parts=tuple(parts))


def _sites(plan: Plan, example: Example, clusters: Clusters | None, rng: random.Random) -> Sites:
    """The edits that the constraints allow singly, and that the clusters do not hide."""
    sites = plan.sites(example)
    if allowed := plan.constraint_check(example):
        singles = [(edit,) for site in sites for edit in site]
        sites = group(edit for (edit,), ok in zip(singles, allowed(singles), strict=True) if ok)
    if clusters:
        sites = clusters.distinct_edits(example, sites)
    return [site if len(site) <= _KEPT_PER_SITE else rng.sample(site, _KEPT_PER_SITE) for site in sites]
