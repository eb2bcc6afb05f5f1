"""Makes new training examples, with spans and labels that are still right."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from textattack_re.core.checked import Count, Natural, Share, checked
from textattack_re.core.errors import reject_unused
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.core.goal import no_relation_label as find_no_relation
from textattack_re.core.progress import track
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.edits.counterfactuals.kind import Use
from textattack_re.edits.counterfactuals.mixture import Choice, Mixture, kinds_named
from textattack_re.edits.roles import exchanged
from textattack_re.engine.plan import Plan, RecipeLike, listing_plan
from textattack_re.engine.variants import variants
from textattack_re.engine.workers import map_over_workers
from textattack_re.formats.augmented import Variant, check_output, examples_to_augment, holds_documents, write_augmented
from textattack_re.formats.dataset import Dataset, as_dataset, census

_USUAL_RECIPE = "re-strict"
_USUAL_VARIANTS = 2
_USUAL_SHARE = 0.1
_MAX_BOOST = 10


@dataclass
class _AugmentJob:
    make: Callable[[Example, int], list[Variant]]
    per_example: int
    boost: dict[str | None, float]
    left_out: frozenset[str]

    def __call__(self, examples: Iterable[Example]) -> Iterator[tuple[Example, list[Variant]]]:
        for example in examples:
            rounding = int(example.fingerprint, 16) / 16**16
            wanted = math.floor(self.per_example * self.boost.get(example.label, 1) + rounding)
            yield example, [] if self.left_out and _pair(example) in self.left_out else self.make(example, wanted)


@checked
def augment(
    data: Any,
    out: PathLike,
    recipe: RecipeLike | None = None,
    *,
    counterfactual: Choice = False,
    symmetric: Sequence[str] = (),
    no_relation_label: str | None = None,
    transformations_per_example: Count | None = None,
    pct_words_to_swap: Share | None = None,
    balance: bool = False,
    include_original: bool = False,
    overwrite: bool = False,
    random_seed: Natural = DEFAULT_SEED,
    word_classes: str | None = None,
    forbidden_words: Sequence[str] | None = None,
    protected_words: Sequence[str] | None = None,
    tagger: str | None = None,
    workers: Count = 1,
    ray_address: str | None = None,
) -> dict[str, int]:
    """Write variants of each example to `out`, in the input's format, and return counts.

    They come from the edits of `recipe` (by default "re-strict"), or are the cases that `train` makes for the same
    `counterfactual`, with their new labels.
    With `balance`, a rare relation gets up to ten times as many variants, towards the size of the commonest.
    """
    kinds = kinds_named(counterfactual, symmetric, no_relation_label)
    of_edits: dict[str, Any] = {"word_classes": word_classes, "forbidden_words": forbidden_words, "tagger": tagger}
    of_edits["protected_words"] = protected_words or ()
    plan = None
    if counterfactual:
        reject_unused("with --counterfactual", recipe=recipe, pct_words_to_swap=pct_words_to_swap, **of_edits)
    else:
        plan = listing_plan(recipe or _USUAL_RECIPE, Settings(random_seed=random_seed, **of_edits))
    dataset, files = as_dataset(data), plan.files if plan else ()
    check_output(dataset, out, files, overwrite)
    labels = Counter[str | None]()
    found = census(dataset, labelled=balance or not plan, visit=lambda example: labels.update([example.label]))

    # A document's other pairs share its names and words, so a text with other ones becomes a document of its own.
    are_new_texts = plan is None or (plan.edits_entities and holds_documents(dataset))
    make: Callable[[Example, int], list[Variant]]
    if plan:
        share = _USUAL_SHARE if pct_words_to_swap is None else pct_words_to_swap
        make = partial(_edited, plan.fitted(dataset), share, are_new_texts)
    else:
        written_as: Use = "documents" if holds_documents(dataset) else "rows"
        make = partial(_cases, Mixture(kinds, dataset, no_relation_label, symmetric, random_seed, written_as))
    left_out = frozenset[str]()
    if are_new_texts and holds_documents(dataset):
        left_out = _related_in_reverse(dataset, find_no_relation(found.labels, no_relation_label))
    commonest = max(labels.values())
    boost = {label: min(commonest / count, _MAX_BOOST) for label, count in labels.items()} if balance else {}
    usual = getattr(plan and plan.parts[0].edits, "usual_variants", _USUAL_VARIANTS)
    job = _AugmentJob(make, transformations_per_example or usual, boost, left_out)
    counts = {"examples": 0, "written": 0, "nothing_to_change": 0, "invalid": len(found.invalid)}

    def counted() -> Iterator[tuple[Example, list[Variant]]]:
        examples = dataset if are_new_texts else examples_to_augment(dataset)
        made = map_over_workers(job, examples, workers, ray_address, files)
        for example, its_variants in track(made, "augmenting", labels.total()):
            counts["examples"] += 1
            counts["nothing_to_change"] += not its_variants
            yield example, its_variants

    counts["written"] = write_augmented(dataset, out, counted(), include_original)
    return counts


def _edited(plan: Plan, share: float, are_new_texts: bool, example: Example, wanted: int) -> list[Variant]:
    return [Variant(made, None if are_new_texts else edits) for edits, made in variants(plan, example, wanted, share)]


def _cases(mixture: Mixture, example: Example, wanted: int) -> list[Variant]:
    return list(map(Variant, mixture.cases(example, wanted)))


def _related_in_reverse(data: Dataset, no_relation: str | None) -> frozenset[str]:
    """A document with only such a pair would wrongly say that its entities are unrelated the other way round."""
    return frozenset(_pair(exchanged(example)) for example in data if example.label != no_relation)


def _pair(example: Example) -> str:
    return Example(example.tokens, example.head, example.tail).fingerprint
