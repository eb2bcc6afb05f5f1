"""JSON Lines, arrays wherever they stand in a file, and FewRel's object of arrays, all read one record at a time."""

import ast
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from typing import IO, Any

import ijson

from textattack_re.core.errors import ExampleError, InputError, reject_unused
from textattack_re.formats.container import Fields, Rows, TextContainer
from textattack_re.formats.textfile import MAX_LINE, TextFile

MAX_NESTING = 100
_TOO_DEEP = f"nested deeper than {MAX_NESTING} levels"
_TEXT_FIELDS = {"text", "sentence", "token", "tokens", "sents", "sentences", "passages", "annotations", "completions"}
_ESCAPE = re.compile(r"\\.")
_HERE = "\0records\0"  # stands for the records while what surrounds them is written


def _from_python(line: str) -> str:
    """OpenNRE reads its lines as Python, so many of its files were written with `str`."""
    try:
        return json.dumps(ast.literal_eval(line))
    except (SyntaxError, TypeError, ValueError, MemoryError):
        return line


def _as_row(line: str) -> Fields | ExampleError:
    try:
        value = json.loads(_from_python(line) if line.startswith("{'") else line)
    except ValueError as error:
        return ExampleError(f"not valid JSON: {getattr(error, 'msg', error)}")
    except RecursionError:
        return ExampleError(_TOO_DEEP)
    if not isinstance(value, dict):
        return ExampleError(f"expected a JSON object, not {type(value).__name__}")
    if line.count("[") + line.count("{") > MAX_NESTING:
        level: list[Any] = [value]
        for _ in range(MAX_NESTING):
            children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
            level = [child for child in children if isinstance(child, dict | list)]
        if level:
            return ExampleError(_TOO_DEEP)
    return value


def _without_nan(pieces: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Python writes a data frame's empty cell as NaN, which ijson refuses. It becomes null."""
    quotes = 0
    for line, piece in pieces:
        while piece.endswith(("\\", "N", "Na")) and len(piece) < MAX_LINE and (more := next(pieces, None)):
            piece += more[1]
        *parts, last = piece.split("NaN")
        for number, part in enumerate(parts):
            quotes += _ESCAPE.sub("", part).count('"')
            parts[number] += "NaN" if quotes % 2 else "null"
        quotes += _ESCAPE.sub("", last).count('"')
        yield line, "".join(parts) + last


class _Feed:
    """Hands ijson a line at a time, so that a record or an error has a line number."""

    def __init__(self, file: TextFile) -> None:
        self._file, self._pieces = file, _without_nan(file.pieces())
        self.line = self._size = self._open = 0

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        self.line, piece = next(self._pieces, (self.line, ""))
        self._size += len(piece.strip())
        if self._size > 2 * MAX_LINE:  # with room for the records that follow it in a piece
            raise self.error(f"a record over {MAX_LINE:,} characters")
        # ijson's memory grows with the square of the depth. This count is rough, as it takes in brackets in strings.
        self._open = max(0, self._open + sum(map(piece.count, "[{")) - sum(map(piece.count, "]}")))
        if self._open > 20 * MAX_NESTING:
            raise self.error(_TOO_DEEP)
        return piece.encode()

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._file.path}, line {self.line}: {cause}")

    def events(self) -> Iterator[tuple[str, str, Any]]:
        depth = 0
        for prefix, event, value in ijson.parse(self, multiple_values=True):
            if depth < 4:
                self._size = self._open = 0
            depth += event.startswith("start") - event.startswith("end")
            if depth > MAX_NESTING:
                raise self.error(_TOO_DEEP)
            yield prefix, event, value

    def rows(self, values: Iterable[Any]) -> Rows:
        for number, value in enumerate(values, 1):
            try:
                line = json.dumps(value, ensure_ascii=False, default=float)  # ijson gives fractions as decimals
            except RecursionError:
                raise self.error(_TOO_DEEP) from None
            if len(line) > MAX_LINE:
                raise self.error(f"a record over {MAX_LINE:,} characters")
            self._size = self._open = 0
            yield f"line {self.line}, record {number}", _as_row(line)


@contextmanager
def _parsing(file: TextFile) -> Iterator[_Feed]:
    feed = _Feed(file)
    try:
        yield feed
    except (ijson.JSONError, UnicodeError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise feed.error(f"not valid JSON: {cause.splitlines()[0].rpartition('error: ')[2]}") from None


class _Json(TextContainer):
    def _encode(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self.style.is_ascii, default=float)

    def _dump_array(self, stream: IO[str], rows: Iterable[Fields]) -> None:
        stream.write("[")
        for count, row in enumerate(rows):
            stream.write((", " if count else "") + self._encode(row))
        stream.write("]")


class JsonLines(_Json):
    def rows(self) -> Rows:
        for number, line in enumerate(self.file.lines(), 1):
            if line := line.lstrip("\ufeff").strip():  # joined files keep their byte-order marks
                yield number, _as_row(line)

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        stream.writelines(self._encode(row) + self.style.newline for row in rows)


class JsonObjects(JsonLines):
    """Indented records, one after another."""

    def rows(self) -> Rows:
        with _parsing(self.file) as feed:
            yield from feed.rows(ijson.items(feed, "", multiple_values=True))


class JsonArray(_Json):
    """The records of the array that the keys in `place` lead to. `frame` holds the other fields beside that."""

    def __init__(self, file: TextFile | None = None, place: Sequence[str] = (), frame: Fields | None = None) -> None:
        super().__init__(file)
        self._place, self._frame = place, frame or {}

    def rows(self) -> Rows:
        with _parsing(self.file) as feed:
            yield from feed.rows(ijson.items(feed, ".".join([*self._place, "item"]), multiple_values=True))

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        around = self._encode({**self._frame, self._place[-1]: _HERE} if self._place else _HERE)
        before, _, after = around.partition(self._encode(_HERE))
        stream.write(before)
        self._dump_array(stream, rows)
        stream.write(after)


class FewRelJson(_Json):
    """One object from relation to examples. Each row gets its key as the field `relation`."""

    def rows(self) -> Rows:
        relation = ""

        def events(feed: _Feed) -> Iterator[tuple[str, str, Any]]:
            nonlocal relation
            for prefix, event, value in feed.events():
                if not prefix and event == "map_key":
                    relation = value
                elif prefix == relation and prefix and not event.endswith("array"):
                    raise feed.error(f"the examples of {relation!r:.60} must be an array")
                yield prefix.removeprefix(relation), event, value

        with _parsing(self.file) as feed:
            for place, row in feed.rows(ijson.items(events(feed), ".item")):
                yield place, row if isinstance(row, ExampleError) else {**row, "relation": relation}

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
                stream.write((", " if count else "") + self._encode(relation) + ": ")
                self._dump_array(stream, (json.loads(body) for _, body in group))
            stream.write("}")


def json_container(file: TextFile, split: str | None) -> TextContainer | None:
    head = file.head.lstrip()
    is_fewrel = re.search(r'"h"\s*:\s*\[', head) and not re.search(r'"(relation|label)"\s*:\s*[^\s[]', head)
    has_lines = re.search(r'\n\ufeff?\{\s*"', head[:20_000]) or re.search(r'\}\s*\n\s*\ufeff?\{[ \t]*"', head)
    found: TextContainer | None = None
    if re.match(r"\[\s*[{\[\]]", head):
        is_bioc_collection = re.match(r'\[\s*\{[^[]*"documents"\s*:\s*\[', head)
        found = JsonArray(file, ("item", "documents") if is_bioc_collection else ())
    elif re.match(r'\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\[\s*\{\s*"(?:tokens?|h|t)"\s*:\s*\[', head) and is_fewrel:
        found = FewRelJson(file)
    elif re.match(r"\{[ \t]*\r?\n", head) or (head[0] == "{" and not has_lines and not _has_more_lines(file)):
        return _in_object(file, split)
    elif head[0] == "{" or has_lines:
        found = JsonLines(file)
    reject_unused("with a single file", split=split)
    return found


def _has_more_lines(file: TextFile) -> bool:
    """Whether a record starts a later line. The first may be too long for the head to show that."""
    last = 0
    for number, piece in file.pieces():
        if 0 < last < number and piece.strip():
            return piece.lstrip("\ufeff").startswith("{") or file.head.lstrip().partition("\n")[0].rstrip().endswith(
                "}"
            )
        last = number if piece.strip() else last
    return False


def _in_object(file: TextFile, split: str | None) -> TextContainer:
    """An object is a record if it has a text. Otherwise the records are in an array of its own, such as "data"."""
    frame, arrays, key = ijson.ObjectBuilder(), dict[str, None](), ""
    with _parsing(file) as feed:
        for prefix, event, value in feed.events():
            key = value if not prefix and event == "map_key" else key
            if prefix == f"{key}.item" and event == "start_map":
                arrays[key] = None
            elif key not in arrays or prefix == key:  # of an array of records, only its start and end
                frame.event(event, value)
            if not prefix and event == "end_map":
                break
    if not arrays or (not _TEXT_FIELDS.isdisjoint(frame.value) and len(frame.value) > 1):
        reject_unused("with a single file", split=split)
        return JsonObjects(file) if "\n" in file.head.strip() else JsonLines(file)
    if split not in arrays and (split or len(arrays) > 1):
        raise InputError(f"{file.path}: choose one of its arrays with --split: {', '.join(arrays):.300}")
    chosen = split or next(iter(arrays))
    return JsonArray(file, (chosen,), {k: v for k, v in frame.value.items() if k == chosen or k not in arrays})
