"""Write data in another format, and say what that loses."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags, show
from textattack_re.cli.flags.data import add_negatives_seed


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="F", help="the new file, or a folder for brat")
    add(
        "--to", metavar="FORMAT", help="see `list formats`; not needed for .csv, .tsv, .xlsx, .parquet, .xml, .pubtator"
    )
    add("--overwrite", action="store_true", help="replace --out if it exists")
    add("--dry-run", action="store_true", help="only say what would be lost")
    flags.add_data(parser)
    add_negatives_seed(parser)


def run(args: Namespace) -> None:
    data = flags.open_data(args, random_seed=args.random_seed)
    result = textattack_re.convert(data, args.out, args.to, overwrite=args.overwrite, dry_run=args.dry_run)
    verb, lost = ("would write", "would be lost") if args.dry_run else ("wrote", "lost")
    show.lines([f"{verb} {result['written']} {result['unit']} to {args.out}, in the format {result['format']}"])
    show.lines([f"{lost}: {what}" for what in result["lost"] or ["nothing"]])
