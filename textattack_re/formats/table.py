"""CSV and TSV, with any of the usual delimiters and with titles above the header."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Fields, Rows, TextContainer
from textattack_re.formats.textfile import TextFile

_TITLE_LINES = 50
# A doubled quote, or a whole cell in quotes with a comma inside.
_NEEDED_QUOTING = re.compile(r'""|(?:^|\t)"[^\t,"]*,[^\t"]*"(?:\t|\r?$)')


class Table(TextContainer):
    def __init__(self, file: TextFile, columns: Columns) -> None:
        super().__init__(file)
        self._title, self._delimiter, self._header = self._find_header(columns)
        self._keys = [name if name not in self._header[:i] else f"{name}#{i}" for i, name in enumerate(self._header)]
        self._quoted = self._delimiter != "\t" or self._tsv_is_quoted()

    def _find_header(self, columns: Columns) -> tuple[list[str], str, list[str]]:
        lines = list(islice(self.file.lines(), _TITLE_LINES))
        headers = []
        for number, line in enumerate(lines):
            for delimiter in ",\t;|":
                cells = next(csv.reader([line[:10_000].replace("\0", "").rstrip("\r\n")], delimiter=delimiter), [])
                found = columns.among(cells)
                if found.text:
                    headers.append((found.label is None, number, -len(cells), delimiter, cells))
        if not headers:
            raise InputError(
                f"{self.file.path}, line 1: not JSON or SemEval's format, and no header names a text column "
                f"(the file starts with {self.file.head.lstrip()[:60]!r}); name the column with --text-column"
            )
        _, number, _, delimiter, cells = min(headers, key=lambda header: header[:3])
        return lines[:number], delimiter, cells

    def _body(self) -> Iterator[str]:
        return islice(self.file.lines(), len(self._title) + 1, None)

    def _tsv_is_quoted(self) -> bool:
        """Spreadsheets quote the cells of a TSV file; in GLUE's files a quote is only a character."""

        def misfits(quoting: Any) -> int:
            rows = csv.reader(self._body(), delimiter="\t", quoting=quoting, strict=True)
            return sum(len(cells) != len(self._header) for cells in rows if "".join(cells).strip())

        try:
            as_quoted, as_bare = misfits(csv.QUOTE_MINIMAL), misfits(csv.QUOTE_NONE)
        except csv.Error:
            return False
        if as_quoted != as_bare:
            return as_quoted < as_bare
        header, *_ = islice(self.file.lines(), len(self._title), len(self._title) + 1)
        return '"' in header or any(map(_NEEDED_QUOTING.search, self._body()))

    def rows(self) -> Rows:
        quoting: Any = csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE
        reader = csv.reader(self._body(), delimiter=self._delimiter, quoting=quoting, strict=True)
        width, named = len(self._header), max(i for i, name in enumerate(self._header, 1) if name.strip())
        while True:
            line = len(self._title) + reader.line_num + 2
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield line, ExampleError(f"not valid CSV, probably an unbalanced quote: {error}")
                continue
            if not "".join(cells).strip() or cells == self._header:
                continue
            if len(cells) < named or "".join(cells[width:]).strip():
                yield line, ExampleError(f"{len(cells)} cells where the header has {width}")
            else:
                yield line, dict(zip(self._keys, cells, strict=False))

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        added = [name for name in added if name not in self._keys]
        writer = csv.writer(stream, delimiter=self._delimiter, lineterminator=self.style.newline)

        def write(cells: list[str]) -> None:
            if self._quoted:
                writer.writerow(cells)
            else:
                stream.write(self._delimiter.join(cells) + self.style.newline)

        stream.writelines(self._title)
        write([*self._header, *added])
        for row in rows:
            write([str(row.get(key, "")) for key in (*self._keys, *added)])
