"""Write new training examples, in the format of the input."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags
from textattack_re.cli.flags.counterfactual import add_counterfactual, counterfactual_options

_OPTIONS = ("recipe", "transformations_per_example", "pct_words_to_swap", "balance", "include_original", "overwrite")


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="F", help="the new file")
    add(
        "--recipe",
        metavar="R",
        help="whose edits: re-strict (default), re-recombine for little data, another name, or file.py:name",
    )
    add(
        "--transformations-per-example",
        type=int,
        metavar="N",
        help="variants of each example (default: 2, or 16 with re-recombine)",
    )
    add("--pct-words-to-swap", type=float, metavar="P", help="the share of words to change, from 0 to 1 (default: 0.1)")
    add("--balance", action="store_true", help="make up to ten times as many for rare relations")
    add("--include-original", action="store_true", help="also write the input's rows")
    add("--overwrite", action="store_true", help="replace --out if it exists")
    for add_group in (add_counterfactual, flags.add_data, flags.add_edits, flags.add_workers):
        add_group(parser)


def run(args: Namespace) -> None:
    options = flags.given(args, *_OPTIONS, *flags.EDITS, *flags.WORKERS) | counterfactual_options(args)
    counts = textattack_re.augment(flags.open_data(args), args.out, **options)
    print(f"wrote {counts['written']} new examples to {args.out}")
    print(f"{counts['nothing_to_change']} of {counts['examples']} examples had nothing to change")
    if counts["invalid"]:
        print(f"{counts['invalid']} invalid rows were skipped")
