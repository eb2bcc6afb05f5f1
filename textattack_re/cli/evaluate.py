"""Score a model: accuracy, micro and macro F1, and a table of the relations."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags, show
from textattack_re.cli.flags.data import add_negatives_seed
from textattack_re.core.errors import log


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--train-data", metavar="F", help="also give DocRED's Ign F1, which ignores this file's facts")
    flags.add_model(parser)
    flags.add_data(parser)
    add_negatives_seed(parser)


def run(args: Namespace) -> None:
    from textattack_re.formats.dataset import reader_of

    data = flags.open_data(args, random_seed=args.random_seed)
    is_corpus = "negatives" in reader_of(data).format.options
    only_related = {"negatives": "none", "random_seed": None} if is_corpus else {}
    train = args.train_data and flags.open_data(args, args.train_data, **only_related)
    result = textattack_re.evaluate(flags.open_model(args), data, train_data=train, **flags.given(args, *flags.SCORING))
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
    if is_corpus:
        names |= {"precision": "precision", "recall": "recall", "pair_f1": "F1 of related against unrelated"}
    names |= {"ign_f1": "Ign F1"}
    scores = [(name, show.rate(result, key)) for key, name in names.items() if key in result]
    show.table([*show.count_rows(result), *scores])
    if is_corpus and args.negatives != "all":
        log.info("published figures take every pair of a document; for those, pass --negatives all")
