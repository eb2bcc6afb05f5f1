"""A data set that can be read again and again in flat memory, and written back in its own format."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypedDict

from textattack_re.core.checked import Natural, checked
from textattack_re.core.errors import ExampleError, InputError, log, reject_unused
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.formats.detect import detect
from textattack_re.formats.documents.document import NO_RELATION
from textattack_re.formats.format import Entries, Reader, as_format
from textattack_re.formats.opennre import to_row
from textattack_re.formats.source import Options, Source

_WARNINGS = 10


@dataclass(frozen=True)
class BadRow:
    """A row that `skip_invalid` lets pass. The message names file, line and cause."""

    message: str


@dataclass(frozen=True)
class Census:
    """What one pass over a data set found."""

    entries: int
    invalid: list[str]
    labels: list[str]
    hash: str
    left_out: Mapping[str, int] = field(default_factory=dict)  # by label, the annotated relations with no example


class DataOptions(TypedDict, total=False):
    """The arguments of `Dataset`, for whatever passes them on."""

    format: Any
    text_column: str | int | None
    pair_column: str | int | None
    label_column: str | int | None
    head_column: str | None
    tail_column: str | None
    markers: Sequence[str] | None
    split: str | None
    encoding: str | None
    negatives: str | int | None
    context: str | None
    random_seed: int | None
    skip_invalid: bool


class Dataset:
    """Examples from a file, a brat folder, a Hugging Face data set (object, folder or name), a pandas frame or a list.

    The format is detected unless `format` names it. A bad row raises `InputError`, or with `skip_invalid` is left out.
    An annotated corpus gives one example for each pair. `negatives` ("all", "none" or a number for each related pair,
    drawn by `random_seed`) chooses its unrelated pairs, and `context` ("sentences" or "document") their text.
    """

    @checked
    def __init__(
        self,
        source: Any,
        *,
        format: Any = None,
        text_column: str | int | None = None,
        pair_column: str | int | None = None,
        label_column: str | int | None = None,
        head_column: str | None = None,
        tail_column: str | None = None,
        markers: Sequence[str] | None = None,
        split: str | None = None,
        encoding: str | None = None,
        negatives: str | Natural | None = None,
        context: str | None = None,
        random_seed: int | None = None,
        skip_invalid: bool = False,
    ) -> None:
        columns = [None if name is None else str(name) for name in (text_column, pair_column, label_column)]
        options = Options(
            text_column=columns[0],
            pair_column=columns[1],
            label_column=columns[2],
            head_column=head_column,
            tail_column=tail_column,
            markers=None if markers is None else tuple(markers),
            split=split,
            encoding=encoding,
            negatives=negatives,
            context=context,
            random_seed=random_seed,
        )
        named = None if format is None else as_format(format)
        opened = Source(source, options, is_format_named=named is not None)
        kind = named or detect(opened)
        self._reader = kind.open(opened)
        unused = {name: value for name, value in options._asdict().items() if name not in kind.options}
        reject_unused(f"with data in the format {kind.name}", **unused)
        self.name, self.format = opened.name, kind.name
        self._skip_invalid = skip_invalid

    def __iter__(self) -> Iterator[Example]:
        return (entry for entry in entries(self, labelled=False) if isinstance(entry, Example))

    def write(self, path: PathLike, examples: Iterable[Example]) -> None:
        """Write examples that came from this data set, edited or not, in its format. A document is written whole."""
        self._reader.write(self._reader.format.check_output(path, [self.name], overwrite=True), examples)


def as_dataset(data: Any) -> Dataset:
    return data if isinstance(data, Dataset) else Dataset(data)


def reader_of(data: Dataset) -> Reader:
    return data._reader


def skips_invalid(data: Dataset) -> bool:
    return data._skip_invalid


def _read(data: Dataset, labelled: bool) -> Entries:
    for place, entry in data._reader.entries():
        if labelled and isinstance(entry, Example) and entry.label is None:
            entry = ExampleError(data._reader.format.missing_label)
        yield f"{data.name}, {place}", entry


def entries(
    data: Dataset, labels: Sequence[str] | None = None, limit: int | None = None, labelled: bool = True
) -> Iterator[Example | BadRow]:
    """The first `limit` examples and bad rows. With `labels`, an example with any other label is a bad row."""
    known = None if labels is None else set(labels)
    for place, entry in islice(_read(data, labelled), limit):
        if isinstance(entry, ExampleError):
            cause = str(entry)
        elif known is not None and entry.label not in known:  # a further label that it lacks only lowers recall
            cause = f"the model has no label {entry.label!r}"
            if not data._skip_invalid:
                cause += _label_differences(data, known)
        else:
            yield entry
            continue
        if not data._skip_invalid:
            raise InputError(f"{place}: {cause} (--skip-invalid leaves such rows out)")
        yield BadRow(f"{place}: {cause}")


def _label_differences(data: Dataset, known: set[str]) -> str:
    found = {label for _, entry in _read(data, True) if isinstance(entry, Example) for label in entry.labels}

    def listed(names: set[str]) -> str:
        return ", ".join(sorted(names)[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "") or "none"

    differences = f". Only in the data: {listed(found - known)}. Only in the model: {listed(known - found)}"
    if NO_RELATION in found - known and "negatives" in data._reader.format.options:
        return f"{differences}. With --negatives none no unrelated pairs are added"
    return differences


def census(
    data: Dataset,
    labels: Sequence[str] | None = None,
    limit: int | None = None,
    labelled: bool = True,
    visit: Callable[[Example], None] = lambda example: None,
) -> Census:
    """Read everything once, so that a bad row stops a job before its long work starts."""
    count, invalid, found, digest = 0, [], set[str](), hashlib.sha256()
    for entry in entries(data, labels, limit, labelled):
        count += 1
        if isinstance(entry, BadRow):
            invalid.append(entry.message)
            digest.update(b"invalid")
        else:
            found.update(entry.labels)
            visit(entry)
            digest.update(json.dumps(to_row(entry)).encode())
    if count == len(invalid):
        raise InputError(f"{data.name}: no valid example" + "".join(f"; {message}" for message in invalid[:1]))
    for message in invalid[:_WARNINGS]:
        log.warning("skipped %s", message)
    if len(invalid) > _WARNINGS:
        log.warning("skipped %d more rows", len(invalid) - _WARNINGS)
    is_whole = limit is None or count < limit
    return Census(count, invalid, sorted(found), digest.hexdigest(), data._reader.left_out() if is_whole else {})
