"""The formats that have one example in each row."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.example import Example
from textattack_re.formats.columns import find
from textattack_re.formats.container import Container, Fields, ending_of
from textattack_re.formats.excel import Sheet
from textattack_re.formats.format import Entries, Format, Made, Reader
from textattack_re.formats.ids import SOURCE_FIELD, NewIds
from textattack_re.formats.json_files import JsonLines
from textattack_re.formats.parquet import Parquet
from textattack_re.formats.schema import Schema
from textattack_re.formats.source import Source
from textattack_re.formats.table import NewTable

_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")
_ID_FIELDS = ("id", "idx", "guid", "uid")


class RecordFormat(Format):
    """A format whose data is a series of records, in JSON or a table unless it has a container of its own."""

    options: tuple[str, ...] = ("split", "encoding")
    has_entities: bool | None = True

    def fits(self, fields: Fields) -> bool:
        """Whether a record looks like one of this format, be it valid or not."""
        return False

    def detect(self, source: Source) -> bool:
        return bool(source.sample) and 2 * sum(map(self.fits, source.sample)) >= len(source.sample)

    def container(self, source: Source) -> Container:
        source.require_sample()
        return source.container

    def new_container(self, path: Path) -> Container:
        return JsonLines()

    def output(self, path: Path) -> Container:
        """The container of a new file, whose name must not promise another one."""
        if (ending := ending_of(path)) in _TABLE_ENDINGS:
            raise InputError(f"the format {self.name} cannot be written as {ending}; choose another --out or --to")
        return self.new_container(path)

    def read(self, path: Path) -> Iterator[Example]:
        for place, entry in self.open(Source(path, is_format_named=True)).entries():
            if isinstance(entry, ExampleError):
                raise InputError(f"{path}, {place}: {entry}")
            yield entry


class RowFormat(RecordFormat):
    rank = 20
    is_flat = False  # whether its rows fit the cells of a table

    @abstractmethod
    def schema(self, source: Source) -> Schema: ...

    @abstractmethod
    def row(self, example: Example) -> dict[str, Any]:
        """As much of any example as this format can hold."""

    def write(self, path: Path, examples: Iterable[Example]) -> None:
        self.output(path).write(path, map(self.row, examples))

    def output(self, path: Path) -> Container:
        ending = ending_of(path)
        if ending == ".parquet" and "split" in self.options:
            return Parquet()
        if ending == ".xlsx" and self.is_flat:
            return Sheet()
        if ending in (".csv", ".tsv") and self.is_flat:
            return NewTable("," if ending == ".csv" else "\t")
        return super().output(path)

    def open(self, source: Source) -> Reader:
        return RowReader(self, source)


class RowReader(Reader):
    def __init__(self, format: RowFormat, source: Source) -> None:
        super().__init__(format, source)
        self._container, self._schema = format.container(source), format.schema(source)

    def entries(self) -> Entries:
        for position, fields in self._container.rows():
            try:
                entry = fields if isinstance(fields, ExampleError) else self._schema.read(fields)
            except ExampleError as error:
                entry = error
            yield self._container.place(position), entry

    def write(self, path: Path, examples: Iterable[Example]) -> None:
        self._container.write(path, (self._row(example, example) for example in examples))

    def write_augmented(self, path: Path, made: Made, include_original: bool) -> int:
        ids, written = NewIds(), 0
        for _, fields in self._container.rows():
            if not isinstance(fields, ExampleError) and (key := _id_field(fields)):
                ids.note(fields[key])

        def rows() -> Iterator[Fields]:
            nonlocal written
            for original, variants in made:
                if include_original:
                    yield self._row(original, original)
                for number, variant in enumerate(variants, 1):
                    row = self._row(original, variant.example)
                    written += 1
                    if key := _id_field(row):
                        yield row | {key: ids.make(row[key], number), SOURCE_FIELD: row[key]}
                    else:
                        yield row | {SOURCE_FIELD: original.fingerprint}

        self._container.write(path, rows(), added=[SOURCE_FIELD])
        return written

    def _row(self, original: Example, example: Example) -> dict[str, Any]:
        """The row that `original` was read from, made to hold `example`."""
        try:
            if original.row is None:
                raise ExampleError
            fields = original.row.fields
            before = self._schema.read(fields)
        except ExampleError:
            cause = f"this example was not read from {self.source.name}, so it has no row in that format"
            raise InputError(cause) from None
        return dict(fields) if before == example else {**fields, **self._schema.changes(fields, before, example)}


def _id_field(fields: Fields) -> str | None:
    key = find(fields, *_ID_FIELDS)
    return key if key and fields[key] not in (None, "") else None
