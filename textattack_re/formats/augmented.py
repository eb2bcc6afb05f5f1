"""Writes variants of a data set's examples, in its format."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.formats.dataset import Dataset, reader_of
from textattack_re.formats.format import Made
from textattack_re.formats.format import Variant as Variant


def check_output(data: Dataset, out: PathLike, inputs: Iterable[object] = (), overwrite: bool = False) -> Path:
    """Whether `out` may be written in the data's format, for which it may have to be a folder."""
    return reader_of(data).format.check_output(out, [data.name, *inputs], overwrite)


def examples_to_augment(data: Dataset) -> Iterator[Example]:
    """The examples, with every annotation of their documents among the `mentions`, so that no edit touches one."""
    return map(reader_of(data).guarded, data)


def write_augmented(data: Dataset, out: PathLike, made: Made, include_original: bool) -> int:
    """Returns the number of new examples in `out`. In a document, all the pairs of a sentence share its edits."""
    return reader_of(data).write_augmented(check_output(data, out, overwrite=True), made, include_original)


def holds_documents(data: Dataset) -> bool:
    """Whether several pairs share a text, and a pair that is not annotated counts as unrelated."""
    return reader_of(data).format.keeps_entities
