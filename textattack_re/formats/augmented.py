"""Writes variants of a data set's examples, in its format."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from textattack_re.core.example import EditSet, Example
from textattack_re.core.files import PathLike
from textattack_re.formats.columns import find
from textattack_re.formats.dataset import Dataset, row_for, write_rows

SOURCE_FIELD = "augmented_from"
_ID_FIELDS = ("id", "idx", "guid", "uid")


class Variant(NamedTuple):
    """Without `edits`, it is a new text, and may have another label or its entities in other roles."""

    example: Example
    edits: EditSet | None = None


def write_augmented(
    data: Dataset, out: PathLike, made: Iterable[tuple[Example, Sequence[Variant]]], include_original: bool
) -> None:
    ids = _Ids()
    for example in data:
        ids.note(example)

    def rows() -> Iterator[dict[str, Any]]:
        for example, variants in made:
            if include_original:
                yield row_for(data, example)
            for number, variant in enumerate(variants, 1):
                yield ids.stamp(data, example, variant.example, number)

    write_rows(data, out, rows(), added=[SOURCE_FIELD])


class _Ids:
    """Gives each new row an id that no other row has, whatever the order of the rows."""

    def __init__(self) -> None:
        self._digits = 1
        self._depth = 0

    def note(self, example: Example) -> None:
        identifier = str(self._find(example)[1])
        if identifier.isdecimal():
            self._digits = max(self._digits, len(identifier))
        self._depth = max(self._depth, identifier.count("-aug"))

    @staticmethod
    def _find(example: Example) -> tuple[str | None, Any]:
        fields = example.row.fields if example.row else {}
        key = find(fields, *_ID_FIELDS)
        return (key, fields[key]) if key and fields[key] not in (None, "") else (None, "")

    def stamp(self, data: Dataset, original: Example, variant: Example, number: int) -> dict[str, Any]:
        row, (key, old) = row_for(data, variant), self._find(original)
        if key is None:
            return row | {SOURCE_FIELD: original.fingerprint}
        if str(old).isdecimal():
            row[key] = type(old)(f"{number}{str(old).zfill(self._digits)}")
        else:  # more marks than any id of the input has, in case that was augmented before
            row[key] = f"{old}{'-aug' * (self._depth + 1)}{number}"
        return row | {SOURCE_FIELD: old}
