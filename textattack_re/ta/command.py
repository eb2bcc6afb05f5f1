"""TextAttack's own command line, with our recipes registered."""

import argparse
import sys
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import textattack
from textattack.attack_args import ATTACK_RECIPE_NAMES
from textattack.augment_args import AUGMENTATION_RECIPE_NAMES
from textattack.commands import textattack_cli
from textattack.commands.augment_command import AugmentCommand

from textattack_re.core.errors import ExampleError, InputError, log, reject_unused
from textattack_re.core.outputs import check_output_file
from textattack_re.core.recipe import RECIPES
from textattack_re.core.settings import Settings
from textattack_re.engine.plan import listing_plan
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Fields
from textattack_re.formats.dataset import Dataset
from textattack_re.formats.schema import read_label
from textattack_re.formats.table import Table
from textattack_re.formats.textfile import TextFile
from textattack_re.ta.augmenter import RelationAugmenter
from textattack_re.ta.environment import no_nltk_download
from textattack_re.ta.recipes import attack_recipe

_STOCK_AUGMENT = AugmentCommand.run
_STOCK_AUGMENTERS = dict(AUGMENTATION_RECIPE_NAMES)
_HERE = f"__import__('importlib').import_module('{__name__}')"  # TextAttack evaluates these in its own namespace


class Registered:
    """What TextAttack calls to make an attack (`build`) or an augmenter from one of our recipes."""

    def __init__(self, recipe: str) -> None:
        self._recipe, self.build = recipe, attack_recipe(recipe).from_command_line

    def __call__(self, **options: Any) -> RelationAugmenter:
        return RelationAugmenter(self._recipe, **options)


def _run_augment(command: AugmentCommand, args: Any) -> None:
    """TextAttack's version corrupts quotes and slashes, so files go through our reader and writer."""
    if args.interactive:
        _STOCK_AUGMENT(command, args)
        return
    if not (args.input_csv and args.output_csv and args.input_column):
        raise InputError("augment needs --input-csv, --output-csv and --input-column")
    reject_unused("without --interactive", enable_advanced_metrics=args.enable_advanced_metrics)
    check_output_file(args.output_csv, inputs=[args.input_csv], overwrite=args.overwrite)
    table = Table(TextFile(args.input_csv), Columns(args.input_column))
    table.write(args.output_csv, _augmented_rows(table, _augmenter(args), args))
    log.info("wrote %s", args.output_csv)


def _augmenter(args: Any) -> Any:
    names = ("pct_words_to_swap", "transformations_per_example", "high_yield", "fast_augment")
    options = {name: getattr(args, name) for name in names}
    if args.recipe in _STOCK_AUGMENTERS:
        textattack.shared.utils.set_seed(args.random_seed)
        return getattr(textattack.augmentation, AUGMENTATION_RECIPE_NAMES[args.recipe].rpartition(".")[2])(**options)
    needs_data = listing_plan(args.recipe, Settings()).needs_data
    examples = Dataset(args.input_csv, text_column=args.input_column) if needs_data else ()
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


def _our_recipes(arguments: list[str]) -> dict[str, str]:
    """What to add to TextAttack's tables: every registered name that it lacks, and a user's file or union."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--recipe", "--attack-recipe", "-r", default="")
    given = parser.parse_known_args(arguments)[0].recipe.partition("^")[0]
    names = [name for name in RECIPES.all() if name not in ATTACK_RECIPE_NAMES]
    if ".py" in given or "+" in given:
        listing_plan(given, Settings())  # a fault in it gets our message
        names.append(given)
    return {name: f"{_HERE}.Registered({name!r})" for name in names}


def main(arguments: list[str]) -> None:
    ours = _our_recipes(arguments)
    with (
        patch.dict(ATTACK_RECIPE_NAMES, ours),
        patch.dict(AUGMENTATION_RECIPE_NAMES, ours),
        patch.object(AugmentCommand, "run", _run_augment),
        patch.object(sys, "argv", ["textattack", *arguments]),
        no_nltk_download(),
    ):
        textattack_cli.main()
