"""A data set that can be read again and again in flat memory, and written back in its own format."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from textattack_re.core.errors import ExampleError, InputError, log, reject_unused, unknown
from textattack_re.core.example import Example
from textattack_re.core.files import PathLike
from textattack_re.core.outputs import check_output_file
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Container, Fields
from textattack_re.formats.detect import FORMATS, detect_container, detect_schema
from textattack_re.formats.memory import InMemory
from textattack_re.formats.opennre import to_row
from textattack_re.formats.textfile import TextFile

_FILE_ENDINGS = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".gz")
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


class Dataset:
    """Examples from a file, a Hugging Face data set (object, folder or name), a pandas frame or a list.

    The format is detected unless `format` names it. A bad row raises `InputError`, or with `skip_invalid` is left out.
    """

    def __init__(
        self,
        source: Any,
        *,
        format: str | None = None,
        text_column: str | None = None,
        pair_column: str | None = None,
        label_column: str | None = None,
        split: str | None = None,
        skip_invalid: bool = False,
    ) -> None:
        if format is not None and format not in FORMATS:
            raise unknown("format", format, FORMATS)
        columns = Columns(text_column, pair_column, label_column)
        self.name = str(source) if isinstance(source, str | os.PathLike) else "the data"
        self._container: Container
        if isinstance(source, str | os.PathLike) and _names_a_file(source):
            reject_unused("with a single file", split=split)
            self._container = detect_container(TextFile(source), format, columns)
        else:
            self._container = InMemory(source, split)
        self.format, self._schema = detect_schema(self._container, self.name, format, columns)
        self._skip_invalid = skip_invalid

    def __iter__(self) -> Iterator[Example]:
        return (entry for entry in entries(self, labelled=False) if isinstance(entry, Example))

    def write(self, path: PathLike, examples: Iterable[Example]) -> None:
        """Write examples that came from this data set, edited or not, in its format."""
        write_rows(self, path, (row_for(self, example) for example in examples))


def _names_a_file(source: PathLike) -> bool:
    path = Path(source)
    could_be_on_hub = isinstance(source, str) and re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?(:[\w.-]+)?", source)
    if path.exists():
        return not path.is_dir()
    return not could_be_on_hub or path.suffix.lower() in _FILE_ENDINGS


def as_dataset(data: Any) -> Dataset:
    return data if isinstance(data, Dataset) else Dataset(data)


def _read(data: Dataset, labelled: bool) -> Iterator[tuple[str, Example | ExampleError]]:
    for line, fields in data._container.rows():
        place = f"{data.name}, {data._container.unit} {line}"
        try:
            if isinstance(fields, ExampleError):
                raise fields
            example = data._schema.read(fields)
            if labelled and example.label is None:
                raise ExampleError("the label is missing; if its column has an unusual name, pass --label-column")
        except ExampleError as error:
            yield place, error
        else:
            yield place, example


def entries(
    data: Dataset, labels: Sequence[str] | None = None, limit: int | None = None, labelled: bool = True
) -> Iterator[Example | BadRow]:
    """One entry for each of the first `limit` rows. With `labels`, a row with any other label is a bad row."""
    known = None if labels is None else set(labels)
    for place, entry in islice(_read(data, labelled), limit):
        if isinstance(entry, Example) and (known is None or entry.label in known):
            yield entry
            continue
        cause = f"the model has no label {entry.label!r}" if isinstance(entry, Example) else str(entry)
        if data._skip_invalid:
            yield BadRow(f"{place}: {cause}")
        else:
            differences = _label_differences(data, known) if known and isinstance(entry, Example) else ""
            raise InputError(f"{place}: {cause}{differences} (--skip-invalid leaves such rows out)")


def _label_differences(data: Dataset, known: set[str]) -> str:
    found = {str(entry.label) for _, entry in _read(data, True) if isinstance(entry, Example)}

    def listed(names: set[str]) -> str:
        return ", ".join(sorted(names)[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "") or "none"

    return f". Only in the data: {listed(found - known)}. Only in the model: {listed(known - found)}"


def census(
    data: Dataset,
    labels: Sequence[str] | None = None,
    limit: int | None = None,
    labelled: bool = True,
    visit: Callable[[Example], None] = lambda example: None,
) -> Census:
    """Read everything once, so that a bad row stops a job before its long work starts."""
    count, invalid, found, digest = 0, [], set(), hashlib.sha256()
    for entry in entries(data, labels, limit, labelled):
        count += 1
        if isinstance(entry, BadRow):
            invalid.append(entry.message)
            digest.update(b"invalid")
        else:
            found.add(entry.label)
            visit(entry)
            digest.update(json.dumps(to_row(entry)).encode())
    if count == len(invalid):
        raise InputError(f"{data.name}: no valid example" + "".join(f"; {message}" for message in invalid[:1]))
    for message in invalid[:_WARNINGS]:
        log.warning("skipped %s", message)
    if len(invalid) > _WARNINGS:
        log.warning("skipped %d more rows", len(invalid) - _WARNINGS)
    return Census(count, invalid, sorted(filter(None, found)), digest.hexdigest())


def row_for(data: Dataset, example: Example) -> dict[str, Any]:
    """The row that an example was read from, with its edits."""
    if example.row is None:
        raise InputError(f"this example was not read from {data.name}, so it has no row in that format")
    fields = example.row.fields
    before = data._schema.read(fields)
    return dict(fields) if before == example else {**fields, **data._schema.changes(fields, before, example)}


def write_rows(data: Dataset, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
    check_output_file(path, inputs=[data.name], overwrite=True)
    data._container.write(path, rows, added)
