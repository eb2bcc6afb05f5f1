"""Train BERT, BERT-entity or a PCNN. The same command resumes from the last epoch."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags
from textattack_re.cli.flags.counterfactual import add_counterfactual, counterfactual_options
from textattack_re.core.errors import reject_unused

_OPTIONS = (
    *("base", "word_vectors", "clusters", "adversarial", "query_budget", "adversarial_share", "extra_data"),
    *("num_epochs", "learning_rate", "batch_size", "random_seed", "device"),
)


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--arch", required=True, choices=("bert", "bert-entity", "pcnn"))
    add("--out", required=True, metavar="DIR", help="the model folder")
    add("--dev", metavar="F", help="data to report accuracy on after each epoch")
    add("--dev-split", metavar="NAME", help="its split, if it is a Hugging Face data set")
    add(
        "--base",
        metavar="NAME",
        help="a Hugging Face encoder (default: google-bert/bert-base-uncased; MiniLM for the PCNN's vectors)",
    )
    add("--word-vectors", metavar="F", help="for the PCNN: a GloVe or word2vec text file")
    add("--clusters", metavar="F", help="train on encoded text, and store the clusters with the model")
    add("--adversarial", metavar="RECIPE", help="attack the model as it trains, and train on the results")
    add(
        "--query-budget",
        type=int,
        metavar="Q",
        help="for --adversarial: the most queries for one example (default: 200)",
    )
    add(
        "--adversarial-share",
        type=float,
        metavar="P",
        help="the share of examples attacked before each epoch (default: 0.1)",
    )
    add("--extra-data", nargs="+", metavar="PATH", help="run folders whose successes are added, or more data files")
    add("--num-epochs", "--epochs", type=int, metavar="N", help="default: 5 for BERT, 15 for the PCNN")
    add("--learning-rate", "--lr", type=float, metavar="RATE", help="default: by the model's size")
    add(
        "--batch-size",
        "--per-device-train-batch-size",
        type=int,
        metavar="N",
        help="default: 16 for BERT, 32 for the PCNN",
    )
    add("--random-seed", type=int, metavar="S")
    add("--device", help="default: cuda or mps if present, else cpu")
    add_counterfactual(parser)
    flags.add_data(parser)


def run(args: Namespace) -> None:
    if args.dev is None:
        reject_unused("without --dev", dev_split=args.dev_split)
    data = flags.open_data(args)
    dev = None if args.dev is None else flags.open_data(args, args.dev, split=args.dev_split)
    textattack_re.train(
        data, args.out, args.arch, dev=dev, **flags.given(args, *_OPTIONS), **counterfactual_options(args)
    )
    print(f"wrote the model to {args.out}")
