"""Writes a data set in another format, reads that back, and says what is missing."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from textattack_re.core.errors import ExampleError, InputError, log
from textattack_re.core.example import Example
from textattack_re.formats.container import Fields
from textattack_re.formats.dataset import BadRow, Dataset, entries, reader_of, skips_invalid
from textattack_re.formats.documents.corpus import CorpusFormat
from textattack_re.formats.documents.examples import as_document
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.reader import CorpusReader
from textattack_re.formats.format import Format
from textattack_re.formats.inventory import Inventory
from textattack_re.formats.source import Source


class Converted(NamedTuple):
    written: int
    unit: str
    lost: list[str]


def write_as(data: Dataset, target: Format, path: Path) -> Converted:
    return _write_documents(data, target, path) if isinstance(target, CorpusFormat) else _write_rows(data, target, path)


def _examples(data: Dataset, target: Format) -> Iterator[Example]:
    for example in entries(data, labelled=False):
        if isinstance(example, BadRow):
            log.warning("skipped %s", example.message)
            continue
        if target.has_entities not in (None, bool(example.entities)):
            cause = "needs entities, and the data has none" if target.has_entities else "cannot hold entities"
            raise InputError(f"{data.name}: the format {target.name} {cause}")
        yield example


def _require_some(data: Dataset, count: int) -> None:
    if not count:
        raise InputError(f"{data.name}: no valid example")


def _write_rows(data: Dataset, target: Format, path: Path) -> Converted:
    before, after = Inventory(), Inventory()
    try:
        target.write(path, map(before.add_example, _examples(data, target)))
    except ExampleError as error:
        place = f"{data.name}, example {before.counts['examples']}"
        raise InputError(f"{place}: the format {target.name} cannot hold it: {error}") from error
    _require_some(data, before.counts["examples"])
    for number, (_, entry) in enumerate(target.open(Source(path, is_format_named=True)).entries(), 1):
        if isinstance(entry, ExampleError):
            raise InputError(f"{data.name}, example {number}: the format {target.name} cannot hold it: {entry}")
        after.add_example(entry)
    lost = before.lost_in(after)
    if isinstance(reader_of(data), CorpusReader):
        lost.append("the documents: each pair keeps only its own text and its two entities")
    return Converted(after.counts["examples"], "examples", lost)


def _write_documents(data: Dataset, target: CorpusFormat, path: Path) -> Converted:
    before, after, reader, lost = Inventory(), Inventory(), reader_of(data), list[str]()
    if isinstance(reader, CorpusReader):
        if reader.source.options.negatives is not None or reader.source.options.context:
            raise InputError(f"--negatives and --context choose pairs, and the format {target.name} keeps documents")
        records = _corpus_records(data, reader, target, before)
    else:
        records = (target.record(before.add_document(layout)) for layout in _grouped(data, target, lost))
    target.output(path).write(path, records)
    _require_some(data, before.counts["documents"])
    for place, parsed in CorpusReader(target, Source(path, is_format_named=True)).documents():
        if isinstance(parsed, ExampleError):
            raise InputError(f"{data.name}: the format {target.name} cannot hold what would be its {place}: {parsed}")
        after.add_document(parsed.layout)
    return Converted(after.counts["documents"], "documents", [*before.lost_in(after), *lost])


def _corpus_records(data: Dataset, reader: CorpusReader, target: CorpusFormat, found: Inventory) -> Iterator[Fields]:
    for place, parsed in reader.documents():
        try:
            if isinstance(parsed, ExampleError):
                raise parsed
            found.add_document(parsed.layout)
        except ExampleError as error:
            if not skips_invalid(data):
                raise InputError(f"{data.name}, {place}: {error} (--skip-invalid leaves such documents out)") from error
            log.warning("skipped %s, %s: %s", data.name, place, error)
        else:
            yield parsed.record if target.name == reader.format.name else target.record(parsed.layout)


def _grouped(data: Dataset, target: Format, lost: list[str]) -> Iterator[Layout]:
    """A document for each run of examples with the same text. `lost` gets what documents cannot say."""
    rows = Inventory()
    for number, (_, group) in enumerate(groupby(_examples(data, target), _text_and_tokens), 1):
        examples = list(map(rows.add_example, group))
        yield Layout(as_document(str(number), examples))
    lost.append("which pairs were examples: every other pair in a text is now unrelated, unless negatives are none")
    lost += rows.lost_in_documents()


def _text_and_tokens(example: Example) -> tuple[str, tuple[str, ...] | None]:
    """Tokens that we made ourselves depend on the pair."""
    return example.text, example.tokens if example.gaps is None else None
