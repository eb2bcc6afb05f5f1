"""Parquet files, a batch of rows at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError, first_line
from textattack_re.core.files import PathLike, atomic
from textattack_re.formats.container import Container, Fields, Rows, as_json_value, class_name, original_value

_BATCH = 1000


class Parquet(Container):
    unit = "row"

    def __init__(self, path: Path | None = None) -> None:
        from pyarrow import parquet

        self._path, self._schema, self._classes = path, None, dict[str, list[str]]()
        if path:
            with _arrow_errors(f"{path}: not a Parquet file that can be read"):
                self._schema = parquet.read_schema(path)
            # Hugging Face stores a class as a number, and the names here.
            info = json.loads((self._schema.metadata or {}).get(b"huggingface", "{}")).get("info", {})
            features = info.get("features", {}).items()
            self._classes = {
                key: kind["names"] for key, kind in features if "ClassLabel" in str(kind) and "names" in kind
            }

    def rows(self) -> Rows:
        from pyarrow import parquet

        with _arrow_errors(f"{self._path}: the file is damaged"), parquet.ParquetFile(self._path) as file:
            batches = (batch.to_pylist() for batch in file.iter_batches(_BATCH, use_threads=False))
            for number, row in enumerate(chain.from_iterable(batches), 1):
                names = {key: class_name(row[key], names) for key, names in self._classes.items() if key in row}
                yield number, {key: as_json_value(value) for key, value in row.items()} | names

    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        import pyarrow
        from pyarrow import parquet

        stored = (self._stored(row, added) for row in rows)
        batches = iter(lambda: list(islice(stored, _BATCH)), [])
        with atomic(path) as temporary, _arrow_errors("Parquet cannot hold these rows"):
            first = next(batches, [])
            schema = self._schema or _schema_of(first)
            for name in (name for name in added if name not in schema.names):
                schema = schema.append(pyarrow.field(name, pyarrow.string()))
            with parquet.ParquetWriter(temporary, schema) as writer:
                for batch in chain([first], batches):
                    writer.write_table(pyarrow.Table.from_pylist(batch, schema))

    def _stored(self, row: Fields, added: Sequence[str]) -> dict[str, Any]:
        stored = {key: original_value(value) for key, value in row.items()}
        for key, names in self._classes.items():
            if row[key] is not None and row[key] not in names:
                raise InputError(f"the column {key!r} of {self._path} has no class {row[key]!r}")
            stored[key] = -1 if row[key] is None else names.index(row[key])
        return stored | {name: str(row[name]) for name in added if row.get(name) is not None}


def _schema_of(rows: list[dict[str, Any]]) -> Any:
    import pyarrow

    fields = pyarrow.array(rows).type if rows else ()
    return pyarrow.schema(
        field.with_type(pyarrow.string()) if field.type == pyarrow.null() else field for field in fields
    )


@contextmanager
def _arrow_errors(message: str) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OverflowError) as error:
        raise InputError(f"{message}: {first_line(error)}") from error
