"""Opens text files as people save them: compressed or not, in UTF-8, UTF-16 or Windows-1252."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from textattack_re.core.errors import InputError
from textattack_re.core.files import PathLike, atomic

MAX_LINE = 1_000_000  # characters in a line, a CSV cell or a JSON record
_BLOCK, _PIECE = 1 << 16, 1 << 12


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
        try:
            with self.open() as stream:
                self.head: str = stream.read(4 * _BLOCK)
        except LookupError:
            raise InputError(f"--encoding must name a text encoding, such as latin-1, not {encoding!r:.60}") from None
        if self.head.startswith("\ufeff") and encoding and codecs.lookup(encoding).name == "utf-8":
            self.encoding, self.head = "utf-8-sig", self.head[1:]
        self.style = TextStyle(self.encoding, "\r\n" if "\r\n" in self.head else "\n", self.head.isascii())

    @contextmanager
    def _bytes(self) -> Iterator[Any]:
        try:
            with gzip.open(self.path) if self._compressed else self.path.open("rb") as stream:
                yield stream
        except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError) as error:
            raise InputError(f"{self.path}: the file is damaged, or is not text: {error}") from error

    def _detect_encoding(self) -> str:
        """The first bytes give UTF-16 and byte-order marks away. Statistical guessers misread short UTF-8 files."""
        with self._bytes() as stream:
            block = stream.read(_BLOCK)
            if (marked := json.detect_encoding(block)) != "utf-8":
                return marked
            while block and block.isascii():
                block = stream.read(_BLOCK)
            text = (block + stream.read(_BLOCK)).decode(errors="replace")
        beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        return "cp1252" if text.count("\ufffd") > 0.75 * beyond_ascii and b"\xef\xbf\xbd" not in block else "utf-8"

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self._bytes() as stream:
            yield io.TextIOWrapper(stream, self.encoding, errors="surrogateescape", newline="")

    def check_decoded(self, text: str, first_line: int) -> None:
        if not text.isascii() and (bad := re.search("[\udc80-\udcff]", text)):
            line = first_line + text.count("\n", 0, bad.start())
            raise InputError(
                f"{self.path}, line {line}: a byte is not valid {self.encoding}; name another with --encoding"
            )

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
            while piece := stream.readline(_PIECE):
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
