"""CSV and TSV, with any of the usual delimiters and with titles above the header."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from textattack_re.core.errors import ExampleError
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Fields, Rows, TextContainer, with_keys
from textattack_re.formats.header import TITLE_ROWS, Header
from textattack_re.formats.textfile import TextFile

_DELIMITERS = "\t;,|"
# A doubled quote, or a whole cell in quotes with a comma inside.
_NEEDED_QUOTING = re.compile(r'""|(?:^|\t)"[^\t,"]*,[^\t"]*"(?:\t|\r?$)')


class Table(TextContainer):
    def __init__(self, file: TextFile, columns: Columns) -> None:
        super().__init__(file)
        lines = list(islice(file.lines(), TITLE_ROWS))
        split = list(map(_split_header, lines))
        self._header = Header.require([cells for _, cells in split], columns, str(file.path))
        self._title, self._header_line = lines[: self._header.index], lines[self._header.index]
        self._delimiter = split[self._header.index][0]
        self._quoted = self._delimiter != "\t" or self._tsv_is_quoted()

    def _body(self) -> Iterator[str]:
        lines = islice(self.file.lines(), len(self._title) + 1, None)
        return (line.removeprefix("\ufeff") for line in lines)  # joined files keep their byte-order marks

    def _tsv_is_quoted(self) -> bool:
        """Spreadsheets quote the cells of a TSV file; in GLUE's files a quote is only a character."""

        def misfits(quoting: Any) -> int:
            rows = csv.reader(self._body(), delimiter="\t", quoting=quoting, strict=True)
            return sum(len(cells) != len(self._header.names) for cells in rows if "".join(cells).strip())

        try:
            as_quoted, as_bare = misfits(csv.QUOTE_MINIMAL), misfits(csv.QUOTE_NONE)
        except csv.Error:
            return False
        if as_quoted != as_bare:
            return as_quoted < as_bare
        return '"' in self._header_line or any(map(_NEEDED_QUOTING.search, self._body()))

    def rows(self) -> Rows:
        quoting: Any = csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE
        reader = csv.reader(self._body(), delimiter=self._delimiter, quoting=quoting, strict=True)
        while True:
            line = len(self._title) + reader.line_num + 2
            try:
                row = self._header.fields(next(reader))
            except StopIteration:
                return
            except csv.Error as error:
                row = ExampleError(_cause(error, is_one_line=line == len(self._title) + reader.line_num + 1))
            if row is not None:
                yield line, row

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        writer = csv.writer(stream, delimiter=self._delimiter, lineterminator=self.style.newline)
        stream.writelines(self._title)
        for cells in self._header.cells(rows, added):
            if self._quoted:
                writer.writerow(cells)
            else:
                stream.write(self._delimiter.join(map(str, cells)) + self.style.newline)


class NewTable(TextContainer):
    def __init__(self, delimiter: str) -> None:
        super().__init__()
        self._delimiter = delimiter

    def rows(self) -> Rows:
        return iter(())

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        keys, rows = with_keys(rows)
        # Quotes around the header's names tell a reader that the cells of a TSV file are quoted too.
        csv.writer(stream, delimiter=self._delimiter, quoting=csv.QUOTE_ALL).writerow(keys)
        csv.writer(stream, delimiter=self._delimiter).writerows(islice(Header(0, keys).cells(rows, added), 1, None))


def _split_header(line: str) -> tuple[str, list[str]]:
    line = line[:10_000].replace("\0", "").rstrip("\r\n")
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_DELIMITERS, key=lambda each: (each != "\t", -line.count(each)))
    try:
        delimiter = sniffer.sniff(line[:500], _DELIMITERS).delimiter
    except csv.Error:  # one column
        delimiter = ","
    return delimiter, next(csv.reader([line], delimiter=delimiter), [])


def _cause(error: csv.Error, is_one_line: bool) -> str:
    if "field limit" not in str(error):
        return f"not valid CSV, probably an unbalanced quote: {error}"
    cause = f"a cell is longer than {csv.field_size_limit():,} characters"
    return cause if is_one_line else f"{cause}, or a quote is not closed"
