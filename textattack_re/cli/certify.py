"""Prove, for each example, that no combination of edits changes the prediction."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags, show


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--recipe", required=True, nargs="+", action="extend", metavar="R", help="whose edits, all at once"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--out", metavar="DIR", help="keep every example's record in this run folder, and resume from it"
    )
    for add in (flags.add_limits, flags.add_model, flags.add_data, flags.add_edits, flags.add_workers):
        add(parser)


def run(args: Namespace) -> None:
    data = flags.open_data(args)
    options = flags.given(args, "out", "max_edits", "max_combinations", *flags.SCORING, *flags.EDITS, *flags.WORKERS)
    result = textattack_re.certify(flags.open_model(args), data, args.recipe, **options)
    show.warnings(result)
    if args.json:
        show.as_json(result)
        return
    for found in result["counter_examples"]:
        change = f"{found['prediction_before']} → {found['prediction_after']}"
        if found["refused_by_sentence_check"]:
            change += " (the recipe's constraints would refuse this one)"
        show.lines([change, f"- {found['original']}", f"+ {found['perturbed']}", ""])
    show.table(
        [
            *show.count_rows(result),
            ("accuracy", show.rate(result, "accuracy")),
            ("certified accuracy", show.rate(result, "certified_accuracy")),
            ("with a counter-example", result["broken"]),
            (f"not certified: over {result['max_combinations']:,} combinations", result["over_cap"]),
        ]
    )
