"""Reads a corpus as examples, one document at a time, and writes it back."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from textattack_re.core.errors import ExampleError, InputError, reject_unused, unknown
from textattack_re.core.example import Example
from textattack_re.core.settings import DEFAULT_SEED
from textattack_re.formats.container import Fields
from textattack_re.formats.documents.corpus import CorpusFormat, Record
from textattack_re.formats.documents.document import NO_RELATION
from textattack_re.formats.documents.examples import Origin, Parsed, as_document, origin_of, pair_example, within
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.overview import Overview
from textattack_re.formats.documents.pairs import Negatives, Pair, related_pairs
from textattack_re.formats.documents.revision import Change, Revision
from textattack_re.formats.documents.writing import as_change, edits_between, fill_copies, share_copies
from textattack_re.formats.format import Entries, Made, Reader, Variant
from textattack_re.formats.source import Source

CONTEXTS = ("sentences", "document")

Pairs = dict[Pair, list[str]]  # with their labels


class CorpusReader(Reader):
    format: CorpusFormat

    def __init__(self, format: CorpusFormat, source: Source) -> None:
        super().__init__(format, source)
        if source.options.context not in (None, *CONTEXTS):
            raise unknown("context", source.options.context, CONTEXTS)
        if not isinstance(Negatives(source.options.negatives).choice, int):
            reject_unused("unless --negatives is a number", random_seed=source.options.random_seed)
        self.container = format.container(source)

    def documents(self) -> Iterator[tuple[str, Parsed | ExampleError]]:
        for number, (position, record) in enumerate(self.container.rows(), 1):
            place = self.container.place(position)
            if isinstance(record, ExampleError):
                yield place, record
                continue
            identifier = record.get(self.format.id_field or "")
            if identifier is not None:
                place += f", document {identifier!s:.80}"
            try:
                document = self.format.document(record)
                document.id = str(number if identifier is None else identifier)
                entry: Parsed | ExampleError = Parsed(number, record, Layout(document))
            except ExampleError as error:
                entry = error
            yield place, entry

    @cached_property
    def _overview(self) -> Overview:
        """A first pass, as the unrelated pairs of one document depend on the relations of all."""
        overview = Overview(Negatives(self.source.options.negatives))
        for _, parsed in self.documents():
            overview.note(None if isinstance(parsed, ExampleError) else parsed.layout)
        overview.report(self.source.name)
        return overview

    def _pairs(self) -> Iterator[tuple[str, tuple[Parsed, Pairs] | ExampleError]]:
        negatives, seed = self._overview.negatives, self.source.options.random_seed
        draws = negatives.draws(DEFAULT_SEED if seed is None else seed)
        for place, parsed in self.documents():
            try:
                if isinstance(parsed, ExampleError):
                    raise parsed
                related, _ = related_pairs(parsed.layout)
                pairs = related | {pair: [NO_RELATION] for pair in negatives.of(parsed.layout, draws)}
                pairs |= {pair: [] for pair in negatives.unlabelled(parsed.layout)}
            except ExampleError as error:
                yield place, error
            else:
                yield place, (parsed, pairs)

    def entries(self) -> Entries:
        whole_document = self.source.options.context == "document"
        for place, found in self._pairs():
            if isinstance(found, ExampleError):
                yield place, found
                continue
            parsed, pairs = found
            for pair, labels in pairs.items():
                try:
                    entry: Example | ExampleError = pair_example(parsed, pair, labels, whole_document)
                except ExampleError as error:
                    entry = ExampleError(f"the text of the pair {pair[0]}, {pair[1]}: {error}")
                yield place, entry

    def left_out(self) -> Counter[str]:
        return self._overview.missed

    def guarded(self, example: Example) -> Example:
        origin = self._origin(example)
        return replace(example, mentions=within(origin.parsed.layout.locked_within(*origin.window), origin.window))

    def write(self, path: Path, examples: Iterable[Example]) -> None:
        """Writes the documents that the examples are from, and those that have no pair."""
        changes = defaultdict[int, list[Change]](list)
        for example in examples:
            origin = self._origin(example)
            edits = edits_between(origin.example, example)
            change = as_change(origin, edits or ())
            if edits is None or not all(map(origin.parsed.layout.allows, change.edits)):
                raise self._would_change_annotation(origin)
            changes[origin.parsed.number] += [change] if edits else []

        def records() -> Iterator[Fields]:
            for _, found in self._pairs():
                if not isinstance(found, ExampleError) and (found[0].number in changes or not found[1]):
                    parsed = found[0]
                    first, *further = share_copies(changes.get(parsed.number, ())) or [[]]
                    yield self._revised(parsed, first) if first else parsed.record
                    for number, its_changes in enumerate(further, 1):
                        yield self._stamped(self._revised(parsed, its_changes), parsed, number)

        self.container.write(path, records())

    def write_augmented(self, path: Path, made: Made, include_original: bool) -> int:
        written = 0

        def records() -> Iterator[Fields]:
            nonlocal written
            if include_original:
                yield from (parsed.record for _, parsed in self.documents() if isinstance(parsed, Parsed))
            for _, group in groupby(made, lambda each: self._origin(each[0]).parsed.number):
                variants = [(self._origin(original), its_variants) for original, its_variants in group]
                parsed = variants[0][0].parsed
                for number, (record, examples) in enumerate(self._new_records(parsed, variants), 1):
                    written += examples
                    yield self._stamped(record, parsed, number)

        self.container.write(path, records())
        return written

    def _new_records(
        self, parsed: Parsed, made: Sequence[tuple[Origin, Sequence[Variant]]]
    ) -> Iterator[tuple[Record, int]]:
        """Each with the number of pairs whose text is new."""
        for changes in fill_copies([list(self._changes(origin, variants)) for origin, variants in made]):
            edited = {parsed.layout.sentence_of(min(e.start, c.window[1] - 1)) for c in changes for e in c.edits}
            runs = (range(*parsed.layout.run(origin.window, origin.window)) for origin, _ in made)
            yield self._revised(parsed, changes), sum(not edited.isdisjoint(run) for run in runs)
        for origin, variants in made:
            for variant in variants:
                if variant.edits is None:  # of a new text, nothing is known but its one pair
                    document = as_document(origin.parsed.layout.document.id, [variant.example])
                    document.is_undirected = parsed.layout.document.is_undirected
                    yield self.format.record(Layout(document), parsed.record), 1

    def _changes(self, origin: Origin, variants: Sequence[Variant]) -> Iterator[Change]:
        for variant in variants:
            edits = variant.edits or ()
            if any(
                edit.start < end and start < edit.end for edit in edits for start, end, _ in origin.example.entities
            ):
                raise self._would_change_annotation(origin)
            change = as_change(origin, edits)
            if edits and all(map(origin.parsed.layout.allows, change.edits)):
                yield change

    def _origin(self, example: Example) -> Origin:
        if origin := origin_of(example):
            return origin
        raise InputError(f"this example was not read from {self.source.name}, so it has no document in that format")

    def _would_change_annotation(self, origin: Origin) -> InputError:
        return InputError(
            f"{self.source.name}, document {origin.parsed.layout.document.id}: an edit would change an annotated "
            "entity, a label or the end of a sentence, which other pairs share; `convert` the data to opennre first"
        )

    def _revised(self, parsed: Parsed, changes: Sequence[Change]) -> Record:
        record = copy.deepcopy(dict(parsed.record))
        self.format.revise(record, Revision(parsed.layout, changes))
        return record

    def _stamped(self, record: Record, parsed: Parsed, number: int) -> Record:
        key = self.format.id_field or ""
        old = parsed.number if parsed.record.get(key) is None else parsed.record[key]
        if key in record:
            record[key] = self._overview.ids.make(old, number)
        self.format.note_origin(record, old)
        return record
