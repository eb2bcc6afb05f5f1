"""The flags that say how to read data."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.cli.flags.common import given

DATA = (
    *("format", "text_column", "pair_column", "label_column", "head_column", "tail_column", "markers"),
    *("split", "encoding", "negatives", "context", "skip_invalid"),
)


def add_data(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    add(
        "--data",
        required=True,
        metavar="F",
        help="a file, a brat folder, or a Hugging Face data set's folder or name[:configuration]",
    )
    add("--format", help="override the detected format (see `list formats`); plain says that there are no entities")
    add("--text-column", metavar="NAME", help="the column or field with the text")
    add("--pair-column", metavar="NAME", help="the one with a pair's second text")
    add("--label-column", metavar="NAME", help="the one with the label")
    add("--head-column", metavar="NAME", help="the one with the head's name; NAME_start and NAME_end give its offsets")
    add("--tail-column", metavar="NAME", help="the same for the tail")
    add(
        "--markers", nargs=4, metavar=("HEAD", "/HEAD", "TAIL", "/TAIL"), help="what surrounds the entities in the text"
    )
    add("--split", help="the split of a Hugging Face data set, the sheet of a workbook, or the array of a JSON object")
    add("--encoding", metavar="NAME", help="the file's, such as latin-1 (default: UTF-8, UTF-16 or Windows-1252)")
    add(
        "--negatives",
        metavar="{all,none,N}",
        help="a corpus's unrelated pairs, N for each related one (default: those in a sentence whose types can relate)",
    )
    add("--context", metavar="{sentences,document}", help="the text of a corpus's pair (default: the fewest sentences)")
    add("--skip-invalid", action="store_true", help="record bad rows and go on")


def add_negatives_seed(parser: ArgumentParser) -> None:
    """For a command that draws nothing else."""
    parser.add_argument("--random-seed", type=int, metavar="S", help="which pairs --negatives N draws")


def open_data(flags: Namespace, source: str | None = None, **overrides: Any) -> Any:
    from textattack_re.formats.dataset import Dataset

    options = given(flags, *DATA) | overrides
    if (flags.negatives or "").isdecimal() and int(flags.negatives) > 0:
        options.setdefault("random_seed", getattr(flags, "random_seed", None))
    return Dataset(flags.data if source is None else source, **options)
