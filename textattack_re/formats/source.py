"""What the user gave as data, before its format is known."""

import os
import re
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from textattack_re.core.errors import ExampleError, InputError, reject_unused
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Container, Fields
from textattack_re.formats.excel import Sheet
from textattack_re.formats.json_files import json_container
from textattack_re.formats.memory import InMemory
from textattack_re.formats.parquet import Parquet
from textattack_re.formats.table import Table
from textattack_re.formats.textfile import TextFile

_FILE_ENDINGS = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".gz", ".xml", ".ann", ".pubtator", ".parquet", ".xlsx")
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook"}
_SAMPLE = 100


class Options(NamedTuple):
    """The arguments of `Dataset` that say how to read. None is one that was not given."""

    text_column: str | None = None
    pair_column: str | None = None
    label_column: str | None = None
    head_column: str | None = None
    tail_column: str | None = None
    markers: tuple[str, ...] | None = None
    split: str | None = None
    encoding: str | None = None
    negatives: str | int | None = None
    context: str | None = None
    random_seed: int | None = None

    @property
    def columns(self) -> Columns:
        return Columns(self.text_column, self.pair_column, self.label_column)


class Source:
    """A format detects itself by `path` (None if the data is in memory), `head` or `sample`."""

    def __init__(self, data: Any, options: Options | None = None, is_format_named: bool = False) -> None:
        self.data, self.options, self.is_format_named = data, options or Options(), is_format_named
        is_named = isinstance(data, str | os.PathLike)
        self.name = str(data) if is_named else "the data"
        self.path = Path(data) if is_named and _is_local(data) else None
        if self.path and not self.path.exists():
            raise InputError(f"{self.name}: no such file")

    @cached_property
    def file(self) -> TextFile:
        if self.path is None:
            raise InputError(f"{self.name}: this format needs a file")
        return TextFile(self.path, self.options.encoding)

    @cached_property
    def _binary_kind(self) -> str | None:
        if self.path is None or not self.path.is_file():
            return None
        with self.path.open("rb") as stream:
            return _SIGNATURES.get(stream.read(4))

    @cached_property
    def head(self) -> str:
        """The start of the file as text, or nothing if it is not a text file."""
        try:
            return "" if self._binary_kind else self.file.head.lstrip()
        except InputError:  # `container` raises it again, if no format has its own way to read the data
            return ""

    @cached_property
    def sample(self) -> list[Fields]:
        """The first rows as dicts, if the data is JSON or a table."""
        try:
            return self.require_sample()
        except InputError:
            return []

    def require_sample(self) -> list[Fields]:
        sample = [row for _, row in self._first_rows if not isinstance(row, ExampleError)]
        if sample:
            return sample
        if not self._first_rows:
            raise InputError(f"{self.name}: no examples")
        position, error = self._first_rows[0]
        raise InputError(f"{self.name}, {self.container.place(position)}: {error}")

    @property
    def column_names(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.sample for key in row))

    @cached_property
    def _first_rows(self) -> list[tuple[int | str, Fields | ExampleError]]:
        return list(islice(self.container.rows(), _SAMPLE))

    @property
    def container(self) -> Container:
        if isinstance(self._opened, InputError):
            raise self._opened
        return self._opened

    @cached_property
    def _opened(self) -> Container | InputError:
        try:
            return self._open()
        except InputError as error:  # kept, as opening can mean a download
            return error

    def _open(self) -> Container:
        if self.path is None or self.path.is_dir() or self._binary_kind:
            reject_unused("with data that is not a text file", encoding=self.options.encoding)
            if self._binary_kind == "workbook":
                return Sheet(self.path, self.options.columns, self.options.split)
            if self._binary_kind == "parquet":
                reject_unused("with a single file", split=self.options.split)
                return Parquet(self.path)
            return InMemory(self.data, self.options.split)
        if not self.file.head.strip():
            raise InputError(f"{self.name}: the file is empty")
        return json_container(self.file, self.options.split) or Table(self.file, self.options.columns)


def _is_local(name: str | os.PathLike[str]) -> bool:
    could_be_on_hub = isinstance(name, str) and re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?(:[\w.-]+)?", name)
    return Path(name).exists() or not could_be_on_hub or Path(name).suffix.lower() in _FILE_ENDINGS
