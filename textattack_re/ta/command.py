"""TextAttack's own command line, with our recipes registered."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import textattack
from textattack.attack_args import ATTACK_RECIPE_NAMES
from textattack.augment_args import AUGMENTATION_RECIPE_NAMES
from textattack.commands import textattack_cli
from textattack.commands.augment_command import AugmentCommand

from textattack_re.data.columns import Columns
from textattack_re.data.container import Fields
from textattack_re.data.dataset import Dataset
from textattack_re.data.schema import read_label
from textattack_re.data.table import Table
from textattack_re.data.textfile import TextFile
from textattack_re.errors import ExampleError, InputError, log, reject_unused
from textattack_re.files import refuse_overwriting
from textattack_re.runs.catalogue import RECIPES
from textattack_re.ta.augmenter import RelationAugmenter
from textattack_re.ta.environment import no_nltk_download
from textattack_re.ta.recipes import RECIPE_CLASSES

_AUGMENTING = ("re-strict", "re-typo", "re-entity-swap", *(name for name in RECIPES if name.startswith("jiang")))
_STOCK_AUGMENT = AugmentCommand.run
_HERE = f"__import__('importlib').import_module('{__name__}')"  # TextAttack evaluates these in its own namespace


class Registered:
    """What TextAttack calls to make an attack (`build`) or an augmenter from one of our names."""

    def __init__(self, name: str) -> None:
        self._name, self.build = name, RECIPE_CLASSES[name].from_command_line

    def __call__(self, **options: Any) -> RelationAugmenter:
        return RelationAugmenter(self._name, **options)


def _run_augment(command: AugmentCommand, args: Any) -> None:
    """TextAttack's version corrupts quotes and slashes, so files go through our reader and writer."""
    if args.interactive:
        _STOCK_AUGMENT(command, args)
        return
    if not (args.input_csv and args.output_csv and args.input_column):
        raise InputError("augment needs --input-csv, --output-csv and --input-column")
    reject_unused("without --interactive", enable_advanced_metrics=args.enable_advanced_metrics)
    refuse_overwriting(args.output_csv, args.input_csv)
    if Path(args.output_csv).exists() and not args.overwrite:
        raise InputError(f"{args.output_csv} exists; pass --overwrite to replace it")
    table = Table(TextFile(args.input_csv), Columns(args.input_column))
    table.write(args.output_csv, _augmented_rows(table, _augmenter(args), args))
    log.info("wrote %s", args.output_csv)


def _augmenter(args: Any) -> Any:
    names = ("pct_words_to_swap", "transformations_per_example", "high_yield", "fast_augment")
    options = {name: getattr(args, name) for name in names}
    if args.recipe not in _AUGMENTING:
        textattack.shared.utils.set_seed(args.random_seed)
        return getattr(textattack.augmentation, AUGMENTATION_RECIPE_NAMES[args.recipe].rpartition(".")[2])(**options)
    examples = Dataset(args.input_csv, text_column=args.input_column) if args.recipe == "re-entity-swap" else ()
    return RelationAugmenter(args.recipe, examples=examples, random_seed=args.random_seed, **options)


def _augmented_rows(table: Table, augmenter: Any, args: Any) -> Iterator[Fields]:
    for line, row in table.rows():
        try:
            if isinstance(row, ExampleError):
                raise row
            columns = Columns(args.input_column).among(row)
            label = [read_label(row.get(columns.label or ""))] if isinstance(augmenter, RelationAugmenter) else []
            made = augmenter.augment(row[str(columns.text)], *label)
        except ExampleError as error:
            raise InputError(f"{args.input_csv}, line {line}: {error}") from error
        if not args.exclude_original:
            yield row
        yield from ({**row, str(columns.text): text} for text in made)


def main(arguments: list[str]) -> None:
    with (
        patch.dict(ATTACK_RECIPE_NAMES, {name: f"{_HERE}.Registered('{name}')" for name in RECIPES}),
        patch.dict(AUGMENTATION_RECIPE_NAMES, {name: f"{_HERE}.Registered('{name}')" for name in _AUGMENTING}),
        patch.object(AugmentCommand, "run", _run_augment),
        patch.object(sys, "argv", ["textattack", *arguments]),
        no_nltk_download(),
    ):
        textattack_cli.main()
