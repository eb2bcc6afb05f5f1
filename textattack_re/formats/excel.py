"""A sheet of a workbook. Excel's and LibreOffice's are read, and .xlsx is written."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.files import PathLike, atomic
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Container, Fields, Rows, as_json_value, original_value, with_keys
from textattack_re.formats.header import TITLE_ROWS, Header

_MAX_CELL, _MAX_ROWS = 32_767, 1_048_576  # Excel's own


class Sheet(Container):
    unit = "row"

    def __init__(self, path: Path | None = None, columns: Columns | None = None, name: str | None = None) -> None:
        self._name, self._header, self._cells = "data", Header(0, []), list[list[Any]]()
        if path is None or columns is None:
            return
        sheets = _read(path)
        tops = {key: [list(map(str, cells)) for cells in rows[:TITLE_ROWS]] for key, rows in sheets.items()}
        choices = [key for key, top in tops.items() if Header.among(top, columns)] or list(sheets)[:1]
        if name not in sheets and (name or len(choices) != 1):
            raise InputError(f"{path}: choose a sheet with --split: {', '.join(sheets)}")
        self._name = name or choices[0]
        self._header, self._cells = Header.require(tops[self._name], columns, str(path)), sheets[self._name]
        self._text_columns = columns.among(self._header.names).all[:2]

    def rows(self) -> Rows:
        start = self._header.index + 1
        for number, cells in enumerate(self._cells[start:], start + 1):
            row = self._header.fields(list(map(as_json_value, cells)))
            if isinstance(row, dict):  # a text of digits alone is stored as a number
                row |= {key: str(row[key]) for key in self._text_columns if key in row}
            if row is not None:
                yield number, row

    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        from openpyxl import Workbook

        keys, rows = with_keys(rows)
        header = self._header if self._cells else Header(0, keys)
        book = Workbook(write_only=True)
        sheet = book.create_sheet(self._name)
        try:
            for number, cells in enumerate(chain(self._cells[: header.index], header.cells(rows, added)), 1):
                if number > _MAX_ROWS:
                    raise InputError(f"a sheet holds at most {_MAX_ROWS:,} rows")
                sheet.append([_cell(sheet, original_value(value), number) for value in cells])
        except BaseException:
            sheet.close()  # or its half-written temporary file complains when it is collected
            raise
        with atomic(path) as temporary:
            book.save(temporary)


def _read(path: Path) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(
            f"{path}: not a workbook that can be read; unpack it if it is a zip file ({first_line(error)})"
        ) from error
    return {name: [list(map(_whole_if_it_is, cells)) for cells in rows] for name, rows in sheets.items()}


def _whole_if_it_is(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _cell(sheet: Any, value: Any, row: int) -> Any:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if isinstance(value, int) and abs(value) >= 10**15:  # Excel keeps fifteen digits
        value = str(value)
    if not isinstance(value, str):
        return value
    if len(value) > _MAX_CELL or ILLEGAL_CHARACTERS_RE.search(value):
        raise InputError(f"row {row}: a cell cannot hold control characters, or more than {_MAX_CELL:,} characters")
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"  # a text that starts with = is no formula
    return cell
