"""Makes new training examples, with spans and labels that are still right."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from textattack_re.core.checked import Count, Natural, Share, checked
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.core.outputs import check_output_file
from textattack_re.core.progress import track
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine.plan import Plan, RecipeLike, listing_plan
from textattack_re.engine.variants import variants
from textattack_re.engine.workers import map_over_workers
from textattack_re.formats.augmented import Variant, write_augmented
from textattack_re.formats.dataset import as_dataset, census

_MAX_BOOST = 10


@dataclass
class _AugmentJob:
    plan: Plan
    per_example: int
    share: float
    boost: dict[str | None, float]

    def __call__(self, examples: Iterable[Example]) -> Iterator[tuple[Example, list[Variant]]]:
        for example in examples:
            rounding = int(example.fingerprint, 16) / 16**16
            wanted = math.floor(self.per_example * self.boost.get(example.label, 1) + rounding)
            yield example, [Variant(made, edits) for edits, made in variants(self.plan, example, wanted, self.share)]


@checked
def augment(
    data: Any,
    out: PathLike,
    recipe: RecipeLike = "re-strict",
    *,
    transformations_per_example: Count = 2,
    pct_words_to_swap: Share = 0.1,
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

    With `balance`, a rare relation gets up to ten times as many variants, towards the size of the commonest.
    """
    settings = Settings(
        random_seed=random_seed,
        word_classes=word_classes,
        forbidden_words=forbidden_words,
        protected_words=protected_words or (),
        tagger=tagger,
    )
    plan, dataset = listing_plan(recipe, settings), as_dataset(data)
    check_output_file(out, inputs=[dataset.name, *plan.files], overwrite=overwrite)
    labels = Counter[str | None]()
    found = census(dataset, labelled=balance, visit=lambda example: labels.update([example.label]))
    commonest = max(labels.values())
    boost = {label: min(commonest / count, _MAX_BOOST) for label, count in labels.items()} if balance else {}
    job = _AugmentJob(plan.fitted(dataset), transformations_per_example, pct_words_to_swap, boost)
    counts = {"examples": 0, "written": 0, "nothing_to_change": 0, "invalid": len(found.invalid)}

    def counted() -> Iterator[tuple[Example, list[Variant]]]:
        made = map_over_workers(job, dataset, workers, ray_address, plan.files)
        for example, its_variants in track(made, "augmenting", labels.total()):
            counts["examples"] += 1
            counts["written"] += len(its_variants)
            counts["nothing_to_change"] += not its_variants
            yield example, its_variants

    write_augmented(dataset, out, counted(), include_original)
    return counts
