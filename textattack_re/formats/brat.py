"""brat's standoff format: a folder with a .txt and an .ann file for each document."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

from textattack_re.core.errors import ExampleError, InputError
from textattack_re.core.files import PathLike
from textattack_re.core.outputs import check_output_folder
from textattack_re.formats.container import Container, Fields, Rows
from textattack_re.formats.documents.by_mention import by_mention
from textattack_re.formats.documents.corpus import CorpusFormat, Record
from textattack_re.formats.documents.document import Document, LeftOut
from textattack_re.formats.documents.layout import Layout
from textattack_re.formats.documents.revision import Revision
from textattack_re.formats.format import register_format
from textattack_re.formats.names import same_name
from textattack_re.formats.source import Source
from textattack_re.formats.staging import staged
from textattack_re.formats.textfile import MAX_LINE, TextFile

_MARKER = ".textattack-re"  # in a folder that we wrote
_BOM = "\ufeff"
_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+(\S+):(\S+)\s+(\S+):(\S+)\s*(?:\t.*)?")
_OTHERS = {"A": "attributes", "M": "attributes", "N": "normalisations", "#": "notes"}


@register_format("brat")
class Brat(CorpusFormat):
    """brat standoff: a folder of .txt and .ann files"""

    rank = 5
    options = ("encoding", "negatives", "context", "random_seed")

    def detect(self, source: Source) -> bool:
        path = source.path
        return path is not None and (bool(_annotation_files(path)) or (path.is_dir() and any(path.rglob("*.a[12]"))))

    def container(self, source: Source) -> Container:
        if source.path is None or not _annotation_files(source.path):
            raise InputError(f"{source.name}: no .ann file; BioNLP's .a1 and .a2 files must be joined into one each")
        return _Folder(source.path, source.options.encoding)

    def new_container(self, path: Path) -> Container:
        return _Folder()

    def check_output(self, out: PathLike, inputs: Iterable[object], overwrite: bool) -> Path:
        path = Path(out).resolve()
        for source in (Path(each).resolve() for each in inputs if isinstance(each, str | os.PathLike)):
            if source.exists() and (source.is_relative_to(path) or path.is_relative_to(source)):
                raise InputError(f"{out} would hold the input {source} or lie in it; choose another --out")
        if (path / _MARKER).exists() and not overwrite:
            raise InputError(f"{out} exists; choose another --out, or pass --overwrite")
        return check_output_folder(out, marker=_MARKER)

    def document(self, record: Fields) -> Document:
        document = Document(re.sub(f"^{_BOM}", " ", record["text"]))
        lines = [(number, line) for number, line in enumerate(record["lines"], 1) if line.strip()]
        events = {line.split()[0] for _, line in lines if line[0] == "E"}
        for number, line in sorted(lines, key=lambda each: each[1][0] != "T"):  # a line may name a later one's entity
            try:
                _read_line(document, line, events)
            except ExampleError as error:
                raise ExampleError(f"line {number}: {error}") from None
        related = {key for relation in document.relations for key in relation[:2]}
        for trigger in {_arguments(line)[0] for _, line in lines if line[0] == "E"} - related:
            if entity := document.entities.pop(trigger, None):
                document.other_spans += entity.mentions
        return document

    def revise(self, record: Record, revision: Revision) -> None:
        record["text"] = _BOM + revision.text[1:] if record["text"].startswith(_BOM) else revision.text
        for number, line in enumerate(record["lines"]):
            if match := _TEXT_BOUND.fullmatch(line):
                fragments = _fragments(match)
                shift = revision.shift(min(fragments)[0])
                offsets = ";".join(f"{start + shift} {end + shift}" for start, end in fragments)
                record["lines"][number] = line[: match.start(3)] + offsets + line[match.end(3) :]

    def note_origin(self, record: Record, origin: object) -> None:
        """The new file's name holds the old one."""

    def record(self, layout: Layout, like: Fields | None = None) -> Record:
        document, (mentions, relations) = layout.document, by_mention(layout)
        lines = []
        for number, (_, span, kind) in enumerate(mentions, 1):
            parts = list(re.compile(r"[^\r\n]+").finditer(document.text, *span))  # a fragment is within a line
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            lines.append(f"T{number}\t{_name(kind)} {offsets}\t{' '.join(part[0] for part in parts)}")
        for number, (head, tail, label) in enumerate(relations, 1):
            lines.append(f"R{number}\t{_name(label)} Arg1:T{head + 1} Arg2:T{tail + 1}")
        numbers = {mention.tokens: number for number, mention in enumerate(mentions, 1)}
        for spans in layout.mentions.values():
            if len(spans) > 1:
                lines.append("*\tEquiv " + " ".join(f"T{numbers[span]}" for span in spans))
        return {"id": re.sub(r"[^\w-]", "_", document.id)[:60] or "_", "text": document.text, "lines": [*lines, ""]}


def _name(label: str) -> str:
    return re.sub(r"\s", "_", label)


def _fragments(match: re.Match[str]) -> list[tuple[int, int]]:
    return [(int(start), int(end)) for start, end in map(str.split, match[3].split(";"))]


def _arguments(line: str) -> list[str]:
    """The ids in an event, its trigger first."""
    return [part.rpartition(":")[2] for part in line.split()[1:]] or [""]


def _read_line(document: Document, line: str, events: set[str]) -> None:
    if match := _TEXT_BOUND.fullmatch(line):
        fragments = sorted(_fragments(match))
        span = document.span(fragments[0][0], max(end for _, end in fragments))
        words = " ".join(map(document.words, _fragments(match)))
        if match[4] and not same_name(match[4], words):
            raise ExampleError(f"the name {match[4]!r:.60} contradicts its span {match[3]:.60}, which is {words!r:.60}")
        document.add_entity(match[1], match[2], span)
        if len(fragments) > 1:
            document.extras.add("the gaps in split spans")
    elif match := _RELATION.fullmatch(line):
        label, first_role, head, second_role, tail = match.groups()
        if (first_role.lower(), second_role.lower()) == ("arg2", "arg1"):
            head, tail = tail, head
        if head in events or tail in events:
            document.left_out.append(LeftOut("a relation of an event"))
        else:
            document.relate(head, tail, label)
    elif line[0] == "E":
        document.left_out.append(LeftOut("an event"))
        document.doubt(combinations(_arguments(line), 2))
    elif line[0] == "*" and len(line.split()) > 2:
        _, kind, *members = line.split()
        document.doubt(combinations(members, 2))
        if kind == "Equiv":
            document.link(members)
        else:
            document.left_out.append(LeftOut("a relation of a set"))
    elif line[0] in _OTHERS:
        document.extras.add(_OTHERS[line[0]])
    else:
        raise ExampleError(f"not a brat annotation: {line!r:.60}")


def _as_annotated(text: str, lines: list[str]) -> str:
    """brat counts a byte-order mark, which decoding drops. Git and editors add carriage returns that it never saw."""
    matches = [match for match in map(_TEXT_BOUND.fullmatch, lines) if match]

    def fits(reading: str) -> bool:
        return all(" ".join(reading[a:b] for a, b in _fragments(match)) == match[4] for match in matches)

    return next(filter(fits, (text, _BOM + text, text.replace("\r\n", "\n"))), text)


def _annotation_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [file for file in [path.with_suffix(".ann")] if path.suffix in (".ann", ".txt") and file.is_file()]
    files = (file for file in path.rglob("*.ann") if file.is_file())
    return sorted(file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts))


class _Folder(Container):
    def __init__(self, path: Path | None = None, encoding: str | None = None) -> None:
        self._encoding, self._files = encoding, _annotation_files(path) if path else []
        self._root = path.parent if path and path.is_file() else path

    def rows(self) -> Rows:
        for file in self._files:
            name = file.relative_to(self._root or "")
            try:
                text, annotations = (self._read(each) for each in (file.with_suffix(".txt"), file))
            except InputError as error:
                yield str(name), ExampleError(str(error))
            else:
                lines, identifier = re.split("\r\n?|\n", annotations), name.with_suffix("").as_posix()
                yield str(name), {"id": identifier, "text": _as_annotated(text, lines), "lines": lines}

    def _read(self, path: Path) -> str:
        text = ""
        for line in TextFile(path, self._encoding).lines():
            text += line
            if len(text) > MAX_LINE:
                raise InputError(f"{path}: longer than {MAX_LINE:,} characters")
        return text

    def write(self, path: PathLike, rows: Iterable[Fields], added: Sequence[str] = ()) -> None:
        with staged(Path(path)) as folder:
            folder.mkdir()
            (folder / _MARKER).touch()
            for settings in self._root.glob("*.conf") if self._root else ():
                shutil.copyfile(settings, folder / settings.name)
            for number, row in enumerate(rows, 1):
                stem = folder / row["id"]
                while Path(f"{stem}.ann").exists():
                    stem = Path(f"{stem}_{number}")
                stem.parent.mkdir(parents=True, exist_ok=True)
                for ending, content in ((".txt", row["text"]), (".ann", "\n".join(row["lines"]))):
                    Path(f"{stem}{ending}").write_text(content, "utf-8", "replace", newline="")
