"""Train a small model on bundled sentences, attack it, and audit it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import mkdtemp

import textattack_re
from textattack_re.cli.show_audit import show_audit
from textattack_re.cli.show_run import show_run

SENTENCES = Path(__file__).parents[1] / "demo"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", help="where to keep the data, model, run and audit (default: a new temporary folder)"
    )


def run(args: Namespace) -> None:
    folder = Path(args.out or mkdtemp(prefix="textattack-re-demo-"))
    print("The sentences are model-written and model-labelled, and the people and firms in them are invented.\n")
    for name in ("train.tsv", "test.tsv"):
        if not (folder / name).exists():
            data = textattack_re.Dataset(SENTENCES / name)
            data.write(folder / name, data)
    if not (folder / "model").exists():
        textattack_re.train(folder / "train.tsv", folder / "model", "pcnn", num_epochs=30)
    show_run(textattack_re.attack(folder / "model", folder / "test.tsv", folder / "run"))
    print("\nAn attack counts changed answers. The audit asks whether the model reads the sentence:\n")
    show_audit(textattack_re.audit(folder / "model", folder / "test.tsv", folder / "audit"), folder / "audit")
