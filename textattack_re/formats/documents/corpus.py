"""The formats that have an annotated document in each record."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from textattack_re.core.errors import ExampleError
from textattack_re.formats.container import Fields
from textattack_re.formats.documents.document import Document
from textattack_re.formats.format import Reader
from textattack_re.formats.ids import SOURCE_FIELD
from textattack_re.formats.rows import RecordFormat
from textattack_re.formats.source import Source

if TYPE_CHECKING:
    from textattack_re.formats.documents.layout import Layout
    from textattack_re.formats.documents.revision import Revision

Record = dict[str, Any]
Shape = TypeVar("Shape")


class CorpusFormat(RecordFormat):
    """Says what a record holds, how its offsets follow edits, and how any document becomes a record."""

    rank = 30
    keeps_entities = True
    options: tuple[str, ...] = (*RecordFormat.options, "negatives", "context", "random_seed")
    missing_label = (
        "the document has no labels, as in a test file that withholds them, so it cannot be scored or learnt"
    )
    id_field: str | None = "id"

    @abstractmethod
    def document(self, record: Fields) -> Document:
        """Its `id` is filled in afterwards, from `id_field`."""

    @abstractmethod
    def revise(self, record: Record, revision: "Revision") -> None:
        """Change a copy of a record, so that it has the edited text and every offset is right again."""

    @abstractmethod
    def record(self, layout: "Layout", like: Fields | None = None) -> Record:
        """As much of any document as this format can hold. `like` is a record that it will stand beside."""

    def note_origin(self, record: Record, origin: object) -> None:
        """Say in a new record which one it was made from."""
        record[SOURCE_FIELD] = origin

    def open(self, source: Source) -> Reader:
        from textattack_re.formats.documents.reader import CorpusReader

        return CorpusReader(self, source)


def parse(record: Any, shape: type[Shape]) -> Shape:
    """A record as a `msgspec.Struct`, which says what its fields must be."""
    try:
        return msgspec.convert(record, shape)
    except msgspec.ValidationError as error:
        raise ExampleError(str(error).replace("`$.", "`")) from None


def other_fields(records: Iterable[Fields], *known: str) -> set[str]:
    """The names of the fields that have a value and are not among `known`."""
    return {
        key for record in records for key, value in record.items() if key not in known and value not in (None, [], {})
    }
