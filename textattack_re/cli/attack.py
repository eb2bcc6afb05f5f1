"""Attack a model, and write a run folder. The same command resumes an interrupted run."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags
from textattack_re.cli.show_run import show_run


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the run folder")
    parser.add_argument("--recipe", metavar="R", help="ours or TextAttack's; see `list recipes` (default: re-fast)")
    parser.add_argument(
        "--judge",
        nargs="?",
        const=True,
        metavar="FILE.py:NAME",
        help="rate whether each success is fluent and keeps its meaning, with our judge or your own",
    )
    for add in (flags.add_model, flags.add_data, flags.add_edits, flags.add_search, flags.add_workers):
        add(parser)


def run(args: Namespace) -> None:
    data = flags.open_data(args)
    options = flags.given(args, "recipe", "judge", *flags.SCORING, *flags.EDITS, *flags.SEARCH, *flags.WORKERS)
    show_run(textattack_re.attack(flags.open_model(args), data, args.out, **options))
