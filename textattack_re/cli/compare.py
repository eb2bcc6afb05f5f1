"""Run several attacks on several models, and write a report."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags
from textattack_re.cli.show_report import show_report


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="gets a run folder for each model and recipe, and report.html"
    )
    parser.add_argument(
        "--recipe", nargs="+", action="extend", metavar="R", help="default: jiang-nv re-fast re-strict pwws"
    )
    flags.add_model(parser, several=True)
    for add in (flags.add_data, flags.add_edits, flags.add_search, flags.add_text_metrics, flags.add_workers):
        add(parser)


def run(args: Namespace) -> None:
    data = flags.open_data(args)
    models = flags.open_models(args, args.model)
    options = flags.given(args, *flags.SCORING, *flags.EDITS, *flags.SEARCH, *flags.WORKERS) | flags.text_tools(args)
    show_report(textattack_re.compare(models, data, args.out, args.recipe, **options))
