"""A container turns a file into rows and back. What a row's fields mean is up to a schema."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.files import PathLike
from textattack_re.formats.textfile import TextFile, create

Fields = Mapping[str, Any]
Rows = Iterator[tuple[int, Fields | ExampleError]]  # with line numbers; a broken row is yielded, not raised


class Container(ABC):
    unit = "line"

    def __init__(self, file: TextFile) -> None:
        self.file = file

    @abstractmethod
    def rows(self) -> Rows: ...

    @abstractmethod
    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        """Write rows, which may hold the fields `added` beyond those that were read."""

    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        with create(path, self.file.encoding) as stream:
            self.dump(stream, rows, added)
