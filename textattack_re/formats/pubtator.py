"""PubTator's text format, as for BioRED and BC5CDR: a title, an abstract, mentions, and relations of concept ids."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from textattack_re.core.errors import ExampleError
from textattack_re.formats.container import Container, Fields, Rows, TextContainer
from textattack_re.formats.documents.concepts import Concepts, concept_id, concept_mentions
from textattack_re.formats.documents.corpus import CorpusFormat, Record
from textattack_re.formats.documents.document import Document
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.source import Source

_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)", re.DOTALL)


@register_format("pubtator")
class PubTator(CorpusFormat):
    """PubTator text, as for BioRED: abstracts with mentions, and relations between concept ids"""

    rank = 10
    options = ("encoding", "negatives", "context", "random_seed")
    endings = (".pubtator",)

    def detect(self, source: Source) -> bool:
        return bool(re.match(r"[^\s|{\[]+\|t\|", source.head))

    def container(self, source: Source) -> Container:
        return _PubTatorText(source.file)

    def new_container(self, path: Path) -> Container:
        return _PubTatorText()

    def document(self, record: Fields) -> Document:
        title = record["t"]
        document = Document(f"{title} {record['a']}" if record.get("a") else title, is_undirected=True)
        document.passage_starts = [len(title) + 1] if record.get("a") else []
        concepts = Concepts(document)
        for cells in filter(_is_mention, record["annotations"]):
            span = document.span(int(cells[0]), int(cells[1]), cells[2])
            concepts.add(span, cells[3].strip(), cells[4] if len(cells) > 4 else "")
        relations = [cells for cells in record["annotations"] if not _is_mention(cells)]
        concepts.relate([(head, tail, label) for label, head, tail, *_ in relations])
        if any("".join(cells[3:]) for cells in relations):
            document.extras.add("further columns of relations")
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        cut = revision.edge(len(record["t"]))
        record["t"] = revision.text[:cut]
        if record.get("a"):
            record["a"] = revision.text[cut + 1 :]
        for cells in filter(_is_mention, record["annotations"]):
            shift = revision.shift(int(cells[0]))
            cells[:2] = [str(int(offset) + shift) for offset in cells[:2]]

    def note_origin(self, record: Record, origin: object) -> None:
        """The format has no place for it, but the new id ends in the old one."""

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        document = layout.document
        text = re.sub(r"[\t\r\n]", " ", document.text)
        sentence_starts = (layout.starts[edge] for edge in layout.sentence_edges if edge < len(layout.starts))
        cut = [*layout.cuts([*document.passage_starts, *sentence_starts]), len(text) + 1][0] - 1  # the title's end
        lines = [[str(a), str(b), text[a:b], kind, ids] for (a, b), kind, ids in concept_mentions(document)]
        lines += [[label, concept_id(head), concept_id(tail)] for head, tail, label in document.relations]
        return {
            "id": re.sub(r"[\s|{\[]", "_", document.id),
            "t": text[:cut],
            "a": text[cut + 1 :],
            "annotations": lines,
        }


def _is_mention(cells: Sequence[str]) -> bool:
    return len(cells) >= 4 and cells[0].strip().isdecimal() and cells[1].strip().isdecimal()


def _is_relation(cells: Sequence[str]) -> bool:
    """A label and two ids, then perhaps a note. A mention with a broken offset must not pass for one."""
    return len(cells) == 3 or (len(cells) > 3 and any(map(str.isalpha, cells[0])) and not "".join(cells[4:]).strip())


class _PubTatorText(TextContainer):
    """The `bioc` package drops the lines that it cannot parse and trims the text, so it is not used here."""

    def rows(self) -> Rows:
        for block in self._blocks():
            yield _parse(block)

    def _blocks(self) -> Iterator[list[tuple[int, str]]]:
        block: list[tuple[int, str]] = []
        for number, line in enumerate(self.file.lines(), 1):
            line = line.lstrip("\ufeff").rstrip("\r\n")
            if block and (passage := _PASSAGE.match(line)) and passage[2] == "t":
                yield block
                block = []
            if line.strip():
                block.append((number, line))
        if block:
            yield block

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        for row in rows:
            lines = [f"{row['id']}|{part}|{row[part]}" for part in "ta" if part in row]
            lines += ["\t".join([row["id"], *cells]) for cells in row["annotations"]]
            stream.writelines(line + self.style.newline for line in [*lines, ""])


def _parse(block: list[tuple[int, str]]) -> tuple[int, Fields | ExampleError]:
    first, title = block[0][0], _PASSAGE.match(block[0][1])
    if not title or title[2] != "t":
        return first, ExampleError("a document must start with its title, as ID|t|text")
    record: Record = {"id": title[1], "t": title[3], "annotations": []}
    for number, line in block[1:]:
        identifier, *cells = line.split("\t")
        if (passage := _PASSAGE.match(line)) and passage[1] == title[1] and "a" not in record:
            record["a"] = passage[3]
        elif identifier.strip() != title[1].strip():
            return number, ExampleError(f"a line in document {title[1]} does not start with that id and a tab")
        elif _is_mention(cells) or _is_relation(cells):
            record["annotations"].append(cells)
        else:
            return number, ExampleError(f"a line in document {title[1]} is neither a mention nor a relation")
    return first, record
