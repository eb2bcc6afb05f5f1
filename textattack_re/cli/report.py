"""Rebuild the report from run folders, without querying the models."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags
from textattack_re.cli.show_report import show_report


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="DIR", help="run folders, or folders that hold them")
    parser.add_argument("--out", required=True, metavar="F.html", help="the tables and plots go beside it")
    parser.add_argument("--device", help="for the text metrics (default: cuda or mps if present, else cpu)")
    flags.add_text_metrics(parser)


def run(args: Namespace) -> None:
    show_report(textattack_re.report(args.folders, args.out, **flags.text_tools(args)))
