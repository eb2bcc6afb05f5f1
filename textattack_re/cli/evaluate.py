"""Score a model: accuracy, micro and macro F1, and a table of the relations."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags, show


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    flags.add_model(parser)
    flags.add_data(parser)


def run(args: Namespace) -> None:
    data = flags.open_data(args)
    result = textattack_re.evaluate(flags.open_model(args), data, **flags.given(args, *flags.SCORING))
    show.warnings(result)
    if args.json:
        show.as_json(result)
        return
    columns = ("precision", "recall", "f1")
    rows = [
        (name, row["examples"], *(show.percent(row[key]) for key in columns))
        for name, row in result["relations"].items()
    ]
    show.table(rows, ("label", "examples", "precision", "recall", "F1"))
    without = f" (without {result['no_relation_label']})" if result["no_relation_label"] else ""
    names = {"accuracy": "accuracy", "micro_f1": f"micro F1{without}", "macro_f1": f"macro F1{without}"}
    show.table([*show.count_rows(result), *((name, show.rate(result, key)) for key, name in names.items())])
