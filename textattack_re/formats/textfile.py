"""Opens text files as people save them: compressed or not, in UTF-8, UTF-16 or Windows-1252."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike, atomic

MAX_LINE = 1_000_000  # characters in a line, a CSV cell or a JSON record
_BLOCK = 1 << 16


class TextStyle(NamedTuple):
    encoding: str = "utf-8"
    newline: str = "\n"
    is_ascii: bool = False  # JSON then spells other letters as escapes


class TextFile:
    def __init__(self, path: PathLike, encoding: str | None = None) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise InputError(f"{path}: " + ("not a regular file" if self.path.exists() else "no such file"))
        with self.path.open("rb") as stream:
            self._compressed = stream.read(2) == b"\x1f\x8b"
        self.encoding = encoding or self._detect_encoding()
        with self.open() as stream:
            self.head: str = stream.read(4 * _BLOCK)
        self.style = TextStyle(self.encoding, "\r\n" if "\r\n" in self.head else "\n", self.head.isascii())

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        try:
            with gzip.open(self.path) if self._compressed else self.path.open("rb") as stream:
                yield stream
        except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeDecodeError) as error:
            raise InputError(f"{self.path}: the file is damaged, or is not text: {error}") from error

    def _detect_encoding(self) -> str:
        """The first block with a byte outside ASCII decides. Unlike a statistical guess, that holds for tiny files."""
        with self._bytes() as stream:
            block = stream.read(_BLOCK)
            if block.startswith(codecs.BOM_UTF8):
                return "utf-8-sig"
            if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                return "utf-16"
            if b"\0" in block[:2]:
                return "utf-16-le" if block[0] else "utf-16-be"
            while block and block.isascii():
                block = stream.read(_BLOCK)
            text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(block + stream.read(_BLOCK), True)
        undecodable = len(re.findall("[\udc80-\udcff]", text))
        decoded = len(text) - len(text.encode("ascii", "ignore")) - undecodable
        return "cp1252" if undecodable > 3 * decoded else "utf-8"

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self._bytes() as stream:
            yield io.TextIOWrapper(stream, self.encoding, errors="surrogateescape", newline="")

    def check_decoded(self, text: str, first_line: int) -> None:
        if not text.isascii() and (bad := re.search("[\udc80-\udcff]", text)):
            line = first_line + text.count("\n", 0, bad.start())
            raise InputError(f"{self.path}, line {line}: a byte is not valid {self.encoding}; save the file as UTF-8")

    def lines(self) -> Iterator[str]:
        with self.open() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise InputError(f"{self.path}, line {number}: longer than {MAX_LINE:,} characters")
                self.check_decoded(line, number)
                yield line

    def pieces(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, a long one in several pieces."""
        with self.open() as stream:
            number = 1
            while piece := stream.readline(_BLOCK):
                self.check_decoded(piece, number)
                yield number, piece
                number += piece.endswith("\n")


@contextmanager
def create(path: PathLike, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """A new text file that appears only when complete, compressed if its name ends in .gz."""
    with atomic(path) as temporary, temporary.open("wb") as raw:
        binary: Any = gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if str(path).endswith(".gz") else raw
        with io.TextIOWrapper(binary, encoding, errors="backslashreplace", newline="") as stream:
            yield stream
