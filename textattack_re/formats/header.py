"""The row of a table or a sheet that names its columns."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Fields

TITLE_ROWS = 50  # in which the header is looked for


class Header:
    def __init__(self, index: int, names: Sequence[str]) -> None:
        self.index, self.names = index, list(names)
        self._keys = [name if name not in names[:i] else f"{name}#{i}" for i, name in enumerate(names)]
        self._needed = max((number for number, name in enumerate(names, 1) if name.strip()), default=0)

    @classmethod
    def among(cls, rows: Sequence[Sequence[str]], columns: Columns) -> "Header | None":
        """The first row that names a text and a label, or else the first that names a text."""
        found = [(columns.among(cells), index) for index, cells in enumerate(rows)]
        ranked = sorted((named.label is None, index) for named, index in found if named.text)
        return cls(ranked[0][1], rows[ranked[0][1]]) if ranked else None

    @classmethod
    def require(cls, rows: Sequence[Sequence[str]], columns: Columns, source: str) -> "Header":
        if header := cls.among(rows, columns):
            return header
        number, first = next(((n, cells) for n, cells in enumerate(rows, 1) if "".join(cells).strip()), (1, ()))
        start = f"{source}, line {number}: "
        shown = f"(the first row is {' | '.join(first)!r:.100})"
        if len(first) > 1 and any(len(cell.split()) > 3 for cell in first):
            raise InputError(f"{start}the table has no header {shown}; add one, with names such as text and label")
        raise InputError(
            f"{start}not in a format that `list formats` shows, and no header names a text column {shown}; "
            "add a header, or name the column with --text-column"
        )

    def fields(self, cells: Sequence[Any]) -> Fields | ExampleError | None:
        """None for an empty row, and for the header again."""
        if cells == self.names or not "".join(map(str, cells)).strip():
            return None
        if len(cells) < self._needed or "".join(map(str, cells[len(self.names) :])).strip():
            return ExampleError(f"{len(cells)} cells where the header has {len(self.names)}")
        return dict(zip(self._keys, cells, strict=False))

    def cells(self, rows: Iterable[Fields], added: Sequence[str]) -> Iterator[list[Any]]:
        """The header's names, and then each row."""
        added = [name for name in added if name not in self._keys]
        yield [*self.names, *added]
        for row in rows:
            yield [_cell(row.get(key)) for key in (*self._keys, *added)]


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else value
