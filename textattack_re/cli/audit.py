"""Say how a relation model fails, with evidence and a gate for CI."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags
from textattack_re.cli.show_audit import show_audit
from textattack_re.core.errors import InputError

_OPTIONS = ("checks", "baseline", "symmetric", "query_budget", "random_seed")


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="gets report.html, audit.json, cases.jsonl, junit.xml, summary.md")
    add(
        "--checks", nargs="+", action="extend", metavar="NAME", help="see `list checks`, or file.py:name (default: all)"
    )
    add("--symmetric", nargs="+", action="extend", metavar="LABEL", help="relations that hold in both directions")
    add("--baseline", metavar="DIR", help="exit with 1 if significantly worse than this earlier audit")
    add(
        "--require",
        nargs="+",
        action="extend",
        metavar="NAME=RATE",
        help="exit with 1 if a check's failure rate is above RATE, or accuracy below it; such as negation=0.1",
    )
    add("--query-budget", "-q", type=int, metavar="Q", help="the most queries for one sentence in the synonyms check")
    add("--random-seed", type=int, metavar="S")
    for add_group in (flags.add_model, flags.add_data, flags.add_workers):
        add_group(parser)


def _limit(text: str) -> tuple[str, float]:
    name, _, rate = text.rpartition("=")
    try:
        return name.strip(), float(rate.removesuffix("%")) / (100 if rate.endswith("%") else 1)
    except ValueError:
        raise InputError(f"--require takes NAME=RATE, such as negation=0.1, not {text!r}") from None


def run(args: Namespace) -> int:
    limits: dict[str, float] = {}
    for name, limit in map(_limit, args.require or ()):
        if name in limits:
            raise InputError(f"--require gives {name} two limits")
        limits[name] = limit
    data = flags.open_data(args)
    options = flags.given(args, *_OPTIONS, *flags.SCORING, *flags.WORKERS)
    result = textattack_re.audit(flags.open_model(args), data, args.out, require=limits, **options)
    show_audit(result, args.out)
    return 1 if result["gate"] and not result["gate"]["holds"] else 0
