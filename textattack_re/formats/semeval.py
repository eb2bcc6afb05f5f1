"""SemEval-2010 Task 8's text format: a numbered sentence in quotes, its label, a comment and a blank line."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from textattack_re.core.errors import ExampleError
from textattack_re.core.example import Example
from textattack_re.formats.columns import Columns
from textattack_re.formats.container import Container, Fields, Rows, TextContainer
from textattack_re.formats.format import register_format
from textattack_re.formats.marked import Marked
from textattack_re.formats.markers import TAGS, mark
from textattack_re.formats.rows import RowFormat
from textattack_re.formats.schema import Schema
from textattack_re.formats.source import Source

SENTENCE = re.compile(r'\s*(\d+)\s+"(.*)"\s*$')


@register_format("semeval")
class SemEval(RowFormat):
    """SemEval-2010 Task 8's text format"""

    rank = 10
    options = ("encoding",)

    def detect(self, source: Source) -> bool:
        return "<e1>" in source.head and bool(SENTENCE.match(source.head.splitlines()[0]))

    def container(self, source: Source) -> Container:
        return SemEvalText(source.file)

    def schema(self, source: Source) -> Schema:
        return Marked(Columns("sentence", None, "relation"))

    def new_container(self, path: Path) -> Container:
        return SemEvalText()

    def row(self, example: Example) -> dict[str, Any]:
        if any(marker in example.text for marker in TAGS):
            raise ExampleError("the text already holds entity markers")
        return {"sentence": re.sub(r"[\r\n]", " ", mark(example, TAGS)), "relation": example.label, "comment": ""}


class SemEvalText(TextContainer):
    def rows(self) -> Rows:
        start, block = 0, list[str]()
        for number, line in enumerate(self.file.lines(), 1):
            if re.match(r"\s*\d+(\t|\s+\")", line) and block:
                yield start, _parse(block)
                block = []
            if line.strip():
                start = start if block else number
                block.append(line.rstrip("\r\n"))
        if block:
            yield start, _parse(block)

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        for number, row in enumerate(rows, 1):
            notes = [f"{name}={row[name]}" for name in added if name in row]
            lines = [f'{row.get("id", number)}\t"{row["sentence"]}"', row.get("relation")]
            if "comment" in row or notes:
                lines.append(" ".join(["Comment:" + row.get("comment", ""), *notes]))
            stream.write("".join(line + self.style.newline for line in lines if line) + self.style.newline)


def _parse(block: list[str]) -> Fields | ExampleError:
    if not (match := SENTENCE.match(block[0])):
        return ExampleError("expected a number and a sentence in double quotes")
    row = {"id": match[1], "sentence": match[2]}
    for line in map(str.lstrip, block[1:]):
        is_comment = line[:8].lower() == "comment:"
        if (key := "comment" if is_comment else "relation") in row:
            return ExampleError(f"an unexpected line follows this sentence: {line[:60]!r}")
        row[key] = line[8:] if is_comment else line
    return row
