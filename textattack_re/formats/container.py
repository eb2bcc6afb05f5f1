"""A container turns a file into rows and back. What a row's fields mean is up to a format."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.files import PathLike
from textattack_re.formats.textfile import TextFile, TextStyle, create

Fields = Mapping[str, Any]
# Each row comes with its number, or with its place in words. A broken row is yielded, not raised.
Rows = Iterator[tuple[int | str, Fields | ExampleError]]


def ending_of(path: PathLike) -> str:
    """Such as .csv, also if .gz follows."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def with_keys(rows: Iterable[Fields]) -> tuple[list[str], Iterator[Fields]]:
    """The columns for a new table, to judge by the first rows, and all the rows."""
    rows = iter(rows)
    first = list(islice(rows, 1000))
    return list(dict.fromkeys(key for row in first for key in row)), chain(first, rows)


class _AsText(str):
    """A value that JSON cannot hold, such as a date. It is text in a run's records, and itself when written back."""

    original: Any


def as_json_value(value: Any) -> Any:
    try:
        if not isinstance(value, str | int | float):
            json.dumps(value)
    except TypeError:
        text = _AsText(value)
        text.original = value
        return text
    return value


def original_value(value: Any) -> Any:
    return value.original if isinstance(value, _AsText) else value


def class_name(number: Any, names: Sequence[str]) -> str | None:
    """Hugging Face gives -1 where there is no label."""
    return names[number] if number in range(len(names)) else None


class Container(ABC):
    unit = "line"

    @abstractmethod
    def rows(self) -> Rows: ...

    @abstractmethod
    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        """Write rows, which may hold the fields `added` beyond those that were read."""

    def place(self, position: int | str) -> str:
        return position if isinstance(position, str) else f"{self.unit} {position}"


class TextContainer(Container):
    """Writes in the encoding and line ends of the file that it reads. Without a file it only writes."""

    def __init__(self, file: TextFile | None = None) -> None:
        self._file = file
        self.style = file.style if file else TextStyle()

    @property
    def file(self) -> TextFile:
        assert self._file, "this container was made for a new file"
        return self._file

    @property
    def output_encoding(self) -> str:
        return self.style.encoding

    @abstractmethod
    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None: ...

    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        with create(path, self.output_encoding) as stream:
            self.dump(stream, rows, added)
