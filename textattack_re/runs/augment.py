"""Makes new training examples, with spans and labels that are still right."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textattack_re.data.columns import find
from textattack_re.data.dataset import Dataset, as_dataset, census, row_for, write_rows
from textattack_re.data.example import EditSet, Example, Sites, overlap
from textattack_re.errors import InputError, reject_unused, require_at_least, require_share
from textattack_re.files import PathLike, refuse_overwriting
from textattack_re.language.source import EditSource
from textattack_re.runs.progress import track
from textattack_re.runs.recipes import edit_source
from textattack_re.runs.settings import Settings
from textattack_re.runs.workers import spread

SOURCE_FIELD = "augmented_from"
_ID_FIELDS = ("id", "idx", "guid", "uid")
_TRIES = 8  # for each variant wanted
_MAX_BOOST = 10
_EDIT_SETTINGS = ("random_seed", "word_classes", "forbidden_words", "protected_words", "tagger")


def random_edits(sites: Sites, count: int, rng: random.Random) -> EditSet:
    """Edits at `count` positions, or () in the rare case that two of them want the same article."""
    edits = tuple(rng.choice(sites[i]) for i in sorted(rng.sample(range(len(sites)), min(count, len(sites)))))
    return () if overlap(edits) else edits


def variants(source: EditSource, example: Example, wanted: int, share: float, seed: int) -> list[Example]:
    """Up to `wanted` different variants, each with about `share` of the words changed and at least one."""
    sites, rng = source.sites(example), random.Random(f"{seed} {example.fingerprint}")
    count = max(1, round(share * sum(any(map(str.isalpha, token)) for token in example.tokens)))
    seen, found = {example.tokens}, list[Example]()
    for attempt in range(_TRIES * wanted if sites else 0):
        # Later tries change fewer words, which finds the variants that are left and passes a sentence check sooner.
        fewer = attempt >= _TRIES * wanted // 2
        variant = example.apply(random_edits(sites, rng.randint(1, min(count, len(sites))) if fewer else count, rng))
        if variant.tokens not in seen:
            seen.add(variant.tokens)
            if source.accepts(example, [variant])[0]:
                found.append(variant)
            if len(found) == wanted:
                break
    return found


@dataclass
class _AugmentJob:
    source: EditSource
    per_example: int
    share: float
    seed: int
    boost: dict[str | None, float] = field(default_factory=dict)

    def __call__(self, examples: Iterable[Example]) -> Iterator[tuple[Example, list[Example]]]:
        for example in examples:
            rounding = int(example.fingerprint, 16) / 16**16
            wanted = math.floor(self.per_example * self.boost.get(example.label, 1) + rounding)
            yield example, variants(self.source, example, wanted, self.share, self.seed)


def augment(
    data: Any,
    out: PathLike,
    recipe: str = "re-strict",
    *,
    transformations_per_example: int = 2,
    pct_words_to_swap: float = 0.1,
    balance: bool = False,
    include_original: bool = False,
    overwrite: bool = False,
    workers: int = 1,
    ray_address: str | None = None,
    **settings: Any,
) -> dict[str, int]:
    """Write variants of each example to `out`, in the input's format, and return counts.

    With `balance`, a rare relation gets up to ten times as many variants, towards the size of the commonest.
    `settings` are random_seed, word_classes, forbidden_words, protected_words and tagger.
    """
    require_at_least(1, transformations_per_example=transformations_per_example, workers=workers)
    require_share(pct_words_to_swap=pct_words_to_swap)
    reject_unused("with augment", **{name: value for name, value in settings.items() if name not in _EDIT_SETTINGS})
    chosen, dataset = Settings.of(recipe=recipe, **settings), as_dataset(data)
    refuse_overwriting(out, dataset.name)
    if Path(out).is_dir() or (Path(out).exists() and not overwrite):
        raise InputError(
            f"{out} exists; " + ("a file name is needed" if Path(out).is_dir() else "pass --overwrite to replace it")
        )
    labels, ids = Counter[str | None](), _Ids()

    def note(example: Example) -> None:
        labels[example.label] += 1
        ids.note(example)

    found = census(dataset, labelled=balance, visit=note)
    job = _AugmentJob(edit_source(chosen, dataset), transformations_per_example, pct_words_to_swap, chosen.random_seed)
    if balance:
        job.boost = {label: min(max(labels.values()) / count, _MAX_BOOST) for label, count in labels.items()}
    counts = Counter(examples=0, written=0, nothing_to_change=0, invalid=len(found.invalid))

    def rows() -> Iterator[dict[str, Any]]:
        for example, made in track(spread(job, dataset, workers, ray_address), "augmenting", labels.total()):
            counts.update(examples=1, written=len(made), nothing_to_change=not made)
            if include_original:
                yield row_for(dataset, example)
            for number, variant in enumerate(made, 1):
                yield ids.stamp(dataset, example, variant, number)

    write_rows(dataset, out, rows(), added=[SOURCE_FIELD])
    return {name: int(count) for name, count in counts.items()}


class _Ids:
    """Gives each new row an id that no other row has, whatever the order of the rows."""

    def __init__(self) -> None:
        self._digits = 1
        self._depth = 0

    def note(self, example: Example) -> None:
        identifier = str(self._find(example)[1])
        if identifier.isdecimal():
            self._digits = max(self._digits, len(identifier))
        self._depth = max(self._depth, identifier.count("-aug"))

    @staticmethod
    def _find(example: Example) -> tuple[str | None, Any]:
        fields = example.row.fields if example.row else {}
        key = find(fields, *_ID_FIELDS)
        return (key, fields[key]) if key and fields[key] not in (None, "") else (None, "")

    def stamp(self, data: Dataset, original: Example, variant: Example, number: int) -> dict[str, Any]:
        row, (key, old) = row_for(data, variant), self._find(original)
        if key is None:
            return row | {SOURCE_FIELD: original.fingerprint}
        if str(old).isdecimal():
            row[key] = type(old)(f"{number}{str(old).zfill(self._digits)}")
        else:  # more marks than any id of the input has, in case that was augmented before
            row[key] = f"{old}{'-aug' * (self._depth + 1)}{number}"
        return row | {SOURCE_FIELD: old}
