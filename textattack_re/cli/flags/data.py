"""The flags that say how to read data."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.cli.flags.common import given

DATA = ("format", "text_column", "pair_column", "label_column", "split", "negatives", "context", "skip_invalid")


def add_data(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    add(
        "--data", required=True, metavar="F", help="a file, or a Hugging Face data set's folder or name[:configuration]"
    )
    add("--format", help="override the detected format; see `list formats`")
    add("--text-column", metavar="NAME", help="the column or field with the text")
    add("--pair-column", metavar="NAME", help="the one with a pair's second text")
    add("--label-column", metavar="NAME", help="the one with the label")
    add("--split", help="the split of a Hugging Face data set")
    add("--negatives", metavar="{all,none,N}", help="a corpus's unrelated pairs (default: those within a sentence)")
    add("--context", help="a corpus's text: sentences (default) or document")
    add("--skip-invalid", action="store_true", help="record bad rows and go on")


def open_data(flags: Namespace, source: str | None = None, **overrides: Any) -> Any:
    from textattack_re.formats.dataset import Dataset

    options = given(flags, *DATA) | overrides
    if draws_negatives(flags):
        options["random_seed"] = getattr(flags, "random_seed", None)
    return Dataset(source or flags.data, **options)


def draws_negatives(flags: Namespace) -> bool:
    return (flags.negatives or "").isdecimal() and int(flags.negatives) > 0
