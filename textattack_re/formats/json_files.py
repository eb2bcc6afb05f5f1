"""JSON Lines, JSON arrays and FewRel's object of arrays, all read one record at a time."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import IO, Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.formats.container import Fields, Rows, TextContainer
from textattack_re.formats.textfile import MAX_LINE, TextFile

MAX_NESTING = 100
_TOO_DEEP = f"nested deeper than {MAX_NESTING} levels"
_SPACE = re.compile(r"\s*")


def _as_row(value: Any, source: str) -> Fields | ExampleError:
    if not isinstance(value, dict):
        return ExampleError(f"expected a JSON object, not {type(value).__name__}")
    if source.count("[") + source.count("{") > MAX_NESTING:
        level: list[Any] = [value]
        for _ in range(MAX_NESTING):
            children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
            level = [child for child in children if isinstance(child, dict | list)]
        if level:
            return ExampleError(_TOO_DEEP)
    return value


class _Json(TextContainer):
    def _encode(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self.style.is_ascii)

    def _dump_array(self, stream: IO[str], rows: Iterable[Fields]) -> None:
        stream.write("[")
        for count, row in enumerate(rows):
            stream.write(", " * bool(count) + self._encode(row))
        stream.write("]")


class JsonLines(_Json):
    def rows(self) -> Rows:
        for number, line in enumerate(self.file.lines(), 1):
            if line := line.lstrip("\ufeff").strip():  # joined files keep their byte-order marks
                try:
                    yield number, _as_row(json.loads(line), line)
                except ValueError as error:
                    yield number, ExampleError(f"not valid JSON: {getattr(error, 'msg', error)}")
                except RecursionError:
                    yield number, ExampleError(_TOO_DEEP)

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        stream.writelines(self._encode(row) + self.style.newline for row in rows)


class JsonArray(_Json):
    def rows(self) -> Rows:
        with self.file.open() as stream:
            scanner = _Scanner(self.file, stream)
            yield from scanner.array()
            scanner.expect("")

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        self._dump_array(stream, rows)


class FewRelJson(_Json):
    """One object from relation to examples. Each row gets its key as the field `relation`."""

    def rows(self) -> Rows:
        with self.file.open() as stream:
            scanner = _Scanner(self.file, stream)
            for _ in scanner.items("{", "}"):
                relation, _source = scanner.value()
                scanner.expect(":")
                for line, row in scanner.array():
                    yield line, row if isinstance(row, ExampleError) else {**row, "relation": relation}
            scanner.expect("")

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        # Rows may come in any order, so they are grouped in a temporary database and not in memory.
        order: dict[str, int] = {}
        with closing(sqlite3.connect("")) as spool:
            spool.execute("create table rows (relation integer, body text)")
            for row in rows:
                body = json.dumps({key: value for key, value in row.items() if key != "relation"})
                spool.execute("insert into rows values (?, ?)", (order.setdefault(row["relation"], len(order)), body))
            groups = groupby(spool.execute("select * from rows order by relation, rowid"), lambda entry: entry[0])
            stream.write("{")
            for relation, (count, group) in zip(order, groups, strict=True):
                stream.write(", " * bool(count) + self._encode(relation) + ": ")
                self._dump_array(stream, (json.loads(body) for _, body in group))
            stream.write("}")


def json_container(file: TextFile) -> TextContainer | None:
    head = file.head.lstrip()
    if re.match(r"\[\s*[{\[\]]", head):
        return JsonArray(file)
    if re.match(r'\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\[\s*\{\s*"(?:tokens?|h|t)"\s*:\s*\[', head):
        return FewRelJson(file)
    return JsonLines(file) if head[0] == "{" or re.search(r'\n\{\s*"', head[:20_000]) else None


class _Scanner:
    """Walks the outer brackets of a document and leaves each record to `json`, so that errors have line numbers."""

    def __init__(self, file: TextFile, stream: IO[str]) -> None:
        self._file, self._stream = file, stream
        self._buffer, self._position, self._line = "", 0, 1
        self._decoder = json.JSONDecoder()

    def _fail(self, cause: str, lines_ahead: int = 0) -> InputError:
        return InputError(f"{self._file.path}, line {self._line + lines_ahead}: {cause}")

    def _advance(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _peek(self) -> str:
        """The next character that is not space, with a whole record's worth of text buffered behind it."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._position).end())  # type: ignore[union-attr]
            if len(self._buffer) - self._position > MAX_LINE or not (more := self._stream.read(MAX_LINE)):
                return self._buffer[self._position : self._position + 1]
            self._buffer, self._position = self._buffer[self._position :] + more, 0

    def expect(self, *choices: str) -> str:
        if (found := self._peek()) not in choices:
            wanted = " or ".join(repr(choice) if choice else "the end of the file" for choice in choices)
            raise self._fail(f"not valid JSON: expected {wanted}")
        self._position += len(found)
        return found

    def value(self) -> tuple[Any, str]:
        self._peek()
        try:
            value, end = self._decoder.raw_decode(self._buffer, self._position)
        except ValueError as error:
            ahead = self._buffer.count("\n", self._position, getattr(error, "pos", self._position))
            cause = f"not valid JSON, or a record over {MAX_LINE:,} characters: {getattr(error, 'msg', error)}"
            raise self._fail(cause, ahead) from None
        except RecursionError:
            raise self._fail(_TOO_DEEP) from None
        source = self._buffer[self._position : end]
        self._file.check_decoded(source, self._line)
        self._advance(end)
        return value, source

    def items(self, opener: str, closer: str) -> Iterator[None]:
        self.expect(opener)
        separator = self.expect(closer) if self._peek() == closer else ","
        while separator == ",":
            self._peek()
            yield
            separator = self.expect(",", closer)

    def array(self) -> Rows:
        for _ in self.items("[", "]"):
            yield self._line, _as_row(*self.value())
